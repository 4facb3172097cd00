/* Which words name files. */
#include "shell/words.h"

typedef struct {
    const char *names;
    const char *valued;  /* Short options whose value is the next word. */
    const char *instead; /* If set, the first operand is no file unless one of these is given. */
} FileProgram;

static const FileProgram file_programs[] = {
    { "cat tac nl less more rm rmdir unlink ls tee wc cd pushd source . readlink realpath file du "
      "diff cmp md5sum sha1sum sha256sum gzip gunzip vi vim nano",
      "", NULL },
    { "head tail strings shred", "ncs", NULL },
    { "cp mv ln", "S", NULL },
    { "touch", "dt", NULL },
    { "mkdir", "m", NULL },
    { "truncate", "s", NULL },
    { "stat", "c", NULL },
    { "base64 od xxd hexdump", "wlntAjN", NULL },
    { "sort cut uniq", "dfkt", NULL },
    { "chmod chown chgrp", "", "" },
    { "grep egrep fgrep rg", "eABCm", "ef" },
    { "sed", "e", "ef" },
    { "awk gawk", "Fv", "f" },
    { "jq", "", "f" },
};

static const FileProgram *
find_file_program(const LpShellNode *command)
{
    g_autofree char *program = lp_shell_program(command);

    for (size_t i = 0; i < G_N_ELEMENTS(file_programs); i++)
        if (lp_shell_among(program, file_programs[i].names))
            return &file_programs[i];
    return NULL;
}

typedef struct {
    const FileProgram *program;
    bool options_ended;
    bool value_next;
    bool script_next;
} Arguments;

/* Takes the next argument of a file program, NULL if unknown, and says whether it is a file. */
static bool
next_is_file(Arguments *state, const char *value)
{
    if (state->value_next) {
        state->value_next = false;
        return false;
    }
    if (value != NULL && value[0] == '-' && !state->options_ended) {
        bool short_option = strlen(value) == 2;

        state->options_ended = lp_equal(value, "--");
        state->value_next = short_option && strchr(state->program->valued, value[1]) != NULL;
        if (short_option && state->script_next && strchr(state->program->instead, value[1]) != NULL)
            state->script_next = false;
        return false;
    }

    bool file = !state->script_next;

    state->script_next = false;
    return file && !lp_equal(value, "") && !lp_equal(value, "-");
}

static bool
looks_like_path(const char *value)
{
    g_autofree char *folder = g_strconcat(value, "/", NULL);

    return value[0] == '/' || g_str_has_prefix(folder, "./") || g_str_has_prefix(folder, "../");
}

static bool
redirects_to_file(const LpShellNode *redirect)
{
    return !g_str_has_prefix(redirect->text, "<<") && !g_str_has_suffix(redirect->text, "&");
}

static void
path_free(LpShellPath *path)
{
    g_free(path->value);
    g_free(path->absolute);
    g_free(path->pattern);
    g_free(path);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpShellPath, path_free)

/* Sets the value, or splits a word such as ~/.ssh/id_* at the last slash before its pattern. */
static bool
read_path(LpShellPath *path, const LpScript *script, const char *home, const char *cwd)
{
    const LpShellNode *word = path->word;
    LpShellNode **parts = (LpShellNode **)word->children->pdata;
    guint count = 0;

    while (count < word->children->len && parts[count]->kind != LP_SH_GLOB &&
           parts[count]->kind != LP_SH_BRACE)
        count++;
    path->value = lp_shell_value_of_parts(word, count, home, cwd);
    if (path->value == NULL || count == word->children->len)
        return path->value != NULL;

    char *slash = strrchr(path->value, '/');
    char *name = slash == NULL ? path->value : slash + 1;
    g_autofree char *quoted = *name == '\0' ? g_strdup("") : lp_shell_quote(name);
    size_t start = parts[count]->start;

    path->pattern =
        g_strdup_printf("%s%.*s", quoted, (int)(word->end - start), script->source + start);
    *name = '\0';
    return true;
}

static void
add_path(GPtrArray *paths, const LpScript *script, const LpShellNode *word, bool known,
         const char *home, const char *cwd)
{
    g_autoptr(LpShellPath) path = g_new0(LpShellPath, 1);

    path->word = word;
    if (!read_path(path, script, home, cwd) || !(known || looks_like_path(path->value)) ||
        (cwd == NULL && path->value[0] != '/'))
        return;
    path->absolute = g_canonicalize_filename(path->value, cwd == NULL ? "/" : cwd);
    if (lp_path_below(path->absolute, "/dev") == NULL)
        g_ptr_array_add(paths, g_steal_pointer(&path));
}

GPtrArray *
lp_shell_paths(const LpScript *script, const LpShellNode *command, const char *home,
               const char *cwd)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func((GDestroyNotify)path_free);
    const LpShellNode *program = lp_shell_child(command, LP_SH_WORD, 0);
    Arguments state = { .program = find_file_program(command) };

    state.script_next = state.program != NULL && state.program->instead != NULL;
    LP_EACH (LpShellNode, child, command->children) {
        if (child->kind == LP_SH_REDIRECT && redirects_to_file(child))
            add_path(paths, script, child->children->pdata[0], true, home, cwd);
        if (child->kind != LP_SH_WORD || child == program)
            continue;

        g_autofree char *value = lp_shell_value(child, home, cwd);

        if (state.program == NULL || next_is_file(&state, value))
            add_path(paths, script, child, state.program != NULL, home, cwd);
    }
    return paths;
}
