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

/* The compiler turns these into whatever vector instructions the processor has. */
typedef char Bytes __attribute__((vector_size(16), aligned(1), may_alias));
typedef guint64 Halves __attribute__((vector_size(16)));

/* The next quote that may close a string, or `end`. Source code is full of quotes that follow a
 * lone backslash, and stopping at each would double the time. Two bytes must precede `at`. */
static inline const char *
next_quote(const char *at, const char *end)
{
    for (; end - at >= (gssize)sizeof(Bytes); at += sizeof(Bytes)) {
        Halves found = (Halves)((*(const Bytes *)at == '"') & ((*(const Bytes *)(at - 1) != '\\') |
                                                               (*(const Bytes *)(at - 2) == '\\')));

        if ((found[0] | found[1]) != 0)
            return at + (found[0] != 0 ? __builtin_ctzll(GUINT64_FROM_LE(found[0])) / 8
                                       : __builtin_ctzll(GUINT64_FROM_LE(found[1])) / 8 + 8);
    }
    while (at != end && *at != '"')
        at++;
    return at;
}

/* Just past the string that opens at `at`, or NULL if it does not close. */
static inline const char *
past_string(const char *at, const char *end)
{
    if (++at == end)
        return NULL;
    if (*at == '"')
        return at + 1;
    while ((at = next_quote(at + 1, end)) != end) {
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

    const char *past = peek(scan) == '"' ? past_string(scan->at, scan->end) : NULL;
    if (past == NULL)
        return fail(scan);
    *key = (LpSlice){ scan->at + 1, past - scan->at - 2 };
    scan->at = past;
    return take(scan, ':') || fail(scan);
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
