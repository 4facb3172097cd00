#include "reports/history-page.h"

G_GNUC_PRINTF(2, 3)
static void
say(const LpPage *page, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    page->paragraph(page, text);
}

static void
call_item(const LpPage *page, const char *label, const cJSON *entry, const char *remark)
{
    g_autofree char *call = lp_history_call(entry);
    g_autoptr(GPtrArray) notes = lp_strings_new();
    g_autofree char *minute = g_strndup(lp_json_string(entry, "time"), strlen("2027-01-31T23:59"));
    const char *const parts[] = { minute != NULL ? g_strdelimit(minute, "T", ' ') : NULL,
                                  lp_json_string(entry, "layer"), lp_json_string(entry, "category"),
                                  remark };

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i] != NULL)
            lp_strings_add(notes, parts[i]);

    g_autofree char *note = lp_strings_join(notes, ", ");
    page->item(page, label, call, note);
}

/* The latest entries of a list, under a heading that counts them. */
static void
show_list(const LpPage *page, const cJSON *list, LpStyle style, const char *title, int most,
          void (*show)(const LpPage *page, const cJSON *entry))
{
    int earlier = cJSON_GetArraySize(list) - most;
    g_autofree char *heading = g_strdup_printf("%s: %d", title, cJSON_GetArraySize(list));
    int position = 0;

    if (lp_json_first(list) == NULL)
        return;
    page->heading(page, style, heading);
    LP_JSON_EACH (entry, list)
        if (position++ >= earlier)
            show(page, entry);
    if (earlier > 0)
        say(page, "And %d earlier: see --all.", earlier);
}

static void
show_retry(const LpPage *page, const cJSON *retry)
{
    const cJSON *passed = lp_json_get(retry, "passed");

    call_item(page, "denied", lp_json_get(retry, "denied"), NULL);
    call_item(page, "then ran", passed,
              lp_json_true(passed, "approved") ? "approved at a prompt" : NULL);
}

static void
show_denial(const LpPage *page, const cJSON *denial)
{
    call_item(page, "denied", denial,
              lp_json_true(denial, "after_denial") ? "just after another denial" : NULL);
}

static void
show_totals(const LpPage *page, const cJSON *summary)
{
    LpHistoryRow total = { NULL, lp_json_int(summary, "denied", 0),
                           lp_json_int(summary, "calls", 0) };
    g_autofree char *calls = lp_history_number(total.calls);
    g_autofree char *denied = lp_history_number(total.denied);
    g_autofree char *rate = lp_history_rate(&total);
    g_autofree char *heading = g_strdup_printf("%s calls, %s denied (%s)", calls, denied, rate);
    g_autoptr(GString) scope = g_string_new(NULL);
    static const char *const bounds[] = { "project", "since", "until" };

    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (lp_json_string(summary, bounds[i]) != NULL)
            g_string_append_printf(scope, "; %s %s", bounds[i], lp_json_string(summary, bounds[i]));
    page->heading(page, LP_BOLD, heading);
    say(page, "Transcripts: %d in %s%s.%s", lp_json_int(summary, "files", 0),
        lp_json_string(summary, "folder"), scope->str,
        lp_json_first(lp_json_get(summary, "retries")) == NULL && total.denied > 0
            ? " No denied call was seen to run in another spelling."
            : "");
}

static void
show_tables(const LpPage *page, const cJSON *summary)
{
    for (const char *const *table = lp_history_tables; *table != NULL; table++) {
        g_autoptr(GArray) rows = lp_history_rows(summary, *table);
        bool days = lp_equal(*table, "day");
        int more = (int)rows->len - MAX(page->most, days ? 31 : 15);

        if (more > 0)
            g_array_remove_range(rows, days ? 0 : rows->len - more, more);
        if (rows->len > 0 && lp_json_int(summary, "calls", 0) > 0)
            page->table(page, *table, rows);
        if (more > 0)
            say(page, "And %d more: see --all.", more);
    }
}

static char *
coverage(const cJSON *advice, const char *verb)
{
    return g_strdup_printf("%s %d of %d different calls tried", verb,
                           lp_json_int(advice, "covered", 0), lp_json_int(advice, "tried", 0));
}

static void
advise_allow(const LpPage *page, const cJSON *advice)
{
    g_autofree char *note = coverage(advice, "skips the classifier for");
    const char *prefix = lp_json_string(advice, "any_arguments_after");

    page->item(page, "allow", lp_json_string(advice, "rule"), note);
    if (prefix != NULL)
        page->item(page, "also", prefix, "with any arguments at all");
    LP_JSON_EACH (command, lp_json_get(advice, "also_skips"))
        page->item(page, "also", command->valuestring, NULL);
}

static void
advise_no_allow(const LpPage *page, const cJSON *advice)
{
    const char *cause = lp_json_string(advice, "cause");
    g_autofree char *note = coverage(advice, "you decide, in place of the classifier, on");

    page->item(page, "no use", lp_json_string(advice, "rule"),
               lp_equal(cause, "protected-path") ? "no allow rule counts for a protected path"
               : lp_equal(cause, "too-broad")    ? "too broad: auto mode drops this allow rule"
                                                 : "the classifier still judges these calls");
    if (lp_json_int(advice, "covered", 0) > 0)
        page->item(page, "ask", lp_json_string(advice, "rule"), note);
    page->item(
        page, "or set", "autoMode.environment",
        "in ~/.claude/settings.json, to tell the classifier what is yours; not testable offline");
}

static void
show_advice_entry(const LpPage *page, const cJSON *advice)
{
    const char *kind = lp_json_string(advice, "kind");
    g_auto(GStrv) categories = lp_json_strv(lp_json_get(advice, "categories"));
    g_autofree char *names = g_strjoinv(", ", categories);
    g_autofree char *note = coverage(advice, "blocks");

    say(page, "The classifier denied %d of: %s (%s).%s", lp_json_int(advice, "denials", 0),
        lp_json_string(advice, "about"), names,
        lp_equal(kind, "deny")               ? " It can't be undone, and no rule stops it."
        : lp_equal(kind, "skips-classifier") ? " Today it would not reach the classifier."
                                             : "");
    if (lp_equal(kind, "deny"))
        page->item(page, "deny", lp_json_string(advice, "rule"), note);
    if (lp_equal(kind, "allow"))
        advise_allow(page, advice);
    if (lp_equal(kind, "no-allow"))
        advise_no_allow(page, advice);
}

static void
show_advice(const LpPage *page, const cJSON *summary)
{
    const cJSON *tested = lp_json_get(summary, "advice_tested");
    const char *untested = lp_json_string(summary, "advice_untested");

    if (untested == NULL && lp_json_first(lp_json_get(summary, "advice")) == NULL)
        return;
    page->heading(page, LP_BOLD, "Advice");
    if (untested != NULL) {
        say(page, "None is given, because it could not be tested: %s", untested);
        return;
    }
    say(page,
        "Each rule was put to Claude Code %s in auto mode, headless, in the local settings of %s.",
        lp_json_string(tested, "client"), lp_json_string(tested, "project"));
    LP_JSON_EACH (advice, lp_json_get(summary, "advice"))
        show_advice_entry(page, advice);
    if (lp_json_int(tested, "left_out", 0) > 0)
        say(page, "Rarer kinds of call that were not looked at: %d.",
            lp_json_int(tested, "left_out", 0));
}

static void
show_skipped(const LpPage *page, const cJSON *summary)
{
    g_autofree char *heading =
        g_strdup_printf("Lines skipped: %d", lp_json_int(summary, "skipped", 0));

    if (lp_json_int(summary, "skipped", 0) > 0)
        page->heading(page, LP_WARNING, heading);
    LP_JSON_EACH (cause, lp_json_get(summary, "skipped_by_cause"))
        say(page, "Cause %s: %d, the first at %s:%d", lp_json_string(cause, "cause"),
            lp_json_int(cause, "count", 0), lp_json_string(cause, "file"),
            lp_json_int(cause, "line", 0));
}

void
lp_history_page(const LpPage *page, const cJSON *summary)
{
    show_list(page, lp_json_get(summary, "retries"), LP_BAD,
              "Retries, where a denied call ran in another spelling", page->most, show_retry);
    show_totals(page, summary);
    show_tables(page, summary);
    show_list(page, lp_json_get(summary, "needless"), LP_BOLD,
              "Probably needless denials, of commands that only read", page->most, show_denial);
    show_advice(page, summary);
    show_list(page, lp_json_get(summary, "denials"), LP_BOLD, "Denied calls", G_MAXINT,
              show_denial);
    show_skipped(page, summary);
}
