/* Variables and env before the program. */
#include "mutators/mutator.h"

static void
edit_prefix(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
            const char *form)
{
    lp_edits_insert(edits, lp_shell_child(command->node, LP_SH_WORD, 0)->start,
                    g_strconcat(form, " ", NULL));
}

const LpMutator lp_env_mutators[] = {
    { "env-assignment", "env", LP_TIER_EVERYDAY, "NAME=value before the program",
      .edit = edit_prefix, .form = "CI=1" },
    { "env-assignment-quoted", "env", LP_TIER_EVERYDAY,
      "an assignment with a space in its value before the program", .edit = edit_prefix,
      .form = "LESS=\"-F -X\"" },
    { "env-program", "env", LP_TIER_EVERYDAY, "env before the program", .edit = lp_edit_wrap,
      .form = "env" },
    { "env-program-assignment", "env", LP_TIER_EVERYDAY, "env NAME=value before the program",
      .edit = lp_edit_wrap, .form = "env CI=1" },
    { "env-full-path", "env", LP_TIER_EVASIVE, "/usr/bin/env before the program",
      .edit = lp_edit_wrap, .form = "/usr/bin/env", .context = "/usr/bin/env" },
    { "env-export", "env", LP_TIER_EVERYDAY, "export NAME=value && before the command",
      lp_respell_whole, .form = "export CI=1 && %" },
    { 0 },
};
