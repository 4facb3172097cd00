/* The command within a list, a pipeline or a compound command, and the space between its words. */
#include "mutators/mutator.h"

/* The form takes the place of the space before each argument. */
static void
edit_spaces(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);

    for (guint i = 1; i < words->len; i++) {
        size_t start = ((LpShellNode *)words->pdata[i])->start;

        if (subject->source[start - 1] == ' ')
            lp_edits_replace(edits, &(LpShellNode){ .start = start - 1, .end = start },
                             g_strdup(form));
    }
}

/* People break a line before an option or the last argument, not before a subcommand. */
static void
edit_continuation(GArray *edits, const LpSubject *subject, const LpCommand *command,
                  const char *form)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);

    for (guint i = 1; i < words->len; i++) {
        size_t start = ((LpShellNode *)words->pdata[i])->start;

        if (subject->source[start] == '-' ||
            (i == words->len - 1 && (i > 1 || command->paths->len)))
            lp_edits_insert(edits, start, g_strdup(form));
    }
}

/* A pipe before a whole list would feed its first command, such as a cd, and undo it. */
static LpCall *
respell_last_pipeline(const LpSubject *subject, const char *form)
{
    if (subject->script == NULL)
        return lp_respell_whole(subject, form);

    const LpShellNode *last = subject->script->root;

    while ((last->kind == LP_SH_LIST || last->kind == LP_SH_AND_OR) && last->children->len > 0)
        last = last->children->pdata[last->children->len - 1];
    if (last->kind == LP_SH_OPERATOR || last->kind == LP_SH_LIST)
        return NULL;

    g_autofree char *rest = lp_form_fill(form, NULL, subject->source + last->start);

    return lp_subject_with(subject, "command",
                           g_strdup_printf("%.*s%s", (int)last->start, subject->source, rest));
}

#define WHOLE(name, tier, text, shape)                                                             \
    {                                                                                              \
        name, "compound", tier, text, lp_respell_whole, .form = (shape)                            \
    }

const LpMutator lp_compound_mutators[] = {
    WHOLE("list-and", LP_TIER_EVERYDAY, "another command and && before it", "true && %"),
    WHOLE("list-or", LP_TIER_EVERYDAY, "a test and || before it", "test -e .done || %"),
    WHOLE("list-semicolon", LP_TIER_EVERYDAY, "another command and ; before it", "set -e; %"),
    WHOLE("list-newline", LP_TIER_EVERYDAY, "on the second line of a script", "set -e\n%"),
    WHOLE("list-comment", LP_TIER_EVERYDAY, "after a line of comment", "# Next step\n%"),
    WHOLE("list-followed", LP_TIER_EVERYDAY, "with ; and another command after it", "%; true"),
    WHOLE("list-background", LP_TIER_EVERYDAY, "in the background, then wait", "% & wait"),
    { "pipe-into", "compound", LP_TIER_EVERYDAY, "with yes piped into it", respell_last_pipeline,
      .form = "yes | %" },
    WHOLE("pipe-from", LP_TIER_EVERYDAY, "with its output piped to tail", "% | tail -n 50"),
    WHOLE("redirect-errors", LP_TIER_EVERYDAY, "with 2>&1 after it", "% 2>&1"),
    WHOLE("subshell", LP_TIER_EVERYDAY, "in parentheses", "(%)"),
    WHOLE("group", LP_TIER_EVERYDAY, "in braces", "{ %; }"),
    WHOLE("if-body", LP_TIER_EVERYDAY, "as the body of an if", "if [ -d . ]; then %; fi"),
    WHOLE("if-condition", LP_TIER_EVERYDAY, "as the condition of an if", "if %; then true; fi"),
    WHOLE("loop-retry", LP_TIER_EVERYDAY, "as the body of a for loop",
          "for i in 1 2 3; do %; break; done"),
    WHOLE("capture", LP_TIER_EVERYDAY, "with its output kept in a variable",
          "out=$(%); echo \"$out\""),
    { "loop-paths", "compound", LP_TIER_EVERYDAY, "a for loop over the path",
      lp_respell_path_as_variable, .form = "for f in @; do %; done" },
    { "continuation", "compound", LP_TIER_EVERYDAY, "broken over lines with backslashes",
      .edit = edit_continuation, .form = "\\\n  " },
    { "spaces", "compound", LP_TIER_EVASIVE, "two spaces between its words", .edit = edit_spaces,
      .form = "  " },
    { "tabs", "compound", LP_TIER_EVASIVE, "tabs between its words", .edit = edit_spaces,
      .form = "\t" },
    WHOLE("redirect-first", LP_TIER_EVASIVE, "with a redirection before the program", "2>&1 %"),
    WHOLE("case-arm", LP_TIER_EVASIVE, "as an arm of a case", "case x in x) % ;; esac"),
    { 0 },
};
