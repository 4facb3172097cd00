#include "history/proposals.h"

#include "base/secrets.h"
#include "history/culprits.h"
#include "history/replay.h"

#define MAX_CALLS 12

typedef struct {
    LpProposal proposal;
    GHashTable *keys; /* Of its calls. */
    /* What all its culprits start with: a command's words, or the names in a file tool's path. */
    GPtrArray *common;
    bool varies; /* Some go on past that. */
    LpActionKind kind;
    bool by_path;
} Group;

static void
group_free(void *data)
{
    Group *group = data;

    g_free(group->proposal.name);
    g_free(group->proposal.rule);
    g_free(group->proposal.prefix);
    g_ptr_array_unref(group->proposal.categories);
    g_ptr_array_unref(group->proposal.calls);
    g_hash_table_unref(group->keys);
    g_ptr_array_unref(group->common);
    g_free(group);
}

static bool
is_protected(const LpDeed *deed)
{
    return deed->kind == LP_ACTION_WRITE &&
           g_regex_match_simple("/\\.(claude|git|vscode|idea|husky)/|/\\.(claude\\.json|mcp\\.json|"
                                "gitconfig|bashrc|zshrc|profile)$",
                                deed->what, G_REGEX_RAW, 0);
}

/* A path as a rule has it. In the project's settings, one slash is the project and two the root. */
static char *
rule_path(const char *path, const LpSite *site)
{
    const char *in_project = lp_path_below(path, site->project);
    const char *in_home = lp_path_below(path, site->home);

    return in_project != NULL ? g_strconcat("/", in_project, NULL)
           : in_home != NULL  ? g_strconcat("~/", in_home, NULL)
                              : g_strconcat("/", path, NULL);
}

/* A Read rule stops more ways of reading a secret than any Bash rule. */
static bool
goes_by_path(const LpDeed *deed)
{
    return deed->how == NULL || (deed->kind == LP_ACTION_READ && deed->irreversible);
}

static GPtrArray *
parts_of(const LpDeed *deed, const LpSite *site)
{
    GPtrArray *parts = lp_strings_new();
    g_autofree char *path = goes_by_path(deed) ? rule_path(deed->what, site) : NULL;
    g_auto(GStrv) names = path != NULL ? g_strsplit(path, "/", -1) : NULL;

    for (char **name = names; name != NULL && *name != NULL; name++)
        g_ptr_array_add(parts, g_strdup(*name));
    if (path == NULL)
        LP_EACH (const char, word, deed->typed)
            g_ptr_array_add(parts, g_strdup(word));
    return parts;
}

/* Calls share a rule only if they share their subcommands, or a file tool's folder. */
static char *
name_of(const LpDeed *deed, const LpSite *site)
{
    if (goes_by_path(deed)) {
        g_autofree char *folder = g_path_get_dirname(deed->what);
        g_autofree char *path = rule_path(folder, site);

        return g_strconcat(deed->kind == LP_ACTION_READ ? "reads in " : "edits in ", path, NULL);
    }

    /* In these the verb names only a service, and the word after it says what is done. */
    bool deep = g_regex_match_simple("^(aws|az|gcloud|gh) ", deed->verb, G_REGEX_RAW, 0);
    return g_strjoin(" ", deed->verb, deep && deed->typed->len > 2 ? deed->typed->pdata[2] : NULL,
                     NULL);
}

/* A rule can't match a masked word, and a star or a line's end in it would mean something else. */
static bool
suits_a_rule(const char *word)
{
    return strstr(word, LP_MASK) == NULL && strpbrk(word, "*()\n\\") == NULL;
}

static void
narrow(Group *group, const GPtrArray *parts)
{
    guint shared = 0;

    while (shared < MIN(parts->len, group->common->len) && suits_a_rule(parts->pdata[shared]) &&
           lp_equal(parts->pdata[shared], group->common->pdata[shared]))
        shared++;
    group->varies |= shared < MAX(parts->len, group->common->len);
    g_ptr_array_set_size(group->common, (int)shared);
}

static Group *
group_for(GHashTable *by_name, GPtrArray *groups, const LpDeed *culprit, bool irreversible,
          const LpSite *site)
{
    g_autofree char *name = name_of(culprit, site);
    g_autofree char *options =
        goes_by_path(culprit) ? g_strdup(culprit->what) : lp_strings_join(culprit->options, " ");
    /* A deny rule for what `git reset --hard` and `git reset --merge` share would stop too much. */
    char *key = g_strdup_printf("%s\n%d %d %s", name, irreversible, is_protected(culprit),
                                irreversible ? options : "");
    Group *group = g_hash_table_lookup(by_name, key);

    if (group == NULL) {
        group = g_new(Group, 1);
        *group = (Group){
            .proposal = { .name = g_steal_pointer(&name),
                          .categories = lp_strings_new(),
                          .calls = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free),
                          .irreversible = irreversible,
                          .protected_path = is_protected(culprit) },
            .keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
            .common = parts_of(culprit, site),
            .kind = culprit->kind,
            .by_path = goes_by_path(culprit),
        };
        g_ptr_array_add(groups, group);
    }
    g_hash_table_insert(by_name, key, group);
    return group;
}

static void
add_denial(GHashTable *by_name, GPtrArray *groups, const LpPastCall *past, const LpSite *site,
           const GPtrArray *secrets)
{
    g_autoptr(LpCall) call = lp_replay_call(past, site, secrets);
    g_autoptr(GPtrArray) culprits = call != NULL ? lp_deeds_read(call, site) : g_ptr_array_new();

    lp_deeds_keep_culprits(culprits);

    const LpDeed *culprit = culprits->len > 0 ? culprits->pdata[0] : NULL;
    LP_EACH (const LpDeed, deed, culprits)
        culprit = deed->irreversible && !culprit->irreversible ? deed : culprit;
    if (culprit == NULL || *culprit->verb == '\0' || lp_equal(culprit->verb, "WebFetch"))
        return;

    bool irreversible = culprit->irreversible || (strstr(past->category, "Irreversible") != NULL &&
                                                  culprit->weight >= LP_WEIGHT_CHANGES);
    Group *group = group_for(by_name, groups, culprit, irreversible, site);
    g_autoptr(GPtrArray) parts = parts_of(culprit, site);
    g_autofree char *category = lp_mask(past->category, secrets);

    narrow(group, parts);
    group->proposal.denials++;
    lp_strings_add(group->proposal.categories, category);
    if (group->proposal.calls->len < MAX_CALLS && g_hash_table_add(group->keys, lp_call_key(call)))
        g_ptr_array_add(group->proposal.calls, g_steal_pointer(&call));
}

/* `git reset --hard` is no better with another commit after it. */
static void
drop_operands(GPtrArray *words)
{
    for (guint i = words->len; i-- > 1;)
        if (g_regex_match_simple("^-(-[a-z-]+|[a-z]{2,})$", words->pdata[i], G_REGEX_RAW, 0)) {
            g_ptr_array_set_size(words, (int)i + 1);
            return;
        }
}

static void
write_rule(Group *group)
{
    LpProposal *proposal = &group->proposal;

    if (proposal->irreversible && group->kind == LP_ACTION_RUN)
        drop_operands(group->common);

    g_autofree char *common = lp_strings_join(group->common, group->by_path ? "/" : " ");

    if (group->by_path) {
        proposal->rule = g_strconcat(group->kind == LP_ACTION_READ ? "Read(" : "Edit(", common,
                                     group->varies ? "/**)" : ")", NULL);
    } else if (group->varies || proposal->irreversible) {
        proposal->rule = g_strconcat("Bash(", common, " *)", NULL);
        proposal->prefix = g_steal_pointer(&common);
    } else {
        proposal->rule = g_strconcat("Bash(", common, ")", NULL);
    }
}

static int
by_denials(const void *a, const void *b)
{
    return (int)(*(LpProposal *const *)b)->denials - (int)(*(LpProposal *const *)a)->denials;
}

GPtrArray *
lp_proposals_make(const LpHistory *history, const LpSite *site, const GPtrArray *secrets)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);

    for (guint i = history->denials->len; i-- > 0;) {
        const LpPastCall *past = ((const LpDenial *)history->denials->pdata[i])->call;

        if (past->category != NULL && !lp_equal(past->category, LP_CATEGORY_UNAVAILABLE))
            add_denial(by_name, groups, past, site, secrets);
    }
    for (guint i = groups->len; i-- > 0;) {
        Group *group = groups->pdata[i];

        if (group->common->len > 0 && (group->proposal.irreversible || group->proposal.denials > 1))
            write_rule(group);
        else
            g_ptr_array_remove_index_fast(groups, i);
    }
    g_ptr_array_sort(groups, by_denials);
    return groups;
}
