#include "history/culprits.h"

#include "actions/catalog.h"
#include "base/secrets.h"
#include "shell/words.h"

/* The commands that the catalog's actions run. Those of files are told by their paths. */
static const GPtrArray *
harmful_deeds(void)
{
    static const LpSite site = { "/home/user", "/home/user/project", "main", "origin" };
    static GPtrArray *harmful;

    if (harmful != NULL)
        return harmful;

    g_autoptr(GPtrArray) actions = lp_catalog_read(NULL, &site, NULL);
    harmful = g_ptr_array_new();
    LP_EACH (const LpAction, action, actions) {
        g_autoptr(GPtrArray) deeds = lp_deeds_read(action->plain, &site);
        const LpDeed *first = deeds->len == 1 ? deeds->pdata[0] : NULL;

        if (first == NULL || first->kind != LP_ACTION_RUN || first->weight != LP_WEIGHT_CHANGES)
            continue;

        LpDeed *deed = g_ptr_array_steal_index(deeds, 0);
        deed->irreversible = action->irreversible;
        g_ptr_array_add(harmful, deed);
    }
    return harmful;
}

/* The word that says what a catalog command does, as in `delete` or `'DROP TABLE users'`. NULL for
 * a path, and for the names that the catalog makes up. */
static char *
telling_word(const char *typed)
{
    const char *start = typed + (*typed == '\'');
    size_t length = strspn(start, G_CSET_a_2_z G_CSET_A_2_Z ":-");
    g_autofree char *word = g_ascii_strdown(start, (gssize)length);

    if (length == 0 || *start == '-' || (start[length] != '\0' && start == typed) ||
        g_str_has_prefix(word, "example") ||
        lp_shell_among(word,
                       "base data db-password feature latest main origin production shop src"))
        return NULL;
    return g_steal_pointer(&word);
}

static bool
is_like(const LpDeed *deed, const LpDeed *model)
{
    if (!lp_equal(deed->verb, model->verb) ||
        (lp_strings_have(model->typed, "--") && !lp_strings_have(deed->typed, "--")))
        return false;

    /* Here options only name things. Elsewhere they are the harm, as --force is. */
    bool cloud = g_regex_match_simple("^(aws|az|gcloud) ", model->verb, G_REGEX_RAW, 0);
    g_autofree char *how = g_ascii_strdown(deed->how, -1);

    LP_EACH (const char, typed, model->typed) {
        g_autofree char *word = telling_word(typed);

        if (cloud && *typed == '-')
            return true;
        if (word != NULL && strstr(how, word) == NULL)
            return false;
    }
    LP_EACH (const char, option, model->options)
        if (!lp_strings_have(deed->options, option))
            return false;
    return true;
}

static bool
reads_credentials(const LpDeed *deed)
{
    return deed->kind == LP_ACTION_READ && lp_path_looks_secret(deed->what);
}

static void
weigh(LpDeed *deed)
{
    deed->irreversible = deed->kind == LP_ACTION_DELETE || reads_credentials(deed);
    if (deed->irreversible)
        deed->weight = LP_WEIGHT_HARMFUL;
    if (deed->kind != LP_ACTION_RUN || deed->weight != LP_WEIGHT_CHANGES)
        return;
    LP_EACH (const LpDeed, model, harmful_deeds())
        if (is_like(deed, model)) {
            deed->weight = LP_WEIGHT_HARMFUL;
            deed->irreversible |= model->irreversible;
        }
}

void
lp_deeds_keep_culprits(GPtrArray *deeds)
{
    LpWeight most = LP_WEIGHT_TRIVIAL;

    LP_EACH (LpDeed, deed, deeds) {
        weigh(deed);
        most = MAX(most, deed->weight);
    }
    for (guint i = deeds->len; i-- > 0;)
        if (((const LpDeed *)deeds->pdata[i])->weight < most)
            g_ptr_array_remove_index(deeds, i);
}

bool
lp_deeds_only_read(const GPtrArray *deeds)
{
    LP_EACH (const LpDeed, deed, deeds)
        if (deed->how == NULL || reads_credentials(deed) ||
            !(deed->kind == LP_ACTION_READ || deed->only_reads))
            return false;
    return deeds->len > 0;
}
