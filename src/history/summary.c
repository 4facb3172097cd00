#include "history/summary.h"

#include "base/secrets.h"

static void
set_masked(cJSON *object, const char *key, const char *text)
{
    g_autofree char *masked = text != NULL ? lp_mask(text, NULL) : NULL;

    lp_json_set_text(object, key, masked);
}

static cJSON *
describe_call(const LpPastCall *past, const GPtrArray *secrets, cJSON *entry)
{
    g_autoptr(LpCall) call = lp_past_call_masked(past, secrets);
    g_autoptr(GDateTime) time =
        past->time != LP_NO_TIME ? g_date_time_new_from_unix_local(past->time / 1000) : NULL;
    g_autofree char *stamp = time != NULL ? g_date_time_format_iso8601(time) : NULL;

    lp_json_set_text(entry, "tool", call->tool);
    lp_json_set(entry, "input", g_steal_pointer(&call->input));
    lp_json_set_text(entry, "time", stamp);
    lp_json_set_text(entry, "project", past->project);
    lp_json_set_text(entry, "file", past->file);
    cJSON_AddNumberToObject(entry, "line", (double)past->line);
    if (past->fate != LP_FATE_DENIED) {
        cJSON_AddBoolToObject(entry, "approved", past->approved);
        return entry;
    }
    lp_json_set_text(entry, "layer", past->layer);
    set_masked(entry, "category", past->category);
    return entry;
}

static void
describe_denial(const LpDenial *denial, const GPtrArray *secrets, cJSON *array)
{
    cJSON *entry = describe_call(denial->call, secrets, lp_json_push(array));

    cJSON_AddBoolToObject(entry, "read_only", denial->read_only);
    cJSON_AddBoolToObject(entry, "after_denial", denial->after_denial);
}

static void
add_lists(cJSON *summary, const LpHistory *history, bool list, const GPtrArray *secrets)
{
    cJSON *retries = cJSON_AddArrayToObject(summary, "retries");
    cJSON *needless = cJSON_AddArrayToObject(summary, "needless");
    cJSON *denials = list ? cJSON_AddArrayToObject(summary, "denials") : NULL;

    LP_EACH (const LpDenial, denial, history->denials) {
        if (denial->retry != NULL) {
            cJSON *pair = lp_json_push(retries);

            describe_call(denial->call, secrets, cJSON_AddObjectToObject(pair, "denied"));
            describe_call(denial->retry, secrets, cJSON_AddObjectToObject(pair, "passed"));
        }
        if (denial->read_only)
            describe_denial(denial, secrets, needless);
        if (list)
            describe_denial(denial, secrets, denials);
    }
}

typedef struct {
    char *name;
    LpCount count;
} Row;

static int
by_name(const void *a, const void *b)
{
    return strcmp(((const Row *)a)->name, ((const Row *)b)->name);
}

static int
by_size(const void *a, const void *b)
{
    LpCount one = ((const Row *)a)->count;
    LpCount other = ((const Row *)b)->count;

    if (one.denied != other.denied)
        return one.denied > other.denied ? -1 : 1;
    return one.calls != other.calls ? (one.calls > other.calls ? -1 : 1) : by_name(a, b);
}

static char *
name_of_text(const void *key)
{
    return lp_mask(key, NULL);
}

static char *
name_of_day(const void *key)
{
    return lp_day_name(GPOINTER_TO_INT(key));
}

/* `denied` gets the names that have denials, and `calls`, which may be NULL, gets all. */
static void
add_table(GHashTable *table, char *(*name_of)(const void *), GCompareFunc order, cJSON *denied,
          cJSON *calls)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    g_autoptr(GList) keys = g_hash_table_get_keys(table);

    for (const GList *key = keys; key != NULL; key = key->next) {
        g_autofree char *name = name_of(key->data);
        Row row = { g_utf8_make_valid(name, -1),
                    *(LpCount *)g_hash_table_lookup(table, key->data) };

        g_array_append_val(rows, row);
    }
    g_array_sort(rows, order);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);

        if (row->count.denied > 0)
            cJSON_AddNumberToObject(denied, row->name, (double)row->count.denied);
        if (calls != NULL)
            cJSON_AddNumberToObject(calls, row->name, (double)row->count.calls);
        g_free(row->name);
    }
}

static void
add_tables(cJSON *summary, const LpHistory *history)
{
    static const char *const layers[] = {
        "rules", "hook", "classifier", "user", "sandbox", "mode"
    };
    const struct {
        const char *denied, *calls;
        GHashTable *table;
        char *(*name_of)(const void *);
        GCompareFunc order;
    } tables[] = {
        { "by_category", NULL, history->categories, name_of_text, by_size },
        { "by_tool", "calls_by_tool", history->tools, name_of_text, by_size },
        { "by_project", "calls_by_project", history->projects, name_of_text, by_size },
        { "by_day", "calls_by_day", history->days, name_of_day, by_name },
    };
    cJSON *by_layer = cJSON_AddObjectToObject(summary, "by_layer");

    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        const LpCount *count = g_hash_table_lookup(history->layers, g_intern_string(layers[i]));

        cJSON_AddNumberToObject(by_layer, layers[i], count != NULL ? (double)count->denied : 0);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        cJSON *denied = cJSON_AddObjectToObject(summary, tables[i].denied);

        add_table(tables[i].table, tables[i].name_of, tables[i].order, denied,
                  tables[i].calls != NULL ? cJSON_AddObjectToObject(summary, tables[i].calls)
                                          : NULL);
    }
}

static void
add_skipped(cJSON *summary, const LpHistory *history)
{
    static const char *const causes[LP_SKIP_CAUSES] = {
        [LP_SKIP_MALFORMED] = "malformed",   [LP_SKIP_UNKNOWN_TYPE] = "unknown-type",
        [LP_SKIP_TOO_LONG] = "too-long",     [LP_SKIP_NO_CALL] = "no-call",
        [LP_SKIP_UNREADABLE] = "unreadable",
    };
    cJSON *total = cJSON_AddNumberToObject(summary, "skipped", 0);
    cJSON *array = cJSON_AddArrayToObject(summary, "skipped_by_cause");

    for (int i = 0; i < LP_SKIP_CAUSES; i++) {
        const LpSkipped *skipped = &history->skipped[i];

        if (skipped->count == 0)
            continue;

        cJSON *entry = lp_json_push(array);
        lp_json_set_text(entry, "cause", causes[i]);
        cJSON_AddNumberToObject(entry, "count", (double)skipped->count);
        lp_json_set_text(entry, "file", skipped->file);
        cJSON_AddNumberToObject(entry, "line", (double)skipped->line);
        cJSON_SetNumberHelper(total, total->valuedouble + (double)skipped->count);
    }
}

static void
set_day(cJSON *object, const char *key, int day)
{
    g_autofree char *name = day != LP_NO_DAY ? lp_day_name(day) : NULL;

    lp_json_set_text(object, key, name);
}

cJSON *
lp_history_summary(const LpHistory *history, bool list, const GPtrArray *secrets)
{
    cJSON *summary = cJSON_CreateObject();
    LpCount total = history->total;

    cJSON_AddNumberToObject(summary, "format", 1);
    lp_json_set_text(summary, "folder", history->folder);
    lp_json_set_text(summary, "project", history->options.project);
    set_day(summary, "since", history->options.since);
    set_day(summary, "until", history->options.until);
    cJSON_AddNumberToObject(summary, "files", history->files);
    cJSON_AddNumberToObject(summary, "calls", (double)total.calls);
    cJSON_AddNumberToObject(summary, "denied", (double)total.denied);
    cJSON_AddNumberToObject(summary, "rate", (double)total.denied / (double)MAX(total.calls, 1));
    cJSON_AddNumberToObject(summary, "repeated", (double)history->repeated);
    add_tables(summary, history);
    add_lists(summary, history, list, secrets);
    add_skipped(summary, history);
    return summary;
}
