#include "history/scan.h"

#include "base/json.h"

static bool
fail(LpScan *scan)
{
    scan->at = scan->end;
    scan->failed = true;
    return false;
}

/* The next byte that is not white space; NUL at the end. */
static inline char
peek(LpScan *scan)
{
    for (; scan->at != scan->end; scan->at++)
        if (*scan->at != ' ' && *scan->at != '\t' && *scan->at != '\r')
            return *scan->at;
    return '\0';
}

/* Just past the string that opens at `at`, or NULL if it does not close. */
static inline const char *
past_string(const char *at, const char *end)
{
    while ((at = memchr(at + 1, '"', end - at - 1)) != NULL) {
        const char *before = at - 1;

        while (*before == '\\')
            before--;
        if ((at - before) % 2 == 1)
            return at + 1;
    }
    return NULL;
}

static const char *
past_brackets(const char *at, const char *end)
{
    for (size_t depth = 0; at != NULL && at != end;) {
        char c = *at;

        at = c == '"' ? past_string(at, end) : at + 1;
        if (c == '{' || c == '[')
            depth++;
        else if ((c == '}' || c == ']') && --depth == 0)
            return at;
    }
    return NULL;
}

static const char *
past_scalar(const char *start, const char *end)
{
    const char *at = start;

    while (at != end && (g_ascii_isalnum(*at) || *at == '.' || *at == '-' || *at == '+'))
        at++;
    return at != start ? at : NULL;
}

LpSlice
lp_scan_value(LpScan *scan)
{
    char c = peek(scan);
    const char *start = scan->at;
    const char *past = c == '"'               ? past_string(start, scan->end)
                       : c == '{' || c == '[' ? past_brackets(start, scan->end)
                                              : past_scalar(start, scan->end);

    if (past == NULL) {
        fail(scan);
        return (LpSlice){ 0 };
    }
    scan->at = past;
    return (LpSlice){ start, past - start };
}

LpSlice
lp_scan_string(LpScan *scan)
{
    LpSlice value = lp_scan_value(scan);

    return lp_slice_starts(value, "\"") ? (LpSlice){ value.at + 1, value.length - 2 }
                                        : (LpSlice){ 0 };
}

static inline bool
take(LpScan *scan, char c)
{
    if (peek(scan) != c)
        return false;
    scan->at++;
    return true;
}

bool
lp_scan_enter(LpScan *scan, char bracket)
{
    if (take(scan, bracket))
        return true;
    lp_scan_value(scan);
    return false;
}

static inline bool
goes_on(LpScan *scan, char closing)
{
    if (take(scan, closing))
        return false;
    take(scan, ',');
    return scan->at != scan->end || fail(scan);
}

bool
lp_scan_member(LpScan *scan, LpSlice *key)
{
    if (!goes_on(scan, '}'))
        return false;
    *key = lp_scan_string(scan);
    return (key->at != NULL && take(scan, ':')) || fail(scan);
}

bool
lp_scan_element(LpScan *scan)
{
    return goes_on(scan, ']');
}

bool
lp_scan_finished(LpScan *scan)
{
    peek(scan);
    return !scan->failed && scan->at == scan->end;
}

char *
lp_slice_decode(LpSlice string)
{
    if (string.at == NULL)
        return NULL;

    g_autofree char *quoted = g_strdup_printf("\"%.*s\"", (int)string.length, string.at);
    g_autoptr(cJSON) json = cJSON_Parse(quoted);

    return cJSON_IsString(json) ? g_utf8_make_valid(json->valuestring, -1) : NULL;
}
