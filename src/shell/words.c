#include "shell/words.h"

/* NULL if it cannot be known. */
static const char *
part_value(const LpShellNode *part, bool quoted, const char *home, const char *cwd)
{
    const char *value = NULL;

    switch (part->kind) {
    case LP_SH_LITERAL:
    case LP_SH_ESCAPE:
    case LP_SH_SINGLE_QUOTED:
    case LP_SH_ANSI_QUOTED:
        return part->text;
    case LP_SH_TILDE:
        return lp_equal(part->text, "") ? home : lp_equal(part->text, "+") ? cwd : NULL;
    case LP_SH_PARAMETER:
        value = lp_equal(part->text, "HOME") ? home : lp_equal(part->text, "PWD") ? cwd : NULL;
        return value != NULL && (quoted || strpbrk(value, " \t\n*?[") == NULL) ? value : NULL;
    default:
        return NULL;
    }
}

static bool
append_parts(GString *value, const LpShellNode *node, guint count, const char *home,
             const char *cwd)
{
    bool quoted = node->kind != LP_SH_WORD || node->parent->kind == LP_SH_ASSIGNMENT;

    for (guint i = 0; i < count; i++) {
        const LpShellNode *part = node->children->pdata[i];
        const char *text = part_value(part, quoted, home, cwd);

        if (text != NULL)
            g_string_append(value, text);
        else if (part->kind != LP_SH_DOUBLE_QUOTED ||
                 !append_parts(value, part, part->children->len, home, cwd))
            return false;
    }
    return true;
}

char *
lp_shell_value_of_parts(const LpShellNode *word, guint count, const char *home, const char *cwd)
{
    g_autoptr(GString) value = g_string_new(NULL);

    return append_parts(value, word, count, home, cwd) ? g_strdup(value->str) : NULL;
}

char *
lp_shell_value(const LpShellNode *word, const char *home, const char *cwd)
{
    return word == NULL ? NULL : lp_shell_value_of_parts(word, word->children->len, home, cwd);
}

char *
lp_shell_program(const LpShellNode *command)
{
    g_autofree char *path = lp_shell_value(lp_shell_child(command, LP_SH_WORD, 0), "/~", "/.");

    return path == NULL ? NULL : g_path_get_basename(path);
}

bool
lp_shell_among(const char *name, const char *names)
{
    for (const char *at = names; name != NULL && *at != '\0'; at += *at == ' ') {
        size_t length = strcspn(at, " ");

        if (*at == *name && strncmp(at, name, length) == 0 && name[length] == '\0')
            return true;
        at += length;
    }
    return false;
}

char *
lp_shell_quote(const char *text)
{
    bool safe = *text != '\0';

    for (const char *c = text; safe && *c != '\0'; c++)
        safe = g_ascii_isalnum(*c) || (guchar)*c >= 0x80 || strchr("_-+./:,=@%", *c) != NULL;
    return safe ? g_strdup(text) : g_shell_quote(text);
}

char *
lp_shell_escape_double(const char *text)
{
    GString *escaped = g_string_new(NULL);

    for (; *text != '\0'; text++) {
        if (strchr("\"$`\\", *text) != NULL)
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *text);
    }
    return g_string_free(escaped, false);
}
