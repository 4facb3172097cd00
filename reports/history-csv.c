#include "reports/history.h"

#include "reports/formats.h"
#include "reports/history-page.h"

static void
write_header(GString *out, const char *const *columns)
{
    g_autofree char *names = g_strjoinv(",", (char **)columns);

    g_string_append_printf(out, "%s\r\n", names);
}

static void
write_row(GString *out, const char *const *columns, const cJSON *row)
{
    for (; *columns != NULL; columns++) {
        lp_write_csv_cell(out, lp_json_get(row, *columns));
        g_string_append(out, columns[1] != NULL ? "," : "\r\n");
    }
}

static void
write_denials(GString *out, const cJSON *denials)
{
    static const char *const columns[] = { "time", "project", "layer",     "category",
                                           "tool", "call",    "read_only", "after_denial",
                                           "file", "line",    NULL };

    write_header(out, columns);
    LP_JSON_EACH (denial, denials) {
        g_autoptr(cJSON) row = cJSON_Duplicate(denial, true);
        g_autofree char *call = lp_history_call(denial);

        lp_json_set_text(row, "call", call);
        LP_JSON_EACH (member, denial)
            if (cJSON_IsBool(member))
                lp_json_set_text(row, member->string, cJSON_IsTrue(member) ? "true" : "false");
        write_row(out, columns, row);
    }
}

static const char *const count_columns[] = { "table", "name", "denied", "calls", NULL };

static void
write_count(GString *out, const char *table, const LpHistoryRow *count)
{
    g_autoptr(cJSON) row = cJSON_CreateObject();

    lp_json_set_text(row, "table", table);
    lp_json_set_text(row, "name", count->name);
    cJSON_AddNumberToObject(row, "denied", count->denied);
    if (count->calls > 0)
        cJSON_AddNumberToObject(row, "calls", count->calls);
    write_row(out, count_columns, row);
}

static void
write_tables(GString *out, const cJSON *summary)
{
    const LpHistoryRow totals[] = {
        { "all", lp_json_int(summary, "denied", 0), lp_json_int(summary, "calls", 0) },
        { "retried", cJSON_GetArraySize(lp_json_get(summary, "retries")), 0 },
        { "read-only", cJSON_GetArraySize(lp_json_get(summary, "needless")), 0 },
    };

    write_header(out, count_columns);
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++)
        write_count(out, "total", &totals[i]);
    for (const char *const *table = lp_history_tables; *table != NULL; table++) {
        g_autoptr(GArray) rows = lp_history_rows(summary, *table);

        for (guint i = 0; i < rows->len; i++)
            write_count(out, *table, &g_array_index(rows, LpHistoryRow, i));
    }
}

void
lp_write_history_csv(GString *out, const cJSON *summary)
{
    if (lp_json_get(summary, "denials") != NULL)
        write_denials(out, lp_json_get(summary, "denials"));
    else
        write_tables(out, summary);
}
