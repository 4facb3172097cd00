#include "reports/history.h"

#include "reports/history-page.h"
#include "reports/template.h"

#define BAR_WIDTH 10

static GString *
start_block(const LpPage *page)
{
    GString *out = page->out;

    return g_str_has_suffix(out->str, "\n\n") ? out : g_string_append_c(out, '\n');
}

static void
heading(const LpPage *page, LpStyle style, const char *text)
{
    (void)style;
    lp_markdown.text(g_string_append(start_block(page), "## "), text);
    g_string_append(page->out, "\n\n");
}

static void
paragraph(const LpPage *page, const char *text)
{
    lp_markdown.text(start_block(page), text);
    g_string_append(page->out, "\n\n");
}

static void
item(const LpPage *page, const char *label, const char *code, const char *note)
{
    GString *out = page->out;

    g_string_append_printf(out, "- %s ", label);
    lp_markdown.code(out, code);
    if (note != NULL && *note != '\0') {
        lp_markdown.text(g_string_append(out, " ("), note);
        g_string_append_c(out, ')');
    }
    g_string_append_c(out, '\n');
}

static void
table(const LpPage *page, const char *title, const GArray *rows)
{
    GString *out = start_block(page);
    bool rated = g_array_index(rows, LpHistoryRow, 0).calls > 0;

    g_string_append_printf(out, "| By %s | Denied |%s |\n| --- | ---: |%s --- |\n", title,
                           rated ? " Calls | Rate |" : "", rated ? " ---: | ---: |" : "");
    for (guint i = 0; i < rows->len; i++) {
        const LpHistoryRow *row = &g_array_index(rows, LpHistoryRow, i);
        g_autofree char *bar = lp_history_bar(rows, i, BAR_WIDTH);
        g_autofree char *rate = lp_history_rate(row);

        lp_markdown.text(g_string_append(out, "| "), row->name);
        g_string_append_printf(out, " | %d |", row->denied);
        if (rated)
            g_string_append_printf(out, " %d | %s |", row->calls, rate);
        g_string_append_printf(out, " %s |\n", bar);
    }
}

void
lp_write_history_markdown(GString *out, const cJSON *summary)
{
    g_string_append(out, "# What was stopped in past conversations\n");
    lp_history_page(&(LpPage){ out, G_MAXINT, heading, paragraph, item, table }, summary);
}
