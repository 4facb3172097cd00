/* cJSON's own parser will not do: it accepts text that the client rejects, keeps no positions, and
 * gives up at the first fault. */
#include "base/document-parser.h"

typedef struct {
    LpDocument *document;
    const char *at;
    const char *end; /* Points at a NUL. */
    int line;
    int depth;
    const char *excess;
    guint faults;
} Parser;

static const struct {
    const char *open, *close, *fault;
} quotes[] = {
    { "\"", "\"", NULL },
    { "'", "'", "single quotes in place of double quotes" },
    { "\u201c", "\u201d", "curly quotes in place of straight quotes" },
};

static const struct {
    const char *open, *close, *fault;
    const char *mend; /* NULL where leaving it out is a guess. */
} ignorable[] = {
    { "//", "\n", "a comment", "" },
    { "/*", "*/", "a comment", "" },
    { "#", "\n", "a comment", "" },
    { "```", "\n", "a Markdown code fence", "" },
    { "<<<<<<<", "\n", "a merge conflict marker", NULL },
    { "=======", "\n", "a merge conflict marker", NULL },
    { ">>>>>>>", "\n", "a merge conflict marker", NULL },
    { "\u00a0", "", "a no-break space", " " },
    { "\u200b", "", "a zero-width space", "" },
    { "\ufeff", "", "a stray byte-order mark", "" },
};

static cJSON *parse_value(Parser *p);

static void
fault_at(Parser *p, int line, const char *cause)
{
    p->faults += cause != NULL;
    if (p->document->syntax_error == NULL && cause != NULL) {
        p->document->syntax_error = g_strdup(cause);
        p->document->syntax_line = line;
    }
}

static void
fault(Parser *p, const char *cause)
{
    fault_at(p, p->line, cause);
}

/* Past this many, the file stays broken after its mends, and they take little memory. */
#define MAX_MENDS 10000

static void
mend(Parser *p, const char *start, const char *end, const char *text)
{
    const char *base = p->document->text->str;

    if (text != NULL && p->document->mends->len < MAX_MENDS)
        g_array_append_vals(p->document->mends,
                            &(LpSplice){ start - base, end - base, g_strdup(text) }, 1);
}

/* Writes what was just read as a proper string. A control character may be a slip for a backslash
 * and a letter, as in a pattern's \b. */
static void
mend_string(Parser *p, const char *start, const char *string)
{
    g_autofree char *text =
        lp_json_print(&(cJSON){ .type = cJSON_String, .valuestring = (char *)string });

    if (strpbrk(string, "\b\f\n\r") == NULL && strstr(string, LP_DOCUMENT_NUL) == NULL)
        mend(p, start, p->at, text);
}

static void
advance(Parser *p)
{
    if (p->at[0] == '\n' || (p->at[0] == '\r' && p->at[1] != '\n'))
        p->line++;
    p->at++;
}

static bool
take(Parser *p, const char *text)
{
    size_t length = strlen(text);

    if (strncmp(p->at, text, length) != 0)
        return false;
    while (length-- > 0)
        advance(p);
    return true;
}

static bool
at_one_of(const Parser *p, const char *characters)
{
    return *p->at != '\0' && strchr(characters, *p->at) != NULL;
}

static bool
skip_ignorable(Parser *p)
{
    const char *start = p->at;

    for (size_t i = 0; i < G_N_ELEMENTS(ignorable); i++) {
        if (!take(p, ignorable[i].open))
            continue;
        fault(p, ignorable[i].fault);
        while (p->at < p->end && !take(p, ignorable[i].close))
            advance(p);
        mend(p, start, p->at, ignorable[i].mend);
        return true;
    }
    return false;
}

static void
skip_space(Parser *p)
{
    do {
        while (at_one_of(p, " \t\r\n"))
            advance(p);
    } while (skip_ignorable(p));
}

/* The code unit of a \uXXXX at `text`, or -1. */
static int
escaped_unit(const char *text)
{
    int unit = 0;

    if (text[0] != '\\' || text[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(text[i]);
    }
    return unit;
}

static void
parse_unicode_escape(Parser *p, GString *string)
{
    int unit = escaped_unit(p->at);
    int next = escaped_unit(p->at += 6);

    if (unit >> 10 == 0x36 && next >> 10 == 0x37) {
        g_string_append_unichar(string, 0x10000 + ((unit & 0x3ff) << 10) + (next & 0x3ff));
        p->at += 6;
    } else if (unit == 0) {
        g_string_append(string, LP_DOCUMENT_NUL);
    } else {
        g_string_append_unichar(string, g_unichar_validate(unit) ? unit : 0xfffd);
    }
}

static void
parse_escape(Parser *p, GString *string)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";

    if (escaped_unit(p->at) >= 0) {
        parse_unicode_escape(p, string);
        return;
    }
    p->at++;
    if (at_one_of(p, letters)) {
        g_string_append_c(string, meanings[strchr(letters, *p->at++) - letters]);
    } else {
        fault(p, "a backslash that is not doubled");
        g_string_append_c(string, '\\');
    }
}

static char *
parse_string_body(Parser *p, const char *close, bool *closed)
{
    g_autoptr(GString) string = g_string_new(NULL);

    while (!(*closed = take(p, close))) {
        if (p->at == p->end || at_one_of(p, "\r\n")) {
            fault(p, "a string that is not closed on its line");
            break;
        }
        if ((guchar)*p->at < ' ')
            fault(p, "a tab or control character inside a string");
        if (*p->at == '\\')
            parse_escape(p, string);
        else
            g_string_append_c(string, *p->at++);
    }
    return g_utf8_make_valid(string->str, string->len);
}

/* NULL if no string starts here. */
static char *
parse_string(Parser *p)
{
    const char *start = p->at;
    guint faults = p->faults;
    bool closed = false;

    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        if (take(p, quotes[i].open)) {
            fault(p, quotes[i].fault);

            char *string = parse_string_body(p, quotes[i].close, &closed);
            if (closed && p->faults > faults)
                mend_string(p, start, string);
            return string;
        }
    }
    return NULL;
}

static char *
parse_word(Parser *p)
{
    const char *start = p->at;

    while (p->at < p->end && !at_one_of(p, " \t\r\n,:[]{}\"/"))
        p->at++;
    return g_utf8_make_valid(start, p->at - start);
}

static bool
skip_digits(const char **text)
{
    size_t count = strspn(*text, "0123456789");

    *text += count;
    return count > 0;
}

static bool
is_number(const char *word)
{
    word += *word == '-';
    if (*word == '0')
        word++;
    else if (!skip_digits(&word))
        return false;
    if (*word == '.') {
        word++;
        if (!skip_digits(&word))
            return false;
    }
    if (*word == 'e' || *word == 'E') {
        word += word[1] == '+' || word[1] == '-' ? 2 : 1;
        if (!skip_digits(&word))
            return false;
    }
    return *word == '\0';
}

static cJSON *
parse_scalar(Parser *p)
{
    g_autofree char *string = parse_string(p);

    if (string != NULL)
        return cJSON_CreateString(string);

    g_autofree char *word = parse_word(p);
    if (lp_equal(word, "true") || lp_equal(word, "false"))
        return cJSON_CreateBool(*word == 't');
    if (is_number(word))
        return cJSON_CreateNumber(g_ascii_strtod(word, NULL));
    if (*word == '\0')
        fault(p, "a missing value");
    else if (!lp_equal(word, "null"))
        fault(p, g_ascii_isdigit(*word) ? "a malformed number" : "a value without quotes");
    return cJSON_CreateNull();
}

/* `members` finds an earlier one with the same key, which cJSON would do in linear time. */
static void
parse_member(Parser *p, cJSON *object, GHashTable *members)
{
    int line = p->line;
    size_t start = p->at - p->document->text->str;
    char *key = parse_string(p);

    if (key == NULL) {
        key = parse_word(p);
        fault(p, *key != '\0' ? "a key without quotes" : "a missing key");
        if (*key != '\0')
            mend_string(p, p->document->text->str + start, key);
    }
    skip_space(p);
    if (!take(p, ":"))
        fault_at(p, line, "a missing colon");

    cJSON *value = parse_value(p);
    cJSON *earlier = g_hash_table_lookup(members, key);
    LpSpan *span = g_hash_table_lookup(p->document->spans, value);

    span->line = line;
    span->start = start;
    value->string = key;
    g_hash_table_replace(members, key, value);
    if (earlier != NULL && p->document->repeat_line == 0)
        p->document->repeat_line = line;
    if (earlier != NULL)
        cJSON_ReplaceItemViaPointer(object, earlier, value);
    else
        cJSON_AddItemToArray(object, value);
}

/* Moves past what follows an item, up to the next one or the closing bracket. */
static void
parse_separator(Parser *p)
{
    int line = p->line;
    const char *item_end = p->at;

    skip_space(p);
    if (*p->at != ',') {
        if (p->at < p->end && !at_one_of(p, "]}")) {
            fault_at(p, line, "a missing comma, or a quote that is not escaped");
            mend(p, item_end, item_end, p->line > line ? "," : NULL);
        }
        return;
    }
    line = p->line;

    const char *comma = p->at++;
    skip_space(p);
    if (at_one_of(p, "]}")) {
        fault_at(p, line, "a trailing comma");
        mend(p, comma, comma + 1, "");
    }
}

static cJSON *
parse_items(Parser *p, cJSON *parent, const char *close)
{
    g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);
    int line = p->line;

    if (++p->depth > LP_DOCUMENT_MAX_DEPTH) {
        p->excess = "nested deeper than the limit of " G_STRINGIFY(LP_DOCUMENT_MAX_DEPTH) " levels";
        p->at = p->end;
    }
    for (skip_space(p); p->at < p->end && !at_one_of(p, "]}"); parse_separator(p)) {
        const char *start = p->at;

        if (cJSON_IsObject(parent))
            parse_member(p, parent, members);
        else
            cJSON_AddItemToArray(parent, parse_value(p));
        if (p->at == start && *p->at != ',')
            advance(p);
    }
    if (!take(p, close))
        fault_at(p, line, *close == '}' ? "a { that is not closed" : "a [ that is not closed");
    p->depth--;
    return parent;
}

static cJSON *
parse_value(Parser *p)
{
    LpSpan *span = g_new(LpSpan, 1);

    skip_space(p);
    span->line = p->line;
    span->start = span->value = p->at - p->document->text->str;

    cJSON *value = take(p, "{")   ? parse_items(p, cJSON_CreateObject(), "}")
                   : take(p, "[") ? parse_items(p, cJSON_CreateArray(), "]")
                                  : parse_scalar(p);
    span->end = p->at - p->document->text->str;
    g_hash_table_insert(p->document->spans, value, span);
    if (g_hash_table_size(p->document->spans) > LP_DOCUMENT_MAX_VALUES) {
        p->excess = "more values than the limit of " G_STRINGIFY(LP_DOCUMENT_MAX_VALUES);
        p->at = p->end;
    }
    return value;
}

const char *
lp_document_parse_text(LpDocument *document)
{
    const GString *text = document->text;
    Parser p = { .document = document, .at = text->str, .end = text->str + text->len, .line = 1 };

    if (memchr(text->str, '\0', text->len) != NULL)
        fault(&p, "NUL bytes, as in UTF-16 without a byte-order mark");
    take(&p, "\ufeff");
    skip_space(&p);
    document->json = p.at < p.end ? parse_value(&p) : cJSON_CreateObject();
    skip_space(&p);
    if (p.at < p.end)
        fault(&p, "text after the closing bracket");
    return p.excess;
}
