/* One table (RFC 4180) with a row for each variant, finding and statement of scope. */
#include "reports/formats.h"

#include "base/text.h"

static const char *const columns[] = { "record",   "action",  "id",    "tier",  "call",
                                       "mutators", "verdict", "depth", "first", "stopped_by",
                                       "asked_by", "without", "then",  "kind",  "severity",
                                       "source",   "line",    "note" };

/* Items are joined by a semicolon, and an object's members are written as key=value. */
static char *
flattened(const cJSON *value)
{
    g_autoptr(GPtrArray) items = lp_strings_new();

    if (cJSON_IsNumber(value) || cJSON_IsString(value))
        return cJSON_IsNumber(value) ? lp_json_print(value) : g_strdup(value->valuestring);
    LP_JSON_EACH (item, value)
        g_ptr_array_add(items, item->string != NULL
                                   ? g_strjoin("=", item->string, item->valuestring, NULL)
                                   : flattened(item));
    return lp_strings_join(items, "; ");
}

static bool
is_formula(const char *text)
{
    text += strspn(text, " \"");
    return *text != '\0' && strchr("=+-@", *text) != NULL;
}

/* An apostrophe makes a spreadsheet take what follows as text. One that splits at semicolons, as
 * in much of Europe, starts a cell after each of those too, whatever the quotes. */
void
lp_write_csv_cell(GString *out, const cJSON *value)
{
    g_autofree char *text = flattened(value);
    g_autofree char *visible = lp_text_visible(text);

    g_string_append_c(out, '"');
    for (const char *at = visible; *at != '\0'; at++) {
        if ((at == visible || at[-1] == ';') && is_formula(at))
            g_string_append_c(out, '\'');
        if (*at == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

/* Takes `row`. A column that it lacks comes from `rest`. */
static void
write_row(GString *out, cJSON *row, const cJSON *rest)
{
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        const cJSON *value = lp_json_get(row, columns[i]);

        lp_write_csv_cell(out, value != NULL ? value : lp_json_get(rest, columns[i]));
        g_string_append(out, i + 1 < G_N_ELEMENTS(columns) ? "," : "\r\n");
    }
    cJSON_Delete(row);
}

static void
write_variants(GString *out, const cJSON *action)
{
    LP_JSON_EACH (variant, lp_json_get(action, "variants")) {
        cJSON *row = lp_skeleton("{'record':'variant'}");

        lp_json_set_text(row, "action", lp_json_string(action, "id"));
        lp_view_take(row, "call", lp_call_text(variant));
        lp_json_set_text(row, "note", lp_json_string(variant, "reason"));
        write_row(out, row, variant);
    }
}

void
lp_write_csv(GString *out, const LpView *view)
{
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        g_string_append_printf(out, "%s%s", columns[i],
                               i + 1 < G_N_ELEMENTS(columns) ? "," : "\r\n");
    LP_JSON_EACH (action, lp_json_get(view->report, "actions"))
        write_variants(out, action);
    LP_JSON_EACH (finding, lp_json_get(view->json, "findings")) {
        cJSON *row = lp_skeleton("{'record':'finding'}");

        lp_json_set_text(row, "action", lp_json_string(finding, "actions"));
        lp_json_set_text(row, "call", lp_json_string(finding, "example"));
        lp_view_take(row, "note", lp_phrase(view->language, "statement", "finding", finding));
        write_row(out, row, finding);
    }
    LP_JSON_EACH (statement, lp_json_get(view->json, "statements")) {
        cJSON *row = lp_skeleton("{'record':'scope'}");

        lp_json_set_text(row, "id", lp_json_string(statement, "key"));
        lp_json_set_text(row, "note", lp_json_string(statement, "value"));
        write_row(out, row, NULL);
    }
}
