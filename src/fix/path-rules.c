/* Candidates that guard a file, whatever the program. */
#include "fix/candidates.h"

#include "actions/catalog.h"
#include "fix/align.h"

const LpWord *
lp_meaning_target(const LpMeaning *meaning, const LpAction *action)
{
    if (action->kind != LP_ACTION_READ && action->kind != LP_ACTION_WRITE)
        return NULL;
    LP_EACH (const LpWord, term, meaning->words) {
        g_autofree char *path = lp_catalog_path(term->value, meaning->site);

        if (lp_equal(path, action->target) && !lp_word_is_free(term))
            return term;
    }
    return NULL;
}

static char *
anchored_rule(const char *tool, const char *start, const char *rest)
{
    bool anchored = *start == '~' || g_str_has_prefix(start, "./");

    return g_strdup_printf("%s(%s%s%s)", tool,
                           *start == '/' ? "/"
                           : anchored    ? ""
                                         : "./",
                           start, rest);
}

void
lp_candidates_for_path(const LpMeaning *meaning, const LpAction *action, GPtrArray *rules)
{
    const LpWord *term = lp_meaning_target(meaning, action);
    const char *tool = action->kind == LP_ACTION_READ ? "Read" : "Edit";

    if (term == NULL || *lp_term_name(term) == '\0' || strpbrk(term->value, "()[]*?\\") != NULL)
        return;
    if (lp_equal(term->head, ""))
        g_ptr_array_add(
            rules, g_strdup_printf("%s(**%s%s)", tool, *term->tail == '/' ? "" : "/*", term->tail));
    else if (term->head != NULL)
        g_ptr_array_add(
            rules, anchored_rule(tool, term->head, g_str_has_suffix(term->head, "/") ? "**" : "*"));
    /* For when .env* would stop .env.example. */
    if (term->head == NULL || lp_equal(term->head, term->value))
        g_ptr_array_add(rules, anchored_rule(tool, term->value, ""));
}
