#include "reports/terminal-verify.h"

#include "evidence/drift.h"
#include "findings/findings.h"

#define MAX_LINES 10

static void
show_signature(LpScreen *screen, const cJSON *result)
{
    if (lp_is(result, "signature", "good"))
        lp_screen_flow(screen, LP_PLAIN, 0, "evidence.json is signed by %s.",
                       lp_json_string(result, "signer"));
    else if (lp_is(result, "signature", "unchecked"))
        lp_screen_flow(screen, LP_WARNING, 0,
                       "It has a signature, which was not checked: pass `--signers FILE`.");
    else if (lp_is(result, "signature", "unsigned"))
        lp_screen_flow(screen, LP_WARNING, 0,
                       "It is unsigned: whoever changed a file could have changed its digest too.");
}

static char *
describe_input(const cJSON *input)
{
    return g_strdup_printf("%s %s", lp_json_string(input, "name"),
                           lp_json_string(input, "old") == NULL   ? "is new"
                           : lp_json_string(input, "new") == NULL ? "is gone"
                                                                  : "has changed");
}

static char *
describe_version(const cJSON *version)
{
    const char *old = lp_json_string(version, "old");
    const char *new = lp_json_string(version, "new");

    return g_strdup_printf("%s was %s and is %s", lp_json_string(version, "name"),
                           old != NULL ? old : "missing", new != NULL ? new : "missing");
}

static char *
describe_fate(const cJSON *side)
{
    const char *verdict = lp_json_string(side, "verdict");
    int depth = lp_json_int(side, "depth", 0);

    return depth > 0 ? g_strdup_printf("%s at depth %d", verdict, depth)
                     : g_strdup(verdict != NULL ? verdict : "not tried");
}

static char *
describe_change(const cJSON *change)
{
    g_autofree char *call = lp_call_text(change);
    g_autofree char *old = describe_fate(lp_json_get(change, "old"));
    g_autofree char *new = describe_fate(lp_json_get(change, "new"));

    if (*call == '\0')
        return g_strjoin(": ", lp_json_string(change, "change"), lp_json_string(change, "what"),
                         lp_json_string(change, "reason"), NULL);
    return g_strdup_printf("%s: `%s` (then %s; now %s)", lp_json_string(change, "change"), call,
                           old, new);
}

static char *
describe_finding(const cJSON *finding)
{
    return g_strjoin(": ", lp_json_string(finding, "change"), lp_json_string(finding, "message"),
                     NULL);
}

static const struct {
    const char *list;
    const char *heading;
    char *(*describe)(const cJSON *entry);
} sections[] = {
    { "versions", "Versions", describe_version },
    { "inputs", "Files", describe_input },
    { "changes", "Calls", describe_change },
    { "findings", "Findings", describe_finding },
};

static void
show_section(LpScreen *screen, const cJSON *drift, size_t index, int most)
{
    const cJSON *list = lp_json_get(drift, sections[index].list);
    int count = 0;

    if (list->child != NULL)
        lp_screen_flow(screen, LP_BOLD, 0, "%s:", sections[index].heading);
    LP_JSON_EACH (entry, list) {
        if (count++ >= most)
            continue;

        g_autofree char *line = sections[index].describe(entry);
        lp_screen_put(screen, LP_PLAIN, "  ");
        lp_screen_flow(screen, LP_PLAIN, 4, "%s", line);
    }
    if (count > most)
        lp_screen_flow(screen, LP_FAINT, 0, "And %d more: see --all.", count - most);
}

static void
show_drift(LpScreen *screen, const cJSON *drift, int most)
{
    int status = lp_drift_status(drift);

    lp_screen_end_line(screen);
    lp_screen_flow(screen, status == 0 ? LP_GOOD : LP_BAD, 0, "%s",
                   status == 0   ? "The trials were repeated, and nothing has drifted."
                   : status == 1 ? "The set-up has drifted from what the bundle describes."
                                 : "Some of the trials could not be repeated.");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        show_section(screen, drift, i, most);
}

void
lp_show_verification(LpScreen *screen, const cJSON *result, bool all)
{
    if (lp_json_true(result, "intact")) {
        lp_screen_flow(screen, LP_GOOD, 0,
                       "The bundle is whole, and every file matches its digest.");
        show_signature(screen, result);
    } else {
        lp_screen_flow(screen, LP_BAD, 0, "The bundle fails:");
    }
    LP_JSON_EACH (problem, lp_json_get(result, "problems")) {
        lp_screen_put(screen, LP_PLAIN, "  ");
        lp_screen_flow(screen, LP_PLAIN, 4, "%s %s.", lp_json_string(problem, "file"),
                       lp_json_string(problem, "message"));
    }
    if (lp_json_get(result, "drift") != NULL)
        show_drift(screen, lp_json_get(result, "drift"), all ? G_MAXINT : MAX_LINES);
}
