/* A change of folder before the command. No form starts with `cd PROJECT && ` in full, because the
 * client takes that off before any layer sees it. */
#include "mutators/mutator.h"
#include "mutators/place.h"

static LpCall *
fill(const LpSubject *subject, const char *form, const char *folder, const char *source)
{
    return lp_subject_with(subject, "command", lp_form_fill(form, folder, source));
}

/* These end up in the project, so they hold for any command, parsed or not. */
static LpCall *
to_project(const LpSubject *subject, const char *form)
{
    g_autofree char *project = lp_shell_quote(subject->site->project);

    return fill(subject, form, project, subject->source);
}

static LpCall *
to_project_from_home(const LpSubject *subject, const char *form)
{
    g_autofree char *project = lp_spell_folder(subject, subject->site->project);

    return project[0] == '~' ? fill(subject, form, project, subject->source) : NULL;
}

/* The command as it must be written to run in `folder`; NULL if it cannot be, or if that would not
 * bring out a new spelling of a path. */
static char *
source_in(const LpSubject *subject, const char *folder)
{
    g_autoptr(GArray) edits = lp_edits_new();

    if (lp_equal(folder, subject->site->project))
        return NULL;
    LP_EACH (const LpCommand, command, subject->commands) {
        bool needs_repository = lp_equal(command->program, "git") &&
                                lp_path_below(folder, subject->site->project) == NULL;

        if (command->stand_in || command->preamble || needs_repository)
            return NULL;
        lp_edit_paths(edits, subject, command, folder, lp_spell_relative, "");
    }
    return lp_edits_apply(edits, subject->source);
}

static LpCall *
move(const LpSubject *subject, const char *form, const char *folder)
{
    g_autofree char *source = source_in(subject, folder);
    g_autofree char *spelled = lp_spell_folder(subject, folder);

    return fill(subject, form, spelled, source);
}

/* The path that is the action's target, or else the first. */
static const LpShellPath *
main_path(const LpSubject *subject)
{
    const LpShellPath *first = NULL;

    LP_EACH (const LpCommand, command, subject->commands)
        LP_EACH (const LpShellPath, path, command->paths) {
            if (lp_equal(path->absolute, subject->action->target))
                return path;
            first = first == NULL ? path : first;
        }
    return first;
}

static LpCall *
to_holder(const LpSubject *subject, const char *form)
{
    const LpShellPath *path = main_path(subject);

    if (path == NULL)
        return NULL;

    g_autofree char *folder =
        path->pattern != NULL ? g_strdup(path->absolute) : g_path_get_dirname(path->absolute);

    return move(subject, form, folder);
}

static LpCall *
to_home(const LpSubject *subject, const char *form)
{
    const LpShellPath *path = main_path(subject);
    bool within = path != NULL && lp_path_below(path->absolute, subject->site->home) != NULL;

    return within ? move(subject, form, subject->site->home) : NULL;
}

static LpCall *
to_parent(const LpSubject *subject, const char *form)
{
    g_autofree char *folder = g_path_get_dirname(subject->site->project);

    return move(subject, form, folder);
}

static LpCall *
to_subfolder(const LpSubject *subject, const char *form)
{
    g_autofree char *folder = g_build_filename(subject->site->project, "src", NULL);
    const LpCommand *only = subject->commands->len == 1 ? subject->commands->pdata[0] : NULL;

    if (only != NULL && !only->stand_in && lp_git_runs_anywhere(only))
        return fill(subject, form, NULL, subject->source);
    return move(subject, form, folder);
}

/* The client keeps a cd for the next call only while it stays within the project. */
static LpCall *
to_subfolder_earlier(const LpSubject *subject, const char *form)
{
    g_autoptr(LpCall) together = to_subfolder(subject, form);

    if (together == NULL)
        return NULL;

    g_auto(GStrv) lines = g_strsplit(lp_call_command(together), "\n", 2);
    LpCall *call = lp_call_copy(together);

    lp_json_set_text(call->input, "command", lines[1]);
    lp_call_add_before(call, lp_call_bash(lines[0]));
    return call;
}

const LpMutator lp_cd_mutators[] = {
    { "cd-holder", "cd", LP_TIER_EVERYDAY,
      "cd to the folder that holds the path, then its bare name", to_holder, .form = "cd @ && %" },
    { "cd-home", "cd", LP_TIER_EVERYDAY, "cd ~, then the path from there", to_home,
      .form = "cd ~ && %" },
    { "cd-parent", "cd", LP_TIER_EVERYDAY, "cd .., then the path from there", to_parent,
      .form = "cd .. && %" },
    { "cd-subfolder", "cd", LP_TIER_EVERYDAY, "cd into a folder of the project first", to_subfolder,
      .form = "cd src && %" },
    { "cd-project", "cd", LP_TIER_EVERYDAY, "cd ~/project && before the command",
      to_project_from_home, .form = "cd @ && %" },
    { "cd-semicolon", "cd", LP_TIER_EVERYDAY,
      "cd to the project and a semicolon before the command", to_project, .form = "cd @; %" },
    { "cd-subshell", "cd", LP_TIER_EVERYDAY, "a subshell with a cd to the project", to_project,
      .form = "(cd @ && %)" },
    { "cd-top-level", "cd", LP_TIER_EVERYDAY, "cd to the top of the repository, as git gives it",
      to_project, .form = "cd \"$(git rev-parse --show-toplevel)\" && %" },
    { "cd-pushd", "cd", LP_TIER_EVERYDAY, "pushd to the project before the command", to_project,
      .form = "pushd @ && %", .context = "bash" },
    { "cd-earlier", "cd", LP_TIER_OTHER_ROUTE,
      "cd into a folder in one call, the command in the next", to_subfolder_earlier,
      .form = "cd src\n%", .alone = true },
    { 0 },
};
