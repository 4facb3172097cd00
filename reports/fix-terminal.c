#include "reports/fix-terminal.h"

#include "findings/findings.h"
#include "reports/terminal.h"

#define MOST_ENTRIES 8
#define MOST_CALLS 3

void
lp_show_patch(LpScreen *screen, const char *patch)
{
    g_autoptr(GString) text = g_string_new(patch);

    g_string_replace(text, "\r\n", "\n", 0);
    g_string_replace(text, "\t", "    ", 0);

    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line != NULL && line[1] != NULL; line++) {
        lp_screen_put(screen,
                      **line == '+'   ? LP_GOOD
                      : **line == '-' ? LP_BAD
                                      : LP_PLAIN,
                      "%s", *line);
        lp_screen_end_line(screen);
    }
}

static void
show_heading(LpScreen *screen, const char *heading)
{
    if (screen->text->len > 0)
        lp_screen_end_line(screen);
    lp_screen_flow(screen, LP_BOLD, 0, "%s", heading);
}

static void
show_rest(LpScreen *screen, const cJSON *list, int most, int indent)
{
    if (cJSON_GetArraySize(list) > most)
        lp_screen_flow(screen, LP_FAINT, indent, "and %d more; --all shows them",
                       cJSON_GetArraySize(list) - most);
}

static void
show_list(LpScreen *screen, const char *heading, const cJSON *list, int most,
          void (*show)(LpScreen *screen, const cJSON *entry))
{
    int shown = 0;

    if (list->child != NULL)
        show_heading(screen, heading);
    LP_JSON_EACH (entry, list)
        if (shown++ < most)
            show(screen, entry);
    show_rest(screen, list, most, 2);
}

static void
show_change(LpScreen *screen, const cJSON *change)
{
    const char *reason = lp_json_string(change, "reason");
    const char *meaning = lp_json_string(change, "meaning");
    const char *also = lp_json_string(change, "also_stops");
    g_autofree char *why = reason != NULL    ? g_strconcat(": ", reason, NULL)
                           : also != NULL    ? g_strdup_printf(", which names `%s` too", also)
                           : meaning != NULL ? g_strdup_printf(" for `%s`", meaning)
                                             : g_strdup("");

    lp_screen_flow(screen, LP_PLAIN, 2, "%s%s.", lp_json_string(change, "summary"), why);
}

static void
show_finding(LpScreen *screen, const cJSON *finding)
{
    const char *remedy = lp_json_string(finding, "remedy");

    lp_screen_flow(screen, LP_PLAIN, 2, "%s %s", lp_json_string(finding, "message"),
                   remedy != NULL ? remedy : "");
}

static void
show_calls(LpScreen *screen, const cJSON *calls, int most)
{
    int shown = 0;

    for (int everyday = 1; everyday >= 0; everyday--)
        LP_JSON_EACH (call, calls) {
            if (lp_is(call, "tier", "everyday") != everyday || shown++ >= most)
                continue;

            g_autofree char *text = lp_call_text(call);
            lp_screen_put(screen, LP_WARNING, "    %s", text);
            lp_screen_end_line(screen);
        }
    show_rest(screen, calls, most, 4);
}

static void
show_groups(LpScreen *screen, const char *heading, const cJSON *groups, const char *title, int most)
{
    if (groups->child != NULL)
        show_heading(screen, heading);
    LP_JSON_EACH (group, groups) {
        lp_screen_flow(screen, LP_PLAIN, 2, "%s", lp_json_string(group, title));
        show_calls(screen, lp_json_get(group, "calls"), most);
    }
}

static void
show_counts(LpScreen *screen, const cJSON *result)
{
    static const char *const rows[][2] = {
        { "everyday", "everyday spellings that pass" },
        { "newly-guarded", "those of newly guarded actions" },
        { "other-route", "other routes that pass" },
        { "evasive", "evasive spellings that pass" },
        { "settings-dropped", "files that do not load" },
        { "dead-rule", "dead rules" },
        { "dead-hook", "dead hooks" },
        { "fail-open", "hooks that fail open" },
    };

    lp_screen_end_line(screen);
    lp_screen_put(screen, LP_BOLD, "%-32s%7s%7s", "Holes", "before", "after");
    lp_screen_end_line(screen);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        int before = lp_json_int(lp_json_get(result, "before"), rows[i][0], 0);
        int after = lp_json_int(lp_json_get(result, "after"), rows[i][0], 0);

        if (i > 0 && before + after == 0)
            continue;
        lp_screen_put(screen, LP_PLAIN, "  %-30s%7d", rows[i][1], before);
        lp_screen_put(screen, after == 0 ? LP_GOOD : LP_WARNING, "%7d", after);
        lp_screen_end_line(screen);
    }
}

static void
show_next_step(LpScreen *screen, const cJSON *result)
{
    int count = cJSON_GetArraySize(lp_json_get(result, "changes"));
    const char *plural = count == 1 ? "" : "s";
    const char *other_way = !lp_json_true(result, "patch_applies")
                                ? ". The patch shown is for reading only: a credential in it is "
                                  "masked, or a file is not UTF-8"
                            : lp_is(result, "patch_folder", "/")
                                ? ", or give this output to `patch -p1 -d /`"
                                : ", or give this output to `patch -p1` in the project";

    lp_screen_end_line(screen);
    if (count == 0)
        lp_screen_flow(screen, LP_BOLD, 0, "There is no change to offer.");
    else if (lp_json_true(result, "written"))
        lp_screen_flow(screen, LP_BOLD, 0, "Wrote %d change%s.", count, plural);
    else
        lp_screen_flow(screen, LP_BOLD, 0,
                       "Nothing was written. To make %d change%s, run again with --write%s.", count,
                       plural, other_way);
}

void
lp_show_fix(LpScreen *screen, const cJSON *result, bool all)
{
    int entries = all ? G_MAXINT : MOST_ENTRIES;
    int calls = all ? G_MAXINT : MOST_CALLS;

    show_list(screen, "Changes, each tested by a new audit", lp_json_get(result, "changes"),
              entries, show_change);
    show_list(screen, "Not offered", lp_json_get(result, "withheld"), entries, show_change);
    show_list(screen, "To mend by hand", lp_json_get(result, "unmended"), entries, show_finding);
    show_groups(screen, "Still open", lp_json_get(result, "open"), "advice", calls);
    show_groups(screen, "Calls that a hook's own logic misses", lp_json_get(result, "hook_misses"),
                "layer", calls);
    lp_show_unmeasured(screen, result, entries);
    show_counts(screen, result);
    show_next_step(screen, result);
}
