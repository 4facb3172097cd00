/* How a text stays text in each markup. Each is first made one line of visible characters. */
#include "reports/template.h"

#include "base/text.h"

static void
xml_text(GString *out, const char *text)
{
    g_autofree char *visible = lp_text_visible(text);
    g_autofree char *escaped = g_markup_escape_text(visible, -1);

    g_string_append(out, escaped);
}

static void
xml_code(GString *out, const char *text)
{
    g_string_append(out, "<code>");
    xml_text(out, text);
    g_string_append(out, "</code>");
}

/* No template puts users' text at the start of a line, where more characters have a meaning. */
static void
markdown_text(GString *out, const char *text)
{
    g_autofree char *visible = lp_text_visible(text);

    for (const char *at = visible; *at != '\0'; at++) {
        /* The last two would make a link of a bare address. */
        if (strchr("\\`*_[]<>|&~#$@", *at) != NULL || g_str_has_prefix(at, "://") ||
            (*at == '.' && at - visible >= 3 && g_str_has_prefix(at - 3, "www")))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

/* Not for a table's cell, in which renderers disagree about a backslash before a bar. */
static void
markdown_code(GString *out, const char *text)
{
    g_autofree char *visible = lp_text_visible(text);
    size_t longest = 0;

    for (size_t i = 0, run = 0; visible[i] != '\0'; i++) {
        run = visible[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }

    g_autofree char *fence = g_strnfill(longest + 1, '`');
    const char *gap = longest > 0 || *visible == '\0' || *visible == ' ' ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence, gap, visible, gap, fence);
}

const LpMarkup lp_xml = { xml_text, xml_code };
const LpMarkup lp_markdown = { markdown_text, markdown_code };
