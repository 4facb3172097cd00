#include "base/text.h"

char *
lp_text_visible(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text != NULL ? text : "", -1);
    GString *visible = g_string_new(NULL);

    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        GUnicodeType type = g_unichar_type(character);

        if (character == '\n' || character == '\t')
            g_string_append(visible, character == '\n' ? "\\n" : "\\t");
        else if (type == G_UNICODE_CONTROL)
            g_string_append_printf(visible, "\\x%02x", character);
        else if (type == G_UNICODE_FORMAT || type == G_UNICODE_LINE_SEPARATOR ||
                 type == G_UNICODE_PARAGRAPH_SEPARATOR || character == 0xfffe ||
                 character == 0xffff)
            g_string_append_printf(visible, "\\u%04x", character);
        else
            g_string_append_unichar(visible, character);
    }
    return g_string_free(visible, FALSE);
}

static int
columns(gunichar character)
{
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

int
lp_text_width(const char *text)
{
    int width = 0;

    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at))
        width += columns(g_utf8_get_char(at));
    return width;
}

char *
lp_text_fit(const char *text, int width)
{
    bool cut = lp_text_width(text) > width;
    const char *end = text;
    int used = cut;

    for (; *end != '\0' && used + columns(g_utf8_get_char(end)) <= width;
         end = g_utf8_next_char(end))
        used += columns(g_utf8_get_char(end));
    return g_strdup_printf("%.*s%s%*s", (int)(end - text), text, cut ? "…" : "",
                           MAX(width - used, 0), "");
}

char *
lp_text_replace(const char *text, const char *pattern, const char *replacement)
{
    static GHashTable *compiled;
    g_autofree char *valid_pattern = g_utf8_make_valid(pattern, -1);
    g_autofree char *valid_text = g_utf8_make_valid(text, -1);

    if (compiled == NULL)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, g_strdup(pattern), g_regex_new(valid_pattern, 0, 0, NULL));
    return g_regex_replace(g_hash_table_lookup(compiled, pattern), valid_text, -1, 0, replacement,
                           0, NULL);
}
