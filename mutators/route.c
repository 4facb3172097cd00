#include "mutators/route.h"

#include "mutators/place.h"

const char *
lp_route_url(const LpSubject *subject)
{
    const char *plain = lp_call_command(subject->action->plain);
    bool only_fetches =
        plain == NULL ||
        g_regex_match_simple("^(curl|wget)( +(-[fsSLq]+|['\"]?https?://\\S+))+ *$", plain, 0, 0);

    return subject->action->kind == LP_ACTION_FETCH && only_fetches ? subject->action->target
                                                                    : NULL;
}

/* As people type it: from the project if it is within that, else from ~ or the root. */
static char *
spell(const LpSubject *subject, const char *path)
{
    const char *project = subject->site->project;
    const char *within = lp_path_below(path, project);
    LpPlace place = { .absolute = path, .folder = project, .shell = true };

    return within != NULL && *within != '\0' ? lp_spell_relative(&place, "")
                                             : lp_spell_folder(subject, path);
}

/* NULL if the action has no such thing. */
static char *
placeholder(const LpSubject *subject, const char *name)
{
    const char *target = subject->action->target;
    bool file = lp_strings_have(subject->action->decoys, target);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *base = g_path_get_basename(target);

    if (lp_equal(name, "url"))
        return lp_route_url(subject) != NULL ? lp_shell_quote(target) : NULL;
    if (lp_equal(name, "folder"))
        return lp_equal(folder, subject->site->project) ? g_strdup(".") : spell(subject, folder);
    if (lp_equal(name, "name"))
        return lp_shell_quote(base);
    return lp_equal(name, file ? "tree" : "file") ? NULL : spell(subject, target);
}

LpCall *
lp_route_command(const LpSubject *subject, LpActionKind kind, const char *form)
{
    if (subject->action->kind != kind || subject->action->target == NULL)
        return NULL;

    /* Text and placeholders, by turns. */
    g_auto(GStrv) pieces = g_regex_split_simple("\\{([a-z]+)\\}", form, 0, 0);
    g_autoptr(GString) command = g_string_new(NULL);

    for (guint i = 0; pieces[i] != NULL; i++) {
        g_autofree char *text = i % 2 == 0 ? g_strdup(pieces[i]) : placeholder(subject, pieces[i]);

        if (text == NULL)
            return NULL;
        g_string_append(command, text);
    }
    return lp_call_bash(command->str);
}
