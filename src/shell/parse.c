#include "shell/parser.h"

static void
node_free(LpShellNode *node)
{
    LP_EACH (LpShellNode, child, node->children)
        node_free(child);
    g_ptr_array_unref(node->children);
    g_free(node->text);
    g_free(node);
}

LpScript *
lp_shell_parse(const char *source, GError **error)
{
    g_autoptr(GPtrArray) here_documents = g_ptr_array_new();
    g_autoptr(LpScript) script = g_new(LpScript, 1);

    *script = (LpScript){ .source = g_strdup(source), .commands = g_ptr_array_new() };
    LpParser p = { .source = source,
                   .end = strlen(source),
                   .here_documents = here_documents,
                   .commands = script->commands };

    if (p.end > LP_SHELL_MAX_LENGTH)
        lp_parser_fail(&p, "it is longer than %d bytes", LP_SHELL_MAX_LENGTH);
    script->root = lp_parse_list(&p, NULL);
    if (p.at < p.end)
        lp_parser_fail(&p, "unexpected text");
    lp_parse_here_documents(&p);
    if (p.error != NULL) {
        g_propagate_error(error, p.error);
        return NULL;
    }
    return g_steal_pointer(&script);
}

void
lp_script_free(LpScript *script)
{
    if (script == NULL)
        return;
    node_free(script->root);
    g_ptr_array_unref(script->commands);
    g_free(script->source);
    g_free(script);
}

char *
lp_shell_source(const LpScript *script, const LpShellNode *node)
{
    return g_strndup(script->source + node->start, node->end - node->start);
}

LpShellNode *
lp_shell_child(const LpShellNode *node, LpShellKind kind, guint index)
{
    LP_EACH (LpShellNode, child, node->children)
        if (child->kind == kind && index-- == 0)
            return child;
    return NULL;
}

GPtrArray *
lp_shell_children(const LpShellNode *node, LpShellKind kind)
{
    GPtrArray *children = g_ptr_array_new();

    LP_EACH (LpShellNode, child, node->children)
        if (child->kind == kind)
            g_ptr_array_add(children, child);
    return children;
}

bool
lp_shell_contains(const LpShellNode *node, LpShellKind kind)
{
    LP_EACH (LpShellNode, child, node->children)
        if (lp_shell_contains(child, kind))
            return true;
    return node->kind == kind;
}
