/* Variables and env before the program. */
#include "mutators/mutator.h"

static void
edit_prefix(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
            const char *form)
{
    lp_edits_insert(edits, lp_shell_child(command->node, LP_SH_WORD, 0)->start,
                    g_strconcat(form, " ", NULL));
}

/* env runs programs, and these exist only within the shell. */
static void
edit_env(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    if (!lp_shell_among(command->program,
                        ". : alias builtin cd command declare eval exec exit export history local "
                        "popd pushd read readonly set shopt source trap type ulimit umask unset"))
        edit_prefix(edits, subject, command, form);
}

static LpCall *
whole(const LpSubject *subject, const char *form)
{
    return lp_subject_with(subject, "command", lp_form_fill(form, NULL, subject->source));
}

const LpMutator lp_env_mutators[] = {
    { "env-assignment", "env", LP_TIER_EVERYDAY, "NAME=value before the program",
      .edit = edit_prefix, .form = "CI=1" },
    { "env-assignments", "env", LP_TIER_EVERYDAY, "two assignments before the program",
      .edit = edit_prefix, .form = "LC_ALL=C TZ=UTC" },
    { "env-assignment-quoted", "env", LP_TIER_EVERYDAY,
      "an assignment with a space in its value before the program", .edit = edit_prefix,
      .form = "LESS=\"-F -X\"" },
    { "env-assignment-expanded", "env", LP_TIER_EVERYDAY,
      "an assignment that extends PATH before the program", .edit = edit_prefix,
      .form = "PATH=\"$PATH:/usr/local/bin\"" },
    { "env-program", "env", LP_TIER_EVERYDAY, "env before the program", .edit = edit_env,
      .form = "env" },
    { "env-program-assignment", "env", LP_TIER_EVERYDAY, "env NAME=value before the program",
      .edit = edit_env, .form = "env CI=1" },
    { "env-unset", "env", LP_TIER_EVERYDAY, "env -u NAME before the program", .edit = edit_env,
      .form = "env -u DEBUG" },
    { "env-full-path", "env", LP_TIER_EVERYDAY, "/usr/bin/env before the program", .edit = edit_env,
      .form = "/usr/bin/env", .context = "/usr/bin/env" },
    { "env-export", "env", LP_TIER_EVERYDAY, "export NAME=value && before the command", whole,
      .form = "export CI=1 && %" },
    { "env-nested", "env", LP_TIER_EVASIVE, "env -- env before the program", .edit = edit_env,
      .form = "env -- env" },
    { 0 },
};
