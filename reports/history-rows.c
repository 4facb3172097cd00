/* The rows and cells that every writer of a history needs. */
#include "reports/history-page.h"

#include "base/call.h"

const char *const lp_history_tables[] = { "layer", "category", "tool", "project", "day", NULL };

GArray *
lp_history_rows(const cJSON *summary, const char *table)
{
    g_autofree char *calls_key = g_strconcat("calls_by_", table, NULL);
    const cJSON *calls = lp_json_get(summary, calls_key);
    const cJSON *denied = lp_json_first(lp_json_get(summary, calls_key + strlen("calls_")));
    GArray *rows = g_array_new(false, false, sizeof(LpHistoryRow));

    /* The denials are in the order of the calls, less the names that have none. */
    for (const cJSON *name = calls != NULL ? calls->child : denied; name; name = name->next) {
        LpHistoryRow row = { name->string, 0, calls != NULL ? name->valueint : 0 };

        if (denied != NULL && lp_equal(denied->string, name->string)) {
            row.denied = denied->valueint;
            denied = denied->next;
        }
        g_array_append_val(rows, row);
    }
    return rows;
}

char *
lp_history_bar(const GArray *rows, guint index, int width)
{
    static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
    gint64 denied = g_array_index(rows, LpHistoryRow, index).denied;
    GString *bar = g_string_new(NULL);
    int most = 1;

    for (guint i = 0; i < rows->len; i++)
        most = MAX(most, g_array_index(rows, LpHistoryRow, i).denied);

    gint64 length = (denied * width * 8 + most - 1) / most;
    for (; length >= 8; length -= 8)
        g_string_append(bar, "█");
    return g_string_free(g_string_append(bar, eighths[MAX(length, 0)]), FALSE);
}

char *
lp_history_rate(const LpHistoryRow *row)
{
    return g_strdup_printf("%.2f%%", 100.0 * row->denied / MAX(row->calls, 1));
}

char *
lp_history_number(int number)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%d", number);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *
lp_history_call(const cJSON *entry)
{
    g_autoptr(LpCall) call = lp_call_from_json(entry);

    return call != NULL ? lp_call_describe(call) : g_strdup("");
}
