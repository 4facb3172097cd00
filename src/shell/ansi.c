/* The escapes of $'...'. GLib's g_strcompress knows neither \x nor \e. */
#include "shell/parser.h"

/* Reads up to `most` digits; -1 if there is none. */
static int
read_number(const char **text, int base, int most)
{
    int value = -1;

    for (; most > 0; most--, (*text)++) {
        int digit = g_ascii_xdigit_value(**text);

        if (digit < 0 || digit >= base)
            break;
        value = MAX(value, 0) * base + digit;
    }
    return value;
}

/* The byte for the escape after a backslash, moving past it; 0 if it cannot be told. */
static char
read_escape(const char **text)
{
    static const char names[] = "abeEfnrtv\\'\"?";
    static const char values[] = "\a\b\033\033\f\n\r\t\v\\'\"?";
    const char *start = *text;
    const char *named = strchr(names, *start);
    int value = read_number(text, 8, 3);

    if (value >= 0)
        return (char)value;
    (*text)++;
    if (named != NULL)
        return values[named - names];
    if (strchr("cuU", *start) != NULL)
        return '\0';
    if (*start == 'x' && (value = read_number(text, 16, 2)) >= 0)
        return (char)value;
    *text = start;
    return '\\';
}

char *
lp_shell_decode_ansi(const char *text)
{
    g_autoptr(GString) value = g_string_new(NULL);

    while (*text != '\0') {
        char c = *text++;

        if (c == '\\' && (c = read_escape(&text)) == '\0')
            return NULL;
        g_string_append_c(value, c);
    }
    return g_strdup(value->str);
}
