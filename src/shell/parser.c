#include "shell/parser.h"

bool
lp_parser_sees(const LpParser *p, const char *text)
{
    for (size_t i = 0; text[i] != '\0'; i++)
        if (lp_parser_peek(p, i) != text[i])
            return false;
    return true;
}

bool
lp_parser_take(LpParser *p, const char *text)
{
    if (!lp_parser_sees(p, text))
        return false;
    p->at += strlen(text);
    return true;
}

void
lp_parser_expect(LpParser *p, const char *text)
{
    if (!lp_parser_take(p, text))
        lp_parser_fail(p, "expected %s", text);
}

size_t
lp_parser_name_length(const LpParser *p)
{
    size_t length = 0;

    while (g_ascii_isalnum(lp_parser_peek(p, length)) || lp_parser_peek(p, length) == '_')
        length++;
    return g_ascii_isdigit(lp_parser_peek(p, 0)) ? 0 : length;
}

void
lp_parser_fail(LpParser *p, const char *format, ...)
{
    va_list arguments;

    if (p->error != NULL)
        return;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    lp_fail(&p->error, LP_ERROR_INPUT, "cannot parse the command at byte %zu: %s", p->at, cause);
}

void
lp_parser_unknown(LpParser *p, const char *syntax)
{
    lp_parser_fail(p, "%s is shell syntax that layerproof does not know", syntax);
}

void
lp_parser_descend(LpParser *p)
{
    if (++p->depth > LP_SHELL_MAX_NESTING)
        lp_parser_fail(p, "it is nested more than %d deep", LP_SHELL_MAX_NESTING);
}

LpShellNode *
lp_parser_open(LpParser *p, LpShellNode *parent, LpShellKind kind)
{
    LpShellNode *node = g_new(LpShellNode, 1);

    *node = (LpShellNode){
        .kind = kind, .start = p->at, .end = p->at, .parent = parent, .children = g_ptr_array_new()
    };
    if (parent != NULL)
        g_ptr_array_add(parent->children, node);
    return node;
}

LpShellNode *
lp_parser_close(LpParser *p, LpShellNode *node)
{
    node->end = p->at;
    return node;
}

void
lp_parser_skip_blanks(LpParser *p)
{
    while (lp_parser_take(p, " ") || lp_parser_take(p, "\t") || lp_parser_take(p, "\\\n"))
        continue;
    if (lp_parser_sees(p, "#"))
        while (lp_parser_peek(p, 0) != '\0' && !lp_parser_sees(p, "\n"))
            p->at++;
}
