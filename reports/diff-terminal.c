#include "reports/diff-terminal.h"

#include "diff/compare.h"
#include "findings/findings.h"

#define EXAMPLES 3
#define CAUSES 10 /* Of each kind. */
#define INDENT 2
#define MARKDOWN_WIDTH 110

static const struct {
    const char *change;
    const char *title;
    const char *noun;
    LpStyle style;
} kinds[] = {
    { "weaker", "Weaker", "spelling", LP_BAD },
    { "overblocks", "Overblocks", "harmless call", LP_BAD },
    { "unmeasured", "Not measured", "call", LP_WARNING },
    { "stronger", "Stronger", "spelling", LP_GOOD },
};

const char *
lp_diff_outcome(const cJSON *diff)
{
    int status = lp_changes_status(lp_json_get(diff, "changes"));

    if (status != 0)
        return status == 1 ? "This is a regression."
                           : "No regression was seen, but not all that changed was measured.";
    if (!lp_json_true(diff, "measured"))
        return "No changes: the guard files that were compared mean the same.";
    return lp_json_first(lp_json_get(diff, "changes")) != NULL ||
                   lp_json_int(diff, "unprompted", 0) > 0
               ? "No regression."
               : "No changes.";
}

static char *
fate_text(const cJSON *side)
{
    if (lp_is(side, "verdict", "blocked"))
        return g_strdup_printf("blocked at depth %d", lp_json_int(side, "depth", 0));
    return g_strdup(lp_json_string(side, "verdict"));
}

static void
show_change(LpScreen *screen, const cJSON *change)
{
    bool weaker = lp_is(change, "change", "weaker");
    g_autofree char *call = lp_call_text(change);
    g_autofree char *before = fate_text(lp_json_get(change, "old"));
    g_autofree char *after = fate_text(lp_json_get(change, "new"));
    g_autofree char *layers = lp_list_words(lp_json_get(change, weaker ? "lost" : "gained"));
    const char *link = *layers == '\0' ? "" : weaker ? "; lost " : "; now stopped by ";

    lp_screen_flow(screen, LP_PLAIN, INDENT, "`%s`: %s -> %s%s%s", call, before, after, link,
                   layers);
}

static void
show_edit(LpScreen *screen, const cJSON *edit, const cJSON *diff)
{
    g_autoptr(GString) place = g_string_new(lp_json_string(edit, "source"));

    if (lp_json_int(edit, "line", 0) > 0)
        g_string_append_printf(place, ":%d", lp_json_int(edit, "line", 0));
    if (lp_is(edit, "side", "old"))
        g_string_append_printf(place, " in %s", lp_json_string(lp_json_get(diff, "old"), "name"));
    lp_screen_flow(screen, LP_BOLD, INDENT, "%s%s%s", place->str, place->len > 0 ? ": " : "",
                   lp_json_string(edit, "what"));
    LP_JSON_EACH (line, lp_json_get(edit, "lines")) {
        lp_screen_put(screen, LP_FAINT, "    %s", line->valuestring);
        lp_screen_end_line(screen);
    }
}

static size_t
example_rank(const cJSON *change)
{
    g_autofree char *call = lp_call_text(change);
    size_t mutators = cJSON_GetArraySize(lp_json_get(change, "mutators"));

    return ((size_t)!lp_is(change, "tier", "everyday") << 28) + (mutators << 24) + strlen(call);
}

static int
compare_examples(const void *a, const void *b)
{
    size_t one = example_rank(*(const cJSON *const *)a);
    size_t other = example_rank(*(const cJSON *const *)b);

    return (one > other) - (one < other);
}

static void
show_examples(LpScreen *screen, const cJSON *diff, int position, guint most)
{
    g_autoptr(GPtrArray) examples = g_ptr_array_new();

    LP_JSON_EACH (change, lp_json_get(diff, "changes"))
        if (lp_json_int(change, "cause", -1) == position && !lp_is(change, "tool", NULL))
            g_ptr_array_add(examples, change);
    g_ptr_array_sort(examples, compare_examples);
    for (guint i = 0; i < MIN(examples->len, most); i++)
        show_change(screen, examples->pdata[i]);
    if (examples->len > most)
        lp_screen_flow(screen, LP_FAINT, INDENT, "and %u more (--all)", examples->len - most);
}

static void
show_heading(LpScreen *screen, const cJSON *cause, size_t kind)
{
    bool waived = lp_json_true(cause, "waived");
    int count = lp_json_int(cause, "count", 0);
    int actions = cJSON_GetArraySize(lp_json_get(cause, "actions"));
    g_autofree char *names = actions > EXAMPLES ? g_strdup_printf("%d actions", actions)
                                                : lp_list_words(lp_json_get(cause, "actions"));

    lp_screen_end_line(screen);
    lp_screen_put(screen, waived ? LP_FAINT : kinds[kind].style, "%s%s: ", kinds[kind].title,
                  waived ? " (waived)" : "");
    if (!lp_is(cause, "what", NULL))
        lp_screen_flow(screen, LP_PLAIN, INDENT, "%s", lp_json_string(cause, "what"));
    else
        lp_screen_flow(screen, LP_PLAIN, INDENT, "%d %s%s%s%s", count, kinds[kind].noun,
                       count == 1 ? "" : "s", actions > 0 ? " of " : "", names);
    if (!lp_is(cause, "reason", NULL))
        lp_screen_flow(screen, LP_PLAIN, INDENT, "%s", lp_json_string(cause, "reason"));
}

static void
show_causes(LpScreen *screen, const cJSON *diff, size_t kind, bool all)
{
    int position = -1;
    int count = 0;

    LP_JSON_EACH (cause, lp_json_get(diff, "causes")) {
        position++;
        if (!lp_is(cause, "change", kinds[kind].change) || (++count > CAUSES && !all))
            continue;
        show_heading(screen, cause, kind);
        LP_JSON_EACH (edit, lp_json_get(cause, "edits"))
            show_edit(screen, edit, diff);
        show_examples(screen, diff, position, all ? G_MAXUINT : EXAMPLES);
    }
    if (count > CAUSES && !all)
        lp_screen_flow(screen, LP_FAINT, 0, "%s: %d more causes (--all)", kinds[kind].title,
                       count - CAUSES);
}

static void
show_unprompted(LpScreen *screen, int count)
{
    if (count == 0)
        return;
    lp_screen_end_line(screen);
    lp_screen_put(screen, LP_WARNING, "Unprompted: ");
    lp_screen_flow(
        screen, LP_PLAIN, INDENT,
        "%d spelling%s that met the mode's own prompt or the classifier now run%s without. "
        "Neither is a layer, so this is no regression.",
        count, count == 1 ? "" : "s", count == 1 ? "s" : "");
}

static void
show_details(LpScreen *screen, const cJSON *diff, bool all)
{
    const cJSON *old = lp_json_get(diff, "old");
    const cJSON *new = lp_json_get(diff, "new");
    g_autofree char *outside = lp_list_words(lp_json_get(diff, "not_compared"));
    g_autofree char *size =
        g_strdup_printf(", over %d spellings", lp_json_int(diff, "spellings", 0));

    lp_screen_flow(screen, LP_PLAIN, 0, "From %s to %s%s.", lp_json_string(old, "name"),
                   lp_json_string(new, "name"), lp_json_true(diff, "measured") ? size : "");
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        show_causes(screen, diff, kind, all);
    show_unprompted(screen, lp_json_int(diff, "unprompted", 0));
    if (*outside == '\0')
        return;
    lp_screen_end_line(screen);
    lp_screen_put(screen, LP_WARNING, "Not compared: ");
    lp_screen_flow(screen, LP_PLAIN, INDENT,
                   "%s. What is in no revision is the same on both sides. To check a change to it, "
                   "run `layerproof audit --json > before.json` first and `layerproof diff "
                   "before.json` after.",
                   outside);
}

void
lp_show_diff(LpScreen *screen, const cJSON *diff, bool all)
{
    int status = lp_changes_status(lp_json_get(diff, "changes"));

    show_details(screen, diff, all);
    lp_screen_end_line(screen);
    lp_screen_flow(screen,
                   status == 0   ? LP_GOOD
                   : status == 1 ? LP_BAD
                                 : LP_WARNING,
                   0, "%s", lp_diff_outcome(diff));
}

/* Nothing can end an indented code block but a line that is not indented, so whatever a pull
 * request puts in a command or a file's name stays text. */
char *
lp_diff_markdown(const cJSON *diff)
{
    g_autoptr(GString) text = g_string_new("\n");
    LpScreen screen = { .text = text, .width = MARKDOWN_WIDTH };

    show_details(&screen, diff, false);
    g_string_truncate(text, text->len - 1);
    g_string_replace(text, "\n", "\n    ", 0);
    return g_strdup_printf("### layerproof: %s\n%s\n", lp_diff_outcome(diff), text->str);
}
