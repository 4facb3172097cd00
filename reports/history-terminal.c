#include "reports/history.h"

#include "base/text.h"
#include "reports/history-page.h"

#define LABEL_WIDTH 8
#define MAX_NAME_WIDTH 40
#define BAR_WIDTH 20
/* A call is cut short after this many lines of the screen. */
#define MAX_CALL_LINES 3

static void
heading(const LpPage *page, LpStyle style, const char *text)
{
    LpScreen *screen = page->out;

    if (screen->text->len > 0)
        lp_screen_end_line(screen);
    lp_screen_flow(screen, style, 0, "%s", text);
}

static void
paragraph(const LpPage *page, const char *text)
{
    lp_screen_flow(page->out, LP_PLAIN, 2, "%s", text);
}

static void
item(const LpPage *page, const char *label, const char *code, const char *note)
{
    LpScreen *screen = page->out;
    g_autofree char *visible = lp_text_visible(code);
    int width = lp_text_width(visible);

    lp_screen_put(screen, LP_PLAIN, "    ");
    lp_screen_cell(screen, LP_FAINT, LABEL_WIDTH, label);

    int indent = screen->column;
    lp_screen_cell(screen, LP_BOLD,
                   page->most == G_MAXINT ? width : MIN(width, MAX_CALL_LINES * screen->width),
                   code);
    if (note != NULL && screen->column + (int)strlen(note) > screen->width)
        lp_screen_end_line(screen);
    lp_screen_flow(screen, LP_FAINT, indent, "%s", note != NULL ? note : "");
}

static void
put_figures(LpScreen *screen, const LpHistoryRow *row)
{
    g_autofree char *denied = lp_history_number(row->denied);
    g_autofree char *calls = lp_history_number(row->calls);
    g_autofree char *rate = lp_history_rate(row);

    lp_screen_put(screen, LP_PLAIN, "%6s  ", denied);
    if (row->calls > 0)
        lp_screen_put(screen, LP_FAINT, "%7s  %7s  ", calls, rate);
}

static void
table(const LpPage *page, const char *title, const GArray *rows)
{
    LpScreen *screen = page->out;
    int width = (int)strlen("category") + 1;

    for (guint i = 0; i < rows->len; i++)
        width =
            CLAMP(lp_text_width(g_array_index(rows, LpHistoryRow, i).name), width, MAX_NAME_WIDTH);
    lp_screen_end_line(screen);
    lp_screen_put(screen, LP_BOLD, "By %-*s", width + 1, title);
    lp_screen_put(screen, LP_FAINT, "denied%s",
                  g_array_index(rows, LpHistoryRow, 0).calls > 0 ? "    calls     rate" : "");
    lp_screen_end_line(screen);
    for (guint i = 0; i < rows->len; i++) {
        const LpHistoryRow *row = &g_array_index(rows, LpHistoryRow, i);
        g_autofree char *bar = lp_history_bar(rows, i, BAR_WIDTH);
        long excess = g_utf8_strlen(row->name, -1) - width;
        /* Paths and the names of MCP tools differ at their ends. */
        g_autofree char *name =
            excess > 0 ? g_strconcat("…", g_utf8_offset_to_pointer(row->name, excess + 1), NULL)
                       : g_strdup(row->name);

        lp_screen_put(screen, LP_PLAIN, "  ");
        lp_screen_cell(screen, LP_PLAIN, width, name);
        put_figures(screen, row);
        lp_screen_put(screen, LP_WARNING, "%s", bar);
        lp_screen_end_line(screen);
    }
}

void
lp_show_history(LpScreen *screen, const cJSON *summary, bool all)
{
    lp_history_page(&(LpPage){ screen, all ? G_MAXINT : 10, heading, paragraph, item, table },
                    summary);
}
