/* The folder in which each command of a script runs. */
#include "shell/words.h"

#include <limits.h>

/* Where the shell is once `command` has run in `from`. */
static char *
folder_after(const LpShellNode *command, const char *home, const char *from)
{
    g_autofree char *program = lp_shell_program(command);

    if (!lp_shell_among(program, LP_SHELL_FOLDER_CHANGERS))
        return g_strdup(from);

    const LpShellNode *word = lp_shell_child(command, LP_SH_WORD, 1);
    bool goes_home = word == NULL && lp_equal(program, "cd");
    g_autofree char *to = goes_home ? g_strdup(home) : lp_shell_value(word, home, from);

    if (to == NULL || (to[0] != '/' && (from == NULL || to[0] == '-' || to[0] == '+')))
        return NULL;

    g_autofree char *folder = g_canonicalize_filename(to, from == NULL ? "/" : from);

    return strlen(folder) < PATH_MAX ? g_steal_pointer(&folder) : NULL;
}

/* Whether a cd within `node` is without effect on what follows it. */
static bool
is_apart(const LpShellNode *node)
{
    return node->kind == LP_SH_SUBSHELL || node->kind == LP_SH_FUNCTION ||
           node->kind == LP_SH_WORD ||
           (node->parent != NULL && node->parent->kind == LP_SH_PIPELINE);
}

static void
walk(const LpShellNode *node, const char *home, char **folder, GHashTable *folders)
{
    bool apart = is_apart(node);
    g_autofree char *own = apart ? g_strdup(*folder) : NULL;

    if (apart)
        folder = &own;
    LP_EACH (LpShellNode, child, node->children)
        walk(child, home, folder, folders);
    if (node->kind == LP_SH_SIMPLE) {
        g_hash_table_insert(folders, (void *)node, *folder);
        *folder = folder_after(node, home, *folder);
    }
}

GHashTable *
lp_shell_folders(const LpShellNode *root, const char *home, const char *cwd)
{
    GHashTable *folders = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *folder = g_strdup(cwd);

    walk(root, home, &folder, folders);
    return folders;
}

char *
lp_shell_folder(const LpShellNode *command, const char *home, const char *cwd)
{
    const LpShellNode *root = command;

    while (root->parent != NULL)
        root = root->parent;

    g_autoptr(GHashTable) folders = lp_shell_folders(root, home, cwd);

    return g_strdup(g_hash_table_lookup(folders, command));
}
