#include "cli/cli.h"

#include "history/advice.h"
#include "history/replay.h"
#include "history/summary.h"
#include "reports/history.h"

static struct {
    char *since;
    char *until;
    char *format;
    gboolean list;
    gboolean all;
    gboolean no_advice;
} given;

static const GOptionEntry own_options[] = {
    { "since", 0, 0, G_OPTION_ARG_FILENAME, &given.since, "The first day: 2027-01-31, or 7d",
      "DAY" },
    { "until", 0, 0, G_OPTION_ARG_FILENAME, &given.until, "The last day", "DAY" },
    { "list", 0, 0, G_OPTION_ARG_NONE, &given.list, "List every denied call", NULL },
    { "all", 0, 0, G_OPTION_ARG_NONE, &given.all, "Cut no list or table short", NULL },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &given.format, "text (default), json, csv or markdown",
      "FORMAT" },
    { "no-advice", 0, 0, G_OPTION_ARG_NONE, &given.no_advice, "Only count; start no client", NULL },
    { 0 },
};

static bool
read_day(const char *option, const char *text, int *day, GError **error)
{
    *day = LP_NO_DAY;
    return text == NULL || lp_day_parse(text, day) ||
           lp_fail(error, LP_ERROR_INPUT,
                   "--%s %s: expected a date such as 2027-01-31, or days ago such as 7d", option,
                   text);
}

static bool
check(const char *format, LpHistoryOptions *options, GError **error)
{
    static const char *const formats[] = { "text", "json", "csv", "markdown", "md", NULL };

    if (!g_strv_contains(formats, format))
        return lp_fail(error, LP_ERROR_INPUT,
                       "--format %s: expected one of text, json, csv, markdown", format);
    if (given.format != NULL && !lp_equal(given.format, format))
        return lp_fail(error, LP_ERROR_INPUT, "--json and --format %s: give only one",
                       given.format);
    return read_day("since", given.since, &options->since, error) &&
           read_day("until", given.until, &options->until, error) &&
           (options->until == LP_NO_DAY || options->since <= options->until ||
            lp_fail(error, LP_ERROR_INPUT, "--since %s is after --until %s", given.since,
                    given.until));
}

static void
print(const cJSON *summary, const char *format)
{
    if (lp_equal(format, "json")) {
        lp_print_json(summary);
        return;
    }

    LpScreen screen = lp_screen_open();
    if (lp_equal(format, "text"))
        lp_show_history(&screen, summary, given.all);
    else if (lp_equal(format, "csv"))
        lp_write_history_csv(screen.text, summary);
    else
        lp_write_history_markdown(screen.text, summary);
    lp_screen_print(&screen);
    /* A table of figures has no place for this. */
    if (lp_equal(format, "csv") && lp_json_int(summary, "skipped", 0) > 0)
        g_printerr("layerproof: lines skipped: %d. The other formats say where\n",
                   lp_json_int(summary, "skipped", 0));
}

static int
run(const LpInvocation *invocation, GError **error)
{
    const LpPlaces *places = &invocation->audit.places;
    const char *format = invocation->json ? "json" : given.format != NULL ? given.format : "text";
    g_autofree char *home = lp_history_path(places->home);
    g_autofree char *project = invocation->project_given ? lp_history_path(places->project) : NULL;
    LpHistoryOptions options = { .home = home, .project = project, .config = places->config };
    g_autoptr(LpHistory) history =
        check(format, &options, error) ? lp_history_read(&options, error) : NULL;

    if (history == NULL)
        return LP_ERROR_INPUT;

    g_autoptr(GPtrArray) secrets = lp_history_secrets(places);
    g_autoptr(cJSON) summary = lp_history_summary(history, given.list, secrets);
    if (!given.no_advice && !lp_equal(format, "csv"))
        lp_history_advise(history, &invocation->audit, secrets, summary);
    print(summary, format);
    return 0;
}

const LpCommand lp_history_command = {
    .name = "history",
    .summary = "Show what was stopped in past conversations, and what was tried next.\n"
               "It reads those of every project, unless --project names one.",
    .examples = "Examples:\n"
                "  layerproof history\n"
                "  layerproof history --project . --since 7d --list\n"
                "  layerproof history --list --format csv > denials.csv\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE,
    .own_options = own_options,
    .run = run,
};

bool
lp_add_history(const LpCommand *command, LpAuditOptions *audit, GError **error)
{
    bool denied = command == &lp_audit_command;
    LpReplay replay;

    if (!lp_replay_gather(&audit->places, denied ? LP_FATE_DENIED : LP_FATE_RAN, &replay, error))
        return false;
    *(denied ? &audit->also_tried : &audit->also_allowed) = replay.calls;
    g_printerr("layerproof: %s calls of this project replayed: %u; left out as older or of other "
               "tools: %" G_GUINT64_FORMAT "\n",
               denied ? "denied" : "allowed", replay.calls->len, replay.left_out);
    return true;
}
