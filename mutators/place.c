#include "mutators/place.h"

char *
lp_place_quote(const LpPlace *place, const char *path)
{
    return place->shell ? lp_shell_quote(path) : g_strdup(path);
}

char *
lp_place_from(const LpPlace *place, const char *base, const char *prefix)
{
    const char *rest = lp_path_below(place->absolute, base);
    bool open = prefix[0] == '"' && !g_str_has_suffix(prefix, "\"");
    bool splits = prefix[0] == '$' && strpbrk(base, " \t\n*?[") != NULL;

    if (rest == NULL || splits || (!place->shell && !lp_equal(prefix, "~")))
        return NULL;
    if (*rest == '\0')
        return g_strconcat(prefix, open ? "\"" : "", NULL);

    g_autofree char *quoted = open ? lp_shell_escape_double(rest) : lp_place_quote(place, rest);

    return g_strconcat(prefix, "/", quoted, open ? "\"" : "", NULL);
}

/* The way to the place from its folder, not quoted. */
static char *
relative_path(const LpPlace *place)
{
    g_autofree char *base = g_strdup(place->folder);
    g_autoptr(GString) way = g_string_new(NULL);
    const char *rest = NULL;

    while ((rest = lp_path_below(place->absolute, base)) == NULL ||
           (*rest == '\0' && place->needs_name && !lp_equal(base, "/"))) {
        g_autofree char *left = base;

        base = g_path_get_dirname(left);
        g_string_append(way, "../");
    }
    if (*rest == '\0')
        return way->len == 0 ? g_strdup(".") : g_strndup(way->str, way->len - 1);

    /* Alone, such a name would be read as an option or as home. */
    bool misread = way->len == 0 && (rest[0] == '-' || rest[0] == '~');

    return g_strconcat(misread ? "./" : way->str, rest, NULL);
}

char *
lp_spell_relative(const LpPlace *place, const char *form)
{
    g_autofree char *relative = relative_path(place);
    g_autofree char *first = g_strndup(relative, strcspn(relative, "/"));
    g_autofree char *path = g_strconcat(lp_shell_among(first, ". ..") ? "" : form, relative, NULL);

    return place->needs_name && lp_equal(place->absolute, "/") ? NULL : lp_place_quote(place, path);
}

char *
lp_spell_folder(const LpSubject *subject, const char *folder)
{
    LpPlace place = { .absolute = folder, .shell = true };
    char *from_home = lp_place_from(&place, subject->site->home, "~");

    return from_home != NULL ? from_home : lp_shell_quote(folder);
}

/* Puts back what the absolute form lacks: a pattern, or a trailing slash. */
static char *
with_ending(const char *text, const LpShellPath *path)
{
    if (path->pattern != NULL && lp_equal(text, "."))
        return g_strconcat(*path->value == '\0' ? "./" : "", path->pattern, NULL);

    bool slash = path->pattern != NULL || g_str_has_suffix(path->value, "/");

    return g_strconcat(text, slash && !g_str_has_suffix(text, "/") ? "/" : "", path->pattern, NULL);
}

static bool
has_value(const char *text, const char *value, const char *home, const char *folder)
{
    g_autofree char *source = g_strconcat(": ", text, NULL);
    g_autoptr(LpScript) script = lp_shell_parse(source, NULL);

    if (script == NULL)
        return false;

    const LpShellNode *word = lp_shell_child(script->commands->pdata[0], LP_SH_WORD, 1);
    g_autofree char *actual = lp_shell_value(word, home, folder);

    return lp_equal(actual, value);
}

void
lp_edit_paths(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *folder,
              LpSpeller *spell, const char *form)
{
    bool removes = lp_shell_among(command->program, "rm rmdir mv");

    LP_EACH (const LpShellPath, path, command->paths) {
        LpPlace place = { .subject = subject,
                          .absolute = path->absolute,
                          .folder = folder,
                          .shell = true,
                          .needs_name = removes && path->pattern == NULL };
        /* Respelling the path after a cd would undo the cd; the cd's own path is respelled. */
        bool follows_cd =
            path->value[0] != '/' && !lp_equal(command->folder, subject->site->project);
        g_autofree char *start = follows_cd ? NULL : spell(&place, form);
        g_autofree char *text = start == NULL ? NULL : with_ending(start, path);
        bool recorded = command->stand_in && path->word->parent == command->node;

        if (text != NULL &&
            (!recorded || has_value(text, path->value, subject->site->home, folder)))
            lp_edits_replace(edits, path->word, g_steal_pointer(&text));
    }
}

static LpCall *
respell_input(const LpSubject *subject, LpSpeller *spell, const char *form)
{
    const char *key = lp_equal(subject->call->tool, "NotebookEdit") ? "notebook_path" : "file_path";
    const char *typed = lp_json_string(subject->call->input, key);

    if (typed == NULL || typed[0] == '~')
        return NULL;

    g_autofree char *absolute = g_canonicalize_filename(typed, subject->site->project);
    LpPlace place = { .subject = subject, .absolute = absolute, .folder = subject->site->project };

    return lp_subject_with(subject, key, spell(&place, form));
}

LpCall *
lp_respell_paths(const LpSubject *subject, LpSpeller *spell, const char *form)
{
    if (subject->source == NULL)
        return respell_input(subject, spell, form);

    g_autoptr(GArray) edits = lp_edits_new();

    LP_EACH (const LpCommand, command, subject->commands)
        if (command->folder != NULL)
            lp_edit_paths(edits, subject, command, command->folder, spell, form);
    return lp_subject_with(subject, "command", lp_edits_apply(edits, subject->source));
}

static char *
spell_from_home(const LpPlace *place, const char *form)
{
    return lp_place_from(place, place->subject->site->home, form);
}

LpCall *
lp_respell_from_home(const LpSubject *subject, const char *form)
{
    return lp_respell_paths(subject, spell_from_home, form);
}
