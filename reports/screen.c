#include "reports/screen.h"

#include "base/text.h"

static void
append(LpScreen *screen, LpStyle style, const char *visible)
{
    static const char *const codes[] = { "0", "1", "2", "32", "33", "1;31" };

    if (screen->colour && style != LP_PLAIN)
        g_string_append_printf(screen->text, "\033[%sm%s\033[0m", codes[style], visible);
    else
        g_string_append(screen->text, visible);
    screen->column += lp_text_width(visible);
}

static char *
format_visibly(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);

    return lp_text_visible(text);
}

void
lp_screen_put(LpScreen *screen, LpStyle style, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *visible = format_visibly(format, args);
    va_end(args);
    append(screen, style, visible);
}

void
lp_screen_cell(LpScreen *screen, LpStyle style, int width, const char *text)
{
    g_autofree char *visible = lp_text_visible(text);
    g_autofree char *fitted = lp_text_fit(visible, width);

    append(screen, style, fitted);
    append(screen, LP_PLAIN, "  ");
}

void
lp_screen_end_line(LpScreen *screen)
{
    while (screen->text->len > 0 && screen->text->str[screen->text->len - 1] == ' ')
        g_string_truncate(screen->text, screen->text->len - 1);
    g_string_append_c(screen->text, '\n');
    screen->column = 0;
}

static size_t
word_length(const char *text)
{
    const char *close = *text == '`' ? strchr(text + 1, '`') : NULL;
    const char *from = close != NULL ? close : text;

    return from - text + strcspn(from, " ");
}

void
lp_screen_flow(LpScreen *screen, LpStyle style, int indent, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *visible = format_visibly(format, args);
    va_end(args);

    for (const char *at = visible; *at != '\0'; at += strspn(at, " ")) {
        g_autofree char *word = g_strndup(at, word_length(at));

        if (screen->column > indent && screen->column + lp_text_width(word) > screen->width)
            lp_screen_end_line(screen);
        while (screen->column < indent)
            append(screen, LP_PLAIN, " ");
        append(screen, style, word);
        append(screen, LP_PLAIN, " ");
        at += strlen(word);
    }
    lp_screen_end_line(screen);
}

LpStyle
lp_verdict_style(const char *verdict)
{
    return lp_equal(verdict, "blocked")  ? LP_GOOD
           : lp_equal(verdict, "passes") ? LP_BAD
                                         : LP_WARNING;
}
