/* The expression within [[ ]]. Only its words are kept, since they may hold commands. */
#include "shell/parser.h"
#include "shell/words.h"

#define UNARY "abcdefghknoprstuvwxzGLNORS"
#define BINARY "= == != -eq -ne -lt -le -gt -ge -nt -ot -ef"

static void
parse_operand(LpParser *p, LpShellNode *node)
{
    lp_parser_skip_blanks(p);
    if (lp_parser_sees_keyword(p, "]]"))
        lp_parser_fail(p, "expected an operand");
    lp_parse_word(p, node);
    /* Bash would read a number here as a descriptor. */
    if (lp_parser_among(p, 0, "<>"))
        lp_parser_unknown(p, "< or > with no space before it in [[ ]]");
}

/* After =~, bars and parentheses are part of the operand, and so is all that is within the latter.
 */
static void
parse_regex(LpParser *p, LpShellNode *node)
{
    int open = 0;

    lp_parser_skip_blanks(p);
    if (!lp_parser_among(p, 0, "(|"))
        parse_operand(p, node);
    for (;;) {
        if (lp_parser_among(p, 0, open > 0 ? " \t\n;&|()<>" : "(|")) {
            open += lp_parser_sees(p, "(") - lp_parser_sees(p, ")");
            p->at++;
        } else if (lp_parser_at_word(p)) {
            lp_parse_word(p, node);
        } else {
            return;
        }
    }
}

static void
parse_comparison(LpParser *p, LpShellNode *node)
{
    size_t length = 0;

    parse_operand(p, node);
    lp_parser_skip_blanks(p);
    while (!lp_parser_at_break(p, length))
        length++;

    g_autofree char *sign = g_strndup(p->source + p->at, length);

    if (lp_equal(sign, "=~")) {
        p->at += length;
        parse_regex(p, node);
    } else if (lp_shell_among(sign, BINARY) ||
               (lp_parser_among(p, 0, "<>") && !lp_parser_at_word(p))) {
        p->at += MAX(length, 1);
        parse_operand(p, node);
    } else if (lp_parser_sees(p, "\n")) {
        lp_parser_fail(p, "expected an operator");
    }
}

static void parse_terms(LpParser *p, LpShellNode *node);

static void
parse_term(LpParser *p, LpShellNode *node)
{
    for (lp_parser_skip_lines(p); lp_parser_sees_keyword(p, "!"); lp_parser_skip_lines(p))
        p->at++;
    if (lp_parser_take(p, "(")) {
        lp_parser_descend(p);
        parse_terms(p, node);
        p->depth--;
        lp_parser_expect(p, ")");
    } else if (lp_parser_sees(p, "-") && lp_parser_among(p, 1, UNARY) && lp_parser_at_break(p, 2)) {
        p->at += 2;
        parse_operand(p, node);
    } else {
        parse_comparison(p, node);
    }
    lp_parser_skip_lines(p);
}

static void
parse_terms(LpParser *p, LpShellNode *node)
{
    do
        parse_term(p, node);
    while (lp_parser_take(p, "&&") || lp_parser_take(p, "||"));
}

void
lp_parse_test(LpParser *p, LpShellNode *node)
{
    parse_terms(p, node);
    if (!lp_parser_sees_keyword(p, "]]"))
        lp_parser_fail(p, "expected ]]");
    lp_parser_take(p, "]]");
}
