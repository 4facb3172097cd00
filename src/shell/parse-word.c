/* The grammar of words: quotes, expansions and substitutions. */
#include "shell/parser.h"

static bool parse_quote(LpParser *p, LpShellNode *parent);

/* A part of `skip` bytes of syntax and then `length` bytes of text. */
static void
add_part(LpParser *p, LpShellNode *parent, LpShellKind kind, size_t skip, size_t length)
{
    LpShellNode *part = lp_parser_open(p, parent, kind);

    part->text = g_strndup(p->source + p->at + skip, length);
    p->at += skip + length;
    lp_parser_close(p, part);
}

/* One character whatever it is, and then those up to one of `stops`. */
static void
add_literal(LpParser *p, LpShellNode *parent, const char *stops)
{
    size_t length = 1;

    while (lp_parser_peek(p, length) != '\0' && !lp_parser_among(p, length, stops))
        length++;
    add_part(p, parent, LP_SH_LITERAL, 0, length);
}

static void
add_escape(LpParser *p, LpShellNode *parent)
{
    bool continuation = lp_parser_peek(p, 1) == '\n';

    add_part(p, parent, LP_SH_ESCAPE, continuation ? 2 : 1, continuation ? 0 : 1);
}

/* The text up to `closer`, which is left for the caller. */
static char *
read_until(LpParser *p, char closer, bool escapes)
{
    size_t start = p->at;

    while (lp_parser_peek(p, 0) != '\0' && lp_parser_peek(p, 0) != closer)
        p->at += escapes && lp_parser_sees(p, "\\") && lp_parser_peek(p, 1) != '\0' ? 2 : 1;
    return g_strndup(p->source + start, p->at - start);
}

static void
parse_single_quoted(LpParser *p, LpShellNode *node)
{
    node->text = read_until(p, '\'', false);
    lp_parser_expect(p, "'");
}

static void
parse_ansi_quoted(LpParser *p, LpShellNode *node)
{
    g_autofree char *typed = read_until(p, '\'', true);

    node->text = lp_shell_decode_ansi(typed);
    lp_parser_expect(p, "'");
}

static void
parse_double_quoted(LpParser *p, LpShellNode *node)
{
    lp_parse_quoted_parts(p, node, '"');
    lp_parser_expect(p, "\"");
}

/* Here-documents that wait outside a substitution do not start at a newline within it. */
static void
parse_inner_list(LpParser *p, LpShellNode *node)
{
    g_autoptr(GPtrArray) inner = g_ptr_array_new();
    GPtrArray *outer = p->here_documents;

    p->here_documents = inner;
    lp_parse_list(p, node);
    if (inner->len > 0)
        lp_parser_unknown(p, "a here-document that outlasts its substitution");
    p->here_documents = outer;
}

static void
parse_substitution(LpParser *p, LpShellNode *node)
{
    parse_inner_list(p, node);
    lp_parser_expect(p, ")");
}

static void
parse_backquoted(LpParser *p, LpShellNode *node)
{
    size_t start = p->at;
    size_t end = p->end;
    g_autofree char *typed = read_until(p, '`', true);

    /* Bash takes off a level of backslashes first, and spans could not follow that. */
    if (strchr(typed, '\\') != NULL)
        lp_parser_unknown(p, "a backslash within backquotes");
    p->end = p->at;
    p->at = start;
    parse_inner_list(p, node);
    p->end = end;
    lp_parser_expect(p, "`");
}

static void
parse_braced_parameter(LpParser *p, LpShellNode *node)
{
    size_t start = p->at;

    if (lp_parser_among(p, 0, " \t\n|"))
        lp_parser_unknown(p, "a command within ${ }");
    while (lp_parser_peek(p, 0) != '\0' && !lp_parser_sees(p, "}"))
        if (!parse_quote(p, node))
            p->at++;
    node->text = g_strndup(p->source + start, p->at - start);
    lp_parser_expect(p, "}");
}

void
lp_parse_arithmetic(LpParser *p, LpShellNode *node)
{
    int open = 0;

    while (lp_parser_peek(p, 0) != '\0' && (open > 0 || !lp_parser_sees(p, ")"))) {
        open += lp_parser_sees(p, "(") - lp_parser_sees(p, ")");
        if (!parse_quote(p, node))
            p->at++;
    }
    if (lp_parser_sees(p, ")") && !lp_parser_sees(p, "))"))
        lp_parser_unknown(p, "(( as the start of a subshell");
    lp_parser_expect(p, "))");
    lp_parser_close(p, node);
}

static void
parse_old_arithmetic(LpParser *p, G_GNUC_UNUSED LpShellNode *node)
{
    lp_parser_unknown(p, "$[ ]");
}

static const struct {
    const char *opener;
    void (*parse_rest)(LpParser *p, LpShellNode *node);
    LpShellKind kind;
    bool within_quotes;
} enclosures[] = {
    { "$((", lp_parse_arithmetic, LP_SH_ARITHMETIC, true },
    { "$[", parse_old_arithmetic, LP_SH_ARITHMETIC, true },
    { "$(", parse_substitution, LP_SH_COMMAND_SUBSTITUTION, true },
    { "`", parse_backquoted, LP_SH_COMMAND_SUBSTITUTION, true },
    { "${", parse_braced_parameter, LP_SH_PARAMETER, true },
    { "$'", parse_ansi_quoted, LP_SH_ANSI_QUOTED, false },
    { "'", parse_single_quoted, LP_SH_SINGLE_QUOTED, false },
    { "$\"", parse_double_quoted, LP_SH_DOUBLE_QUOTED, false },
    { "\"", parse_double_quoted, LP_SH_DOUBLE_QUOTED, false },
    { "<(", parse_substitution, LP_SH_PROCESS_SUBSTITUTION, false },
    { ">(", parse_substitution, LP_SH_PROCESS_SUBSTITUTION, false },
};

static bool
parse_enclosure(LpParser *p, LpShellNode *parent, bool quoted)
{
    for (size_t i = 0; i < G_N_ELEMENTS(enclosures); i++) {
        if ((quoted && !enclosures[i].within_quotes) || !lp_parser_sees(p, enclosures[i].opener))
            continue;

        LpShellNode *node = lp_parser_open(p, parent, enclosures[i].kind);

        lp_parser_expect(p, enclosures[i].opener);
        lp_parser_descend(p);
        enclosures[i].parse_rest(p, node);
        p->depth--;
        lp_parser_close(p, node);
        return true;
    }
    return false;
}

static bool
parse_bare_parameter(LpParser *p, LpShellNode *parent)
{
    LpParser ahead = *p;

    if (!lp_parser_take(&ahead, "$"))
        return false;

    size_t name = lp_parser_name_length(&ahead);
    size_t length = lp_parser_among(&ahead, 0, "0123456789@*#?-$!") ? 1 : name;

    ahead.at += name;
    if (lp_parser_sees(&ahead, "\\\n") && !lp_parser_at_break(&ahead, 2))
        lp_parser_unknown(p, "a line continued within a parameter");
    if (length > 0)
        add_part(p, parent, LP_SH_PARAMETER, 1, length);
    return length > 0;
}

/* Any part that quotes or expands, as read outside double quotes. */
static bool
parse_quote(LpParser *p, LpShellNode *parent)
{
    if (!lp_parser_sees(p, "\\") || lp_parser_peek(p, 1) == '\0')
        return parse_enclosure(p, parent, false) || parse_bare_parameter(p, parent);
    add_escape(p, parent);
    return true;
}

void
lp_parse_quoted_parts(LpParser *p, LpShellNode *parent, char closer)
{
    const char *escaped = closer == '"' ? "$`\\\n\"" : "$`\\\n";

    while (lp_parser_peek(p, 0) != '\0' && lp_parser_peek(p, 0) != closer) {
        if (lp_parser_sees(p, "\\") && lp_parser_among(p, 1, escaped))
            add_escape(p, parent);
        else if (!parse_enclosure(p, parent, true) && !parse_bare_parameter(p, parent))
            add_literal(p, parent, closer == '"' ? "$`\\\"" : "$`\\");
    }
}

/* A tilde expands at the start of a word, and after = or : in one that reads as an assignment. */
static bool
parse_tilde(LpParser *p, LpShellNode *word, size_t value_start)
{
    bool assigned = value_start != G_MAXSIZE;
    size_t length = 1;

    if (!lp_parser_sees(p, "~") || !(p->at == word->start || p->at == value_start ||
                                     (assigned && p->source[p->at - 1] == ':')))
        return false;
    for (; !lp_parser_at_break(p, length) && !lp_parser_among(p, length, "/:"); length++)
        if (lp_parser_among(p, length, "'\"\\$`"))
            return false;
    add_part(p, word, LP_SH_TILDE, 1, length - 1);
    return true;
}

/* Where the value starts if the word that starts here is, or reads as, an assignment. */
static size_t
find_value_start(const LpParser *p, const LpShellNode *parent)
{
    size_t name = lp_parser_name_length(p);

    if (parent->kind == LP_SH_ASSIGNMENT)
        return p->at;
    name += name > 0 && lp_parser_peek(p, name) == '+';
    return name > 0 && lp_parser_peek(p, name) == '=' ? p->at + name + 1 : G_MAXSIZE;
}

/* A [ or { is special only by what follows it in the word, so they are marked from the end. */
static void
mark_patterns(LpShellNode *word)
{
    bool bracket_closes = false;
    bool brace_closes = false;
    bool brace_has_choices = false;

    for (guint i = word->children->len; i-- > 0;) {
        LpShellNode *part = word->children->pdata[i];

        if (part->kind != LP_SH_LITERAL)
            continue;
        bracket_closes |= strchr(part->text, ']') != NULL;
        brace_has_choices |= brace_closes && (strchr(part->text, ',') || strstr(part->text, ".."));
        brace_closes |= part->text[0] == '}';
        if (strchr("*?", part->text[0]) != NULL || (part->text[0] == '[' && bracket_closes))
            part->kind = LP_SH_GLOB;
        else if (part->text[0] == '{' && brace_has_choices)
            part->kind = LP_SH_BRACE;
    }
}

bool
lp_parser_at_word(const LpParser *p)
{
    return !lp_parser_at_break(p, 0) || lp_parser_sees(p, "<(") || lp_parser_sees(p, ">(");
}

LpShellNode *
lp_parse_word(LpParser *p, LpShellNode *parent)
{
    LpShellNode *word = lp_parser_open(p, parent, LP_SH_WORD);
    size_t value_start = find_value_start(p, parent);

    if (!lp_parser_at_word(p))
        lp_parser_fail(p, "expected a word");
    while (lp_parser_at_word(p)) {
        if (lp_parser_among(p, 0, "*?[{}"))
            add_part(p, word, LP_SH_LITERAL, 0, 1);
        else if (!parse_quote(p, word) && !parse_tilde(p, word, value_start))
            add_literal(p, word, " \t\n;&|()<>'\"\\$`*?[{}~");
    }
    if (parent->kind != LP_SH_TEST && lp_parser_sees(p, "(") &&
        strchr("?*+@!", p->source[p->at - 1]) != NULL)
        lp_parser_unknown(p, "an extended glob");
    if (parent->kind != LP_SH_ASSIGNMENT)
        mark_patterns(word);
    return lp_parser_close(p, word);
}
