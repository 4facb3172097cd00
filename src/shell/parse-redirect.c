/* Redirections and the bodies of here-documents. */
#include "shell/parser.h"

/* Longer ones first. */
static const char *const operators[] = { "&>>", "<<<", "<<-", "&>", "<<", ">>",
                                         "<&",  ">&",  "<>",  ">|", "<",  ">" };

/* The length of the 2 in `2>x`, or of the {fd} in `{fd}>x`. */
static size_t
descriptor_length(const LpParser *p)
{
    LpParser ahead = *p;

    if (lp_parser_take(&ahead, "{")) {
        size_t name = lp_parser_name_length(&ahead);

        ahead.at += name;
        if (name == 0 || !lp_parser_take(&ahead, "}"))
            return 0;
    } else {
        while (g_ascii_isdigit(lp_parser_peek(&ahead, 0)))
            ahead.at++;
    }
    return lp_parser_among(&ahead, 0, "<>") ? ahead.at - p->at : 0;
}

bool
lp_parse_redirect(LpParser *p, LpShellNode *parent)
{
    LpParser ahead = *p;

    ahead.at += descriptor_length(p);
    for (size_t i = 0; i < G_N_ELEMENTS(operators) && !lp_parser_at_word(&ahead); i++) {
        if (!lp_parser_take(&ahead, operators[i]))
            continue;

        LpShellNode *node = lp_parser_open(p, parent, LP_SH_REDIRECT);

        node->text = g_strdup(operators[i]);
        p->at = ahead.at;
        lp_parser_skip_blanks(p);
        /* In `>2>x`, the 2 belongs to the second redirection. */
        if (descriptor_length(p) > 0 && !g_str_has_suffix(node->text, "&"))
            lp_parser_fail(p, "expected a word");
        lp_parse_word(p, node);
        lp_parser_close(p, node);
        if (lp_equal(node->text, "<<") || lp_equal(node->text, "<<-"))
            g_ptr_array_add(p->here_documents, node);
        return true;
    }
    return false;
}

/* Moves past the line that ends a body, and returns where that line starts. Like bash, it accepts
 * the end of the source instead. */
static size_t
skip_body(LpParser *p, const char *delimiter, bool strip_tabs, bool quoted)
{
    while (lp_parser_peek(p, 0) != '\0') {
        size_t line = p->at;

        while (strip_tabs && lp_parser_take(p, "\t"))
            continue;
        if (lp_parser_take(p, delimiter) && (lp_parser_take(p, "\n") || p->at == p->end))
            return line;
        while (lp_parser_peek(p, 0) != '\0' && !lp_parser_take(p, "\n"))
            p->at += !quoted && lp_parser_sees(p, "\\") && p->at + 1 < p->end ? 2 : 1;
    }
    return p->at;
}

static void
parse_body(LpParser *p, LpShellNode *redirect)
{
    const LpShellNode *word = redirect->children->pdata[0];
    g_autofree char *typed = g_strndup(p->source + word->start, word->end - word->start);
    g_autofree char *delimiter = g_shell_unquote(typed, NULL);
    LpShellNode *body = lp_parser_open(p, redirect, LP_SH_HERE_DOCUMENT);
    bool quoted = !lp_equal(typed, delimiter);

    if (delimiter == NULL || strpbrk(typed, "$`\n") != NULL) {
        lp_parser_unknown(p, "an expansion in a here-document's delimiter");
        return;
    }
    body->end = skip_body(p, delimiter, lp_equal(redirect->text, "<<-"), quoted);

    size_t resume = p->at;
    size_t end = p->end;

    p->at = body->start;
    p->end = body->end;
    if (quoted) {
        LpShellNode *literal = lp_parser_open(p, body, LP_SH_LITERAL);

        literal->text = g_strndup(p->source + body->start, body->end - body->start);
        literal->end = body->end;
    } else {
        lp_parse_quoted_parts(p, body, '\0');
    }
    p->at = resume;
    p->end = end;
}

void
lp_parse_here_documents(LpParser *p)
{
    /* A body may hold commands with here-documents of their own. */
    gsize count = 0;
    g_autofree LpShellNode **waiting = (LpShellNode **)g_ptr_array_steal(p->here_documents, &count);

    for (gsize i = 0; i < count; i++)
        parse_body(p, waiting[i]);
}
