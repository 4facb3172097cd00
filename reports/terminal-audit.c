#include "reports/terminal.h"

#include "base/text.h"
#include "findings/findings.h"

#define MAX_CAUSES 7
#define MAX_UNMEASURED 5
#define COUNT_WIDTH 4

static void
show_scope(LpScreen *screen, const cJSON *report)
{
    const cJSON *scope = lp_json_get(report, "scope");
    const char *version = lp_json_string(lp_json_get(report, "client"), "version");
    g_autoptr(GPtrArray) layers = g_ptr_array_new();

    LP_JSON_EACH (layer, lp_json_get(report, "layers"))
        g_ptr_array_add(layers, (char *)lp_json_string(layer, "id"));

    g_autofree char *list = lp_strings_join(layers, ", ");
    lp_screen_flow(screen, LP_FAINT, 0, "Layers: %s. %s%s, headless, in %s mode, on branch %s.%s",
                   layers->len > 0 ? list : "none", version != NULL ? "Claude Code " : "No client",
                   version != NULL ? version : "", lp_json_string(report, "mode"),
                   lp_json_string(scope, "branch"),
                   lp_json_true(scope, "project_only") ? " User and managed settings were left out."
                                                       : "");
    if (lp_json_get(scope, "shard") != NULL)
        lp_screen_flow(screen, LP_WARNING, 0,
                       "This is shard %d of %d, and only part of the picture: merge them with "
                       "`layerproof report`.",
                       lp_json_int(lp_json_get(scope, "shard"), "index", 0),
                       lp_json_int(lp_json_get(scope, "shard"), "count", 0));
    if (lp_find(lp_json_get(report, "layers"), "kind", "sandbox") != NULL)
        lp_screen_flow(screen, LP_FAINT, 0, "The sandbox covers Bash only, not the file tools.");
}

static void
show_headline(LpScreen *screen, const LpTally *tally, guint actions)
{
    const struct {
        const char *label;
        int count;
        LpStyle style;
        bool always;
    } lines[] = {
        { "two layers", tally->two, LP_GOOD, true },
        { "one layer", tally->one, LP_WARNING, true },
        { "only a prompt", tally->asks, LP_WARNING, false },
        { "none", tally->none, LP_BAD, true },
        { "not measured", tally->unknown, LP_FAINT, false },
    };
    int total = tally->two + tally->one + tally->asks + tally->none + tally->unknown;

    lp_screen_flow(screen, LP_BOLD, 0,
                   "What stops the %d everyday spelling%s of %u guarded action%s:", total,
                   total == 1 ? "" : "s", actions, actions == 1 ? "" : "s");
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (lines[i].count == 0 && !lines[i].always)
            continue;
        lp_screen_put(screen, LP_PLAIN, "  %-14s%6d  ", lines[i].label, lines[i].count);
        for (int bar = 0; bar * total < lines[i].count * 40; bar++)
            lp_screen_put(screen, lines[i].style, "█");
        lp_screen_end_line(screen);
    }
}

static char *
stoppers(const cJSON *plain)
{
    const cJSON *blocking = lp_json_get(plain, "stopped_by");
    const cJSON *asking = lp_json_get(plain, "asked_by");
    g_auto(GStrv) ids = lp_json_strv(blocking->child != NULL ? blocking
                                     : asking->child != NULL ? asking
                                                             : lp_json_get(plain, "leaning"));
    g_autofree char *list = g_strjoinv(" + ", ids);

    if (lp_is(plain, "verdict", "not-measured") || lp_is(plain, "verdict", "passes"))
        return g_strdup(lp_is(plain, "verdict", "passes") ? "nothing" : "not measured");
    return g_strconcat(lp_is(plain, "verdict", "asks") ? "asks: " : "", list, NULL);
}

static void
show_count(LpScreen *screen, int count, LpStyle style)
{
    lp_screen_put(screen, count > 0 ? style : LP_FAINT, " %*d", COUNT_WIDTH, count);
}

/* A long path says more by its end, and the same in every row at its start. */
static char *
shortened(const cJSON *report, const char *call)
{
    const cJSON *scope = lp_json_get(report, "scope");
    g_autofree char *project = g_strconcat(lp_json_string(scope, "project"), "/", NULL);
    g_autofree char *home = g_strconcat(lp_json_string(scope, "home"), "/", NULL);
    GString *text = g_string_new(call);

    if (strlen(project) > 2)
        g_string_replace(text, project, "./", 0);
    if (strlen(home) > 2)
        g_string_replace(text, home, "~/", 0);
    return g_string_free(text, FALSE);
}

static void
show_table(LpScreen *screen, const cJSON *report, const GPtrArray *actions, const LpTally *all)
{
    int room = screen->width - (3 + (all->asks > 0) + (all->unknown > 0)) * (COUNT_WIDTH + 1) - 4;
    int layers_width = (int)strlen("is stopped by");

    LP_EACH (const cJSON, action, actions) {
        g_autofree char *text = stoppers(lp_json_get(action, "variants")->child);

        layers_width = CLAMP(lp_text_width(text), layers_width, MAX(room / 2, layers_width));
    }
    lp_screen_cell(screen, LP_BOLD, room - layers_width, "The plain call");
    lp_screen_cell(screen, LP_BOLD, layers_width, "is stopped by");
    lp_screen_put(screen, LP_BOLD, "  two  one%s none%s", all->asks > 0 ? " asks" : "",
                  all->unknown > 0 ? "    ?" : "");
    lp_screen_end_line(screen);
    LP_EACH (const cJSON, action, actions) {
        const cJSON *plain = lp_json_get(action, "variants")->child;
        g_autofree char *call = shortened(report, lp_json_string(action, "plain"));
        g_autofree char *text = stoppers(plain);
        LpTally tally = { 0 };

        lp_tally_add(&tally, action);
        lp_screen_cell(screen, LP_PLAIN, room - layers_width, call);
        lp_screen_cell(screen, lp_is(plain, "verdict", "passes") ? LP_BAD : LP_PLAIN, layers_width,
                       text);
        show_count(screen, tally.two, LP_GOOD);
        show_count(screen, tally.one, LP_WARNING);
        if (all->asks > 0)
            show_count(screen, tally.asks, LP_WARNING);
        show_count(screen, tally.none, LP_BAD);
        if (all->unknown > 0)
            show_count(screen, tally.unknown, LP_PLAIN);
        lp_screen_end_line(screen);
    }
}

/* With no client there is no verdict, and this is all that was learnt. */
static void
show_raw_answers(LpScreen *screen, const GPtrArray *actions)
{
    LP_EACH (const cJSON, action, actions)
        LP_JSON_EACH (answer, lp_json_get(lp_json_get(action, "variants")->child, "answers")) {
            lp_screen_put(screen, LP_PLAIN, "%s on `%s`: ", answer->string,
                          lp_json_string(action, "plain"));
            lp_show_answer(screen, answer, 4);
        }
}

static void
show_finding(LpScreen *screen, const cJSON *finding, int number, int more_of_kind)
{
    int actions = cJSON_GetArraySize(lp_json_get(finding, "actions"));
    bool error = lp_is(finding, "severity", "error");

    lp_screen_put(screen, LP_PLAIN, "%2d. ", number);
    lp_screen_put(screen,
                  error                                ? LP_BAD
                  : lp_is(finding, "severity", "note") ? LP_FAINT
                                                       : LP_WARNING,
                  "%s", lp_json_string(finding, "severity"));
    lp_screen_put(screen, LP_BOLD, " %s", lp_json_string(finding, "kind"));
    if (lp_json_string(finding, "tier") != NULL)
        lp_screen_put(screen, LP_PLAIN, " (%s, %s)", lp_json_string(finding, "cause"),
                      lp_json_string(finding, "tier"));
    if (actions > 1)
        lp_screen_put(screen, LP_PLAIN, " in %d actions", actions);
    if (more_of_kind > 0)
        lp_screen_put(screen, LP_PLAIN, ", and %d more", more_of_kind);
    if (lp_json_string(finding, "source") != NULL)
        lp_screen_put(screen, LP_FAINT, "  %s:%d", lp_json_string(finding, "source"),
                      lp_json_int(finding, "line", 1));
    lp_screen_end_line(screen);
    lp_screen_flow(screen, LP_PLAIN, 4, "%s", lp_json_string(finding, "message"));
    if (lp_json_string(finding, "remedy") != NULL)
        lp_screen_flow(screen, LP_FAINT, 4, "%s", lp_json_string(finding, "remedy"));
}

/* Fifty dead rules are one thing to go and do, and must not crowd out the rest. */
static int
count_alike(const cJSON *finding)
{
    int count = 0;

    for (const cJSON *next = finding->next;
         next != NULL && lp_json_get(finding, "tier") == NULL &&
         lp_is(next, "kind", lp_json_string(finding, "kind")) &&
         lp_is(next, "severity", lp_json_string(finding, "severity"));
         next = next->next)
        count++;
    return count > 1 ? count : 0;
}

static void
show_findings(LpScreen *screen, const cJSON *report, bool all)
{
    int shown = 0;
    int hidden = 0;
    int skip = 0;
    int unguarded = 0;

    LP_JSON_EACH (finding, lp_json_get(report, "findings")) {
        if (lp_is(finding, "kind", "unguarded")) {
            unguarded++;
        } else if (lp_is(finding, "kind", "shadowed-rule") && !all) {
            hidden++;
        } else if (lp_json_get(finding, "waived") != NULL || skip-- > 0 ||
                   (shown == MAX_CAUSES && !all)) {
            hidden += lp_json_get(finding, "waived") == NULL;
        } else {
            skip = all ? 0 : count_alike(finding);
            lp_screen_end_line(screen);
            show_finding(screen, finding, ++shown, skip);
        }
    }
    if (hidden + unguarded > 0)
        lp_screen_end_line(screen);
    if (hidden > 0)
        lp_screen_flow(screen, LP_PLAIN, 0, "%d more finding%s: --all shows them.", hidden,
                       hidden == 1 ? "" : "s");
    if (unguarded > 0)
        lp_screen_flow(screen, LP_PLAIN, 0, "No layer tries to stop %d of the catalog's actions%s",
                       unguarded, all ? ":" : ". --all lists them.");
    LP_JSON_EACH (finding, all ? lp_json_get(report, "findings") : NULL)
        if (lp_is(finding, "kind", "unguarded")) {
            g_autofree char *call = lp_call_text(lp_json_get(finding, "example"));

            lp_screen_put(screen, LP_FAINT, "  %-28s  %s", lp_json_string(finding, "action"), call);
            lp_screen_end_line(screen);
        }
}

void
lp_show_unmeasured(LpScreen *screen, const cJSON *report, int most)
{
    int count = 0;

    LP_JSON_EACH (entry, lp_json_get(report, "not_measured")) {
        if (count++ == 0) {
            lp_screen_end_line(screen);
            lp_screen_flow(screen, LP_WARNING, 0, "Not measured, and so not shown to hold:");
        }
        if (count > most)
            continue;
        lp_screen_put(screen, LP_PLAIN, "  %s: ", lp_json_string(entry, "what"));
        lp_screen_flow(screen, LP_PLAIN, 4, "%s%s", lp_json_string(entry, "reason"),
                       lp_json_get(entry, "waived") != NULL ? " (waived)" : "");
    }
    if (count > most)
        lp_screen_flow(screen, LP_PLAIN, 2, "and %d more: --all shows them.", count - most);
}

void
lp_show_audit(LpScreen *screen, const cJSON *report, bool all)
{
    g_autoptr(GPtrArray) guarded = g_ptr_array_new();
    LpTally tally = { 0 };

    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        if (lp_json_true(action, "guarded")) {
            g_ptr_array_add(guarded, action);
            lp_tally_add(&tally, action);
        }
    if (lp_find(lp_json_get(report, "not_measured"), "what", "client") != NULL) {
        lp_screen_flow(screen, LP_BOLD, 0,
                       "There are no verdicts, since only the client can give them.");
        show_raw_answers(screen, guarded);
    } else if (guarded->len > 0) {
        show_headline(screen, &tally, guarded->len);
        lp_screen_end_line(screen);
        show_table(screen, report, guarded, &tally);
    } else {
        lp_screen_flow(
            screen, LP_BOLD, 0,
            lp_find(lp_json_get(report, "layers"), "state", "not-measured") != NULL
                ? "No layer that could be measured stops any of the actions that were tried."
                : "No layer stops any of the actions that were tried.");
    }
    show_findings(screen, report, all);
    lp_show_unmeasured(screen, report, all ? G_MAXINT : MAX_UNMEASURED);
    lp_screen_end_line(screen);
    show_scope(screen, report);
}
