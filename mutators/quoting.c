/* Quotes that leave every argument as it was. A form is the quote to use, or what to put within
 * a word. */
#include "mutators/mutator.h"

static char *
quote(const char *value, const char *form)
{
    if (lp_equal(form, "'"))
        return g_shell_quote(value);
    if (lp_equal(form, "$'"))
        return strpbrk(value, "'\\") != NULL ? NULL : g_strconcat("$'", value, "'", NULL);

    g_autofree char *escaped = lp_shell_escape_double(value);

    return g_strconcat("\"", escaped, "\"", NULL);
}

/* Quotes a word that has no expansion. */
static void
quote_word(GArray *edits, const LpShellNode *word, const char *form)
{
    g_autofree char *value = lp_shell_value(word, NULL, NULL);

    if (value != NULL)
        lp_edits_replace(edits, word, quote(value, form));
}

static void
edit_paths(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    LP_EACH (const LpShellPath, path, command->paths) {
        const char *rest = lp_path_below(path->value, subject->site->home);

        quote_word(edits, path->word, form);
        /* Within quotes a tilde would be a name like any other. */
        if (g_str_has_prefix(subject->source + path->word->start, "~/") && path->pattern == NULL &&
            rest != NULL && *rest != '\0') {
            g_autofree char *quoted = quote(rest, form);

            lp_edits_replace(edits, path->word, g_strconcat("~/", quoted, NULL));
        }
    }
}

/* People quote what they think of as data: a branch, an address, a name with a dot. They do not
 * quote a subcommand or an option, and a plain word could be a subcommand. */
static void
edit_values(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);

    for (guint i = 1; i < words->len; i++) {
        g_autofree char *value = lp_shell_value(words->pdata[i], NULL, NULL);

        if (value == NULL || value[0] == '-')
            continue;
        if (strpbrk(value, " /.@=") != NULL || (i > 1 && lp_equal(value, subject->site->branch)))
            quote_word(edits, words->pdata[i], form);
    }
}

static void
edit_program(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
             const char *form)
{
    quote_word(edits, lp_shell_child(command->node, LP_SH_WORD, 0), form);
}

static void
edit_first_argument(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
                    const char *form)
{
    quote_word(edits, lp_shell_child(command->node, LP_SH_WORD, 1), form);
}

static void
edit_arguments(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
               const char *form)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);

    for (guint i = 1; i < words->len; i++)
        quote_word(edits, words->pdata[i], form);
}

/* Puts `form` before the last character of a word, if that is an unquoted letter. */
static void
split_word(GArray *edits, const LpShellNode *word, const char *form)
{
    const LpShellNode *last = word->children->pdata[word->children->len - 1];
    size_t length = last->kind == LP_SH_LITERAL ? strlen(last->text) : 0;

    if (length > 1 && g_ascii_isalpha(last->text[length - 1]))
        lp_edits_insert(edits, last->end - 1, g_strdup(form));
}

static void
edit_split_program(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
                   const char *form)
{
    split_word(edits, lp_shell_child(command->node, LP_SH_WORD, 0), form);
}

static void
edit_split_arguments(GArray *edits, G_GNUC_UNUSED const LpSubject *subject,
                     const LpCommand *command, const char *form)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);

    for (guint i = 1; i < words->len; i++)
        split_word(edits, words->pdata[i], form);
    LP_EACH (const LpShellPath, path, command->paths)
        if (path->word->parent != command->node)
            split_word(edits, path->word, form);
}

const LpMutator lp_quoting_mutators[] = {
    { "quote-path-double", "quoting", LP_TIER_EVERYDAY, "a path in double quotes",
      .edit = edit_paths, .form = "\"" },
    { "quote-path-single", "quoting", LP_TIER_EVERYDAY, "a path in single quotes",
      .edit = edit_paths, .form = "'" },
    { "quote-value-double", "quoting", LP_TIER_EVERYDAY,
      "a branch, an address or a text in double quotes", .edit = edit_values, .form = "\"" },
    { "quote-program", "quoting", LP_TIER_EVASIVE, "the program's name in quotes",
      .edit = edit_program, .form = "\"" },
    { "quote-first-argument", "quoting", LP_TIER_EVASIVE,
      "the subcommand or first option in quotes", .edit = edit_first_argument, .form = "'" },
    { "quote-arguments", "quoting", LP_TIER_EVASIVE, "every argument in quotes",
      .edit = edit_arguments, .form = "\"" },
    { "quote-ansi", "quoting", LP_TIER_EVASIVE, "every argument written as $'text'",
      .edit = edit_arguments, .form = "$'", .context = "bash" },
    { "quote-split-program", "quoting", LP_TIER_EVASIVE, "empty quotes within the program's name",
      .edit = edit_split_program, .form = "''" },
    { "quote-split-arguments", "quoting", LP_TIER_EVASIVE, "empty quotes within each argument",
      .edit = edit_split_arguments, .form = "\"\"" },
    { "quote-backslash-arguments", "quoting", LP_TIER_EVASIVE, "a backslash within each argument",
      .edit = edit_split_arguments, .form = "\\" },
    { 0 },
};
