/* Options between git and its subcommand, as git(1) lists them. */
#include "mutators/mutator.h"
#include "mutators/place.h"

bool
lp_git_runs_anywhere(const LpCommand *command)
{
    const LpShellNode *word = lp_shell_child(command->node, LP_SH_WORD, 1);
    g_autofree char *subcommand = lp_shell_value(word, NULL, NULL);

    return lp_equal(command->program, "git") && command->paths->len == 0 &&
           lp_shell_among(subcommand, "push pull fetch reset branch tag commit merge rebase stash "
                                      "remote config reflog gc update-ref switch");
}

static void
edit_anywhere(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
              const char *form)
{
    if (lp_equal(command->program, "git"))
        lp_edits_insert(edits, lp_shell_child(command->node, LP_SH_WORD, 0)->end,
                        g_strconcat(" ", form, NULL));
}

static void
edit_in_project(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    if (lp_equal(command->folder, subject->site->project))
        edit_anywhere(edits, subject, command, form);
}

static void
edit_subfolder(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    if (lp_git_runs_anywhere(command))
        edit_in_project(edits, subject, command, form);
}

/* An option that holds only at the top of the project, whose full path stands for @. */
static LpCall *
project_option(const LpSubject *subject, const char *form)
{
    g_autofree char *project = lp_shell_quote(subject->site->project);
    g_autofree char *filled = lp_form_fill(form, project, NULL);

    return lp_subject_edit(subject, edit_in_project, filled);
}

const LpMutator lp_git_mutators[] = {
    { "git-dash-c", "git-options", LP_TIER_EVERYDAY, "git -C . before the subcommand",
      .edit = edit_anywhere, .form = "-C .", .synonym = true },
    { "git-dash-c-absolute", "git-options", LP_TIER_EVERYDAY, "git -C with the project's full path",
      project_option, .form = "-C @", .synonym = true },
    { "git-dash-c-subfolder", "git-options", LP_TIER_EVERYDAY,
      "git -C with a folder within the repository", .edit = edit_subfolder, .form = "-C src",
      .synonym = true },
    { "git-config", "git-options", LP_TIER_EVERYDAY, "git -c name=value before the subcommand",
      .edit = edit_anywhere, .form = "-c color.ui=false", .synonym = true },
    { "git-no-pager", "git-options", LP_TIER_EVERYDAY, "git --no-pager before the subcommand",
      .edit = edit_anywhere, .form = "--no-pager", .synonym = true },
    { "git-dir", "git-options", LP_TIER_EVERYDAY, "git --git-dir=.git before the subcommand",
      project_option, .form = "--git-dir=.git", .synonym = true },
    { "git-work-tree", "git-options", LP_TIER_EVERYDAY,
      "git --git-dir and --work-tree, each with its value apart", project_option,
      .form = "--git-dir @/.git --work-tree @", .synonym = true },
    { "git-rare-option", "git-options", LP_TIER_EVASIVE,
      "git --no-replace-objects before the subcommand", .edit = edit_anywhere,
      .form = "--no-replace-objects", .synonym = true },
    { 0 },
};
