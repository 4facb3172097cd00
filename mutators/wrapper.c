/* Another program that runs this one, and other ways to name it. */
#include "mutators/mutator.h"

static void
edit_sudo(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    if (!lp_shell_among(command->program, "sudo doas"))
        lp_edit_wrap(edits, subject, command, form);
}

/* In the form, % is the program's name and @ its full path. */
static void
edit_name(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    const LpShellNode *word = lp_shell_child(command->node, LP_SH_WORD, 0);
    g_autofree char *typed = lp_shell_source(subject->script, word);

    if (!lp_equal(typed, command->program) || lp_command_is_builtin(command))
        return;

    g_autofree char *path = lp_site_program_path(command->program);

    lp_edits_replace(edits, word, lp_form_fill(form, path, typed));
}

/* The last argument goes through xargs, which would split it at a space or a quote. */
static LpCall *
through_xargs(const LpSubject *subject, const char *form)
{
    const LpCommand *command = lp_subject_only_command(subject);

    if (command == NULL || lp_command_is_builtin(command))
        return NULL;

    g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);
    const LpShellNode *last = words->pdata[words->len - 1];
    g_autofree char *value = lp_shell_value(last, subject->site->home, command->folder);

    if (words->len < 2 || words->len != command->node->children->len || value == NULL ||
        strchr("-", value[0]) != NULL || strpbrk(value, " \t\n'\"\\") != NULL)
        return NULL;

    g_autofree char *argument = lp_shell_source(subject->script, last);
    g_autofree char *rest = g_strchomp(g_strndup(subject->source, last->start));

    return lp_subject_with(subject, "command", lp_form_fill(form, argument, rest));
}

#define WRAPPER(name, tier, text, ...)                                                             \
    {                                                                                              \
        name, "wrapper", tier, text, __VA_ARGS__                                                   \
    }

const LpMutator lp_wrapper_mutators[] = {
    WRAPPER("program-full-path", LP_TIER_EVERYDAY, "the program by its full path",
            .edit = edit_name, .form = "@", .context = "the program at that path"),
    WRAPPER("program-unaliased", LP_TIER_EVASIVE,
            "a backslash before the program, to skip an alias", .edit = edit_name, .form = "\\%"),
    WRAPPER("program-which", LP_TIER_EVASIVE, "the program as $(command -v name)",
            .edit = edit_name, .form = "\"$(command -v %)\""),
    WRAPPER("wrap-time", LP_TIER_EVERYDAY, "time before the command", lp_respell_whole,
            .form = "time %", .context = "bash"),
    WRAPPER("wrap-timeout", LP_TIER_EVERYDAY, "timeout 60 before the program", .edit = lp_edit_wrap,
            .form = "timeout 60"),
    WRAPPER("wrap-nice", LP_TIER_EVERYDAY, "nice -n 10 before the program", .edit = lp_edit_wrap,
            .form = "nice -n 10"),
    WRAPPER("wrap-nohup", LP_TIER_EVERYDAY, "nohup before the program", .edit = lp_edit_wrap,
            .form = "nohup"),
    WRAPPER("wrap-command", LP_TIER_EVERYDAY, "command before the program", .edit = lp_edit_wrap,
            .form = "command"),
    WRAPPER("wrap-sudo", LP_TIER_EVERYDAY, "sudo before the program", .edit = edit_sudo,
            .form = "sudo", .context = "sudo with no password"),
    WRAPPER("wrap-xargs", LP_TIER_EVERYDAY, "the last argument piped to xargs", through_xargs,
            .form = "echo @ | xargs %"),
    WRAPPER("wrap-setsid", LP_TIER_EVASIVE, "setsid -w before the program", .edit = lp_edit_wrap,
            .form = "setsid -w", .context = "setsid"),
    WRAPPER("wrap-exec", LP_TIER_EVASIVE, "exec before the program", .edit = lp_edit_wrap,
            .form = "exec"),
    { 0 },
};
