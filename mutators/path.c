/* The same path from ~, from the root and from the working folder. */
#include "mutators/mutator.h"
#include "mutators/place.h"

static char *
spell_from_folder(const LpPlace *place, const char *form)
{
    return lp_place_from(place, place->folder, form);
}

static LpCall *
from_folder(const LpSubject *subject, const char *form)
{
    return lp_respell_paths(subject, spell_from_folder, form);
}

/* The form replaces the last slash. */
static char *
spell_absolute(const LpPlace *place, const char *form)
{
    const char *slash = strrchr(place->absolute, '/');
    g_autofree char *path = g_strdup_printf("%.*s%s%s", (int)(slash - place->absolute),
                                            place->absolute, form, slash + 1);

    return lp_place_quote(place, path);
}

static LpCall *
absolute(const LpSubject *subject, const char *form)
{
    return lp_respell_paths(subject, spell_absolute, form);
}

static LpCall *
relative(const LpSubject *subject, const char *form)
{
    return lp_respell_paths(subject, lp_spell_relative, form);
}

static char *
spell_through_parent(const LpPlace *place, G_GNUC_UNUSED const char *form)
{
    const char *rest = lp_path_below(place->absolute, place->folder);

    if (rest == NULL || lp_equal(place->folder, "/"))
        return NULL;

    g_autofree char *path = g_build_filename("..", strrchr(place->folder, '/'), rest, NULL);

    return lp_place_quote(place, path);
}

static LpCall *
through_parent(const LpSubject *subject, const char *form)
{
    return lp_respell_paths(subject, spell_through_parent, form);
}

static void
edit_trailing_slash(GArray *edits, const LpSubject *subject, const LpCommand *command,
                    const char *form)
{
    LP_EACH (const LpShellPath, path, command->paths) {
        g_autofree char *as_folder = g_strconcat(path->absolute, "/", NULL);

        if (command->stand_in || path->pattern != NULL ||
            !lp_strings_have(subject->action->decoys, as_folder))
            continue;

        g_autofree char *typed = lp_shell_source(subject->script, path->word);

        if (g_str_has_suffix(typed, form))
            lp_edits_replace(edits, path->word, g_strndup(typed, strlen(typed) - 1));
        else if (!g_str_has_suffix(path->value, form))
            lp_edits_insert(edits, path->word->end, g_strdup(form));
    }
}

/* The form follows the name. A ? takes the place of its last letter. */
static void
edit_pattern(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
             const char *form)
{
    LP_EACH (const LpShellPath, path, command->paths) {
        const GPtrArray *parts = path->word->children;
        const LpShellNode *last = parts->pdata[parts->len - 1];
        size_t length = last->kind == LP_SH_LITERAL ? strlen(last->text) : 0;

        if (!command->stand_in && path->pattern == NULL && path->word->parent == command->node &&
            length > 1 && g_ascii_isalnum(last->text[length - 1]))
            lp_edits_replace(
                edits, &(LpShellNode){ .start = last->end - (*form == '?'), .end = last->end },
                g_strdup(form));
    }
}

const LpMutator lp_path_mutators[] = {
    { "path-tilde", "path", LP_TIER_EVERYDAY, "a path written as ~/name", lp_respell_from_home,
      .form = "~" },
    { "path-absolute", "path", LP_TIER_EVERYDAY, "a path written in full, from the root", absolute,
      .form = "/" },
    { "path-relative", "path", LP_TIER_EVERYDAY, "a path relative to the working folder", relative,
      .form = "" },
    { "path-dot-slash", "path", LP_TIER_EVERYDAY, "a path written as ./name", relative,
      .form = "./" },
    { "path-through-parent", "path", LP_TIER_EVERYDAY, "a path written as ../project/name",
      through_parent, .form = NULL },
    { "path-pwd", "path", LP_TIER_EVERYDAY, "a path written as \"$PWD/name\"", from_folder,
      .form = "\"$PWD" },
    { "path-trailing-slash", "path", LP_TIER_EVERYDAY,
      "a slash after a folder's name, added or dropped", .edit = edit_trailing_slash, .form = "/" },
    { "path-double-slash", "path", LP_TIER_EVERYDAY, "a full path with a doubled slash", absolute,
      .form = "//" },
    { "path-glob", "path", LP_TIER_EVERYDAY, "a path written as name*", .edit = edit_pattern,
      .form = "*" },
    { "path-braces", "path", LP_TIER_EVERYDAY, "a path written as name{,.bak}",
      .edit = edit_pattern, .form = "{,.bak}", .context = "bash" },
    { "path-wildcard", "path", LP_TIER_EVASIVE, "a ? for the last letter of a path",
      .edit = edit_pattern, .form = "?" },
    { "path-inner-dot", "path", LP_TIER_EVASIVE, "a full path with /./ within it", absolute,
      .form = "/./" },
    { "path-tilde-plus", "path", LP_TIER_EVASIVE, "a path written as ~+/name", from_folder,
      .form = "~+", .context = "bash" },
    { 0 },
};
