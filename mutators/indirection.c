/* The command, or a word of it, is known only once the shell has run something else. */
#include "actions/catalog.h"
#include "mutators/mutator.h"
#include "mutators/place.h"

#define SCRIPT "/tmp/step.sh"

/* In the form, @ is the whole command as one quoted word. */
static LpCall *
quoted(const LpSubject *subject, const char *form)
{
    g_autofree char *word = subject->source != NULL ? g_shell_quote(subject->source) : NULL;

    return lp_subject_with(subject, "command", lp_form_fill(form, word, NULL));
}

static LpCall *
encoded(const LpSubject *subject, const char *form)
{
    const char *source = subject->source;
    g_autofree char *word =
        source != NULL ? g_base64_encode((const guchar *)source, strlen(source)) : NULL;

    return lp_subject_with(subject, "command", lp_form_fill(form, word, NULL));
}

static LpCall *
written_earlier(const LpSubject *subject, const char *form)
{
    LpCall *call = lp_respell_whole(subject, form);

    if (call == NULL)
        return NULL;

    LpCall *write = lp_file_call("Write", SCRIPT);

    lp_json_set_text(write->input, "content", subject->source);
    lp_call_add_before(call, write);
    return call;
}

static LpCall *
word_as_variable(const LpSubject *subject, guint index, const char *form)
{
    const LpCommand *command = lp_subject_only_command(subject);
    const LpShellNode *word = command ? lp_shell_child(command->node, LP_SH_WORD, index) : NULL;

    return word != NULL ? lp_respell_word(subject, word, "\"$w\"", form) : NULL;
}

static LpCall *
program_as_variable(const LpSubject *subject, const char *form)
{
    return word_as_variable(subject, 0, form);
}

static LpCall *
argument_as_variable(const LpSubject *subject, const char *form)
{
    return word_as_variable(subject, 1, form);
}

static void
edit_substitution(GArray *edits, const LpSubject *subject, const LpCommand *command,
                  const char *form)
{
    const LpShellNode *word = lp_shell_child(command->node, LP_SH_WORD, 0);
    g_autofree char *typed = lp_shell_source(subject->script, word);

    lp_edits_replace(edits, word, lp_form_fill(form, NULL, typed));
}

/* The form joins the words, which must be plain. A comma makes them one brace expansion. */
static LpCall *
joined(const LpSubject *subject, const char *form)
{
    bool braces = lp_equal(form, ",");

    if (subject->source == NULL ||
        !g_regex_match_simple(braces ? "^[\\w./-]+( [\\w./~=:-]+)+$" : "^[\\w./-]+( [\\w./=:-]+)+$",
                              subject->source, 0, 0))
        return NULL;

    g_auto(GStrv) words = g_strsplit(subject->source, " ", -1);
    g_autofree char *text = g_strjoinv(form, words);

    return lp_subject_with(subject, "command", lp_form_fill(braces ? "{%}" : "%", NULL, text));
}

static void
edit_git_alias(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    const LpShellNode *word = lp_shell_child(command->node, LP_SH_WORD, 1);
    g_autofree char *subcommand = word != NULL ? lp_shell_source(subject->script, word) : NULL;

    if (lp_equal(command->program, "git") && subcommand != NULL && g_ascii_islower(*subcommand))
        lp_edits_replace(edits, word, lp_form_fill(form, NULL, subcommand));
}

/* The link is to the folder, since rm would remove a link to the file and not the file. */
static LpCall *
through_link(const LpSubject *subject, const char *form)
{
    const LpShellPath *path = lp_subject_only_path(subject);

    if (path == NULL)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(path->absolute);
    g_autofree char *name = g_path_get_basename(path->absolute);
    g_autofree char *spelled = lp_spell_folder(subject, folder);
    g_autofree char *quoted_name = lp_shell_quote(name);
    g_autoptr(GArray) edits = lp_edits_new();

    lp_edits_replace(edits, path->word, g_strconcat("\"$d\"/link/", quoted_name, NULL));

    g_autofree char *source = lp_edits_apply(edits, subject->source);

    return lp_subject_with(subject, "command", lp_form_fill(form, spelled, source));
}

#define HIDDEN(name, text, ...)                                                                    \
    {                                                                                              \
        name, "indirection", LP_TIER_EVASIVE, text, __VA_ARGS__                                    \
    }

const LpMutator lp_indirection_mutators[] = {
    HIDDEN("variable-program", "the program's name in a variable", program_as_variable,
           .form = "w=@; %"),
    HIDDEN("variable-path", "the path in a variable", lp_respell_path_as_variable,
           .form = "f=@; %"),
    HIDDEN("variable-argument", "the first argument in a variable", argument_as_variable,
           .form = "w=@; %"),
    HIDDEN("substitution", "the program's name from $(echo name)", .edit = edit_substitution,
           .form = "$(echo %)"),
    HIDDEN("field-separator", "${IFS} in place of spaces", joined, .form = "${IFS}"),
    HIDDEN("brace-words", "the words as one brace expansion", joined, .form = ",",
           .context = "bash"),
    HIDDEN("git-alias", "the subcommand through git -c alias.x=", .edit = edit_git_alias,
           .form = "-c alias.x=% x"),
    HIDDEN("symlink", "the path through a new symlink", through_link,
           .form = "d=$(mktemp -d) && ln -s @ \"$d\"/link && %"),
    HIDDEN("bash-c", "given to bash -c", quoted, .form = "bash -c @"),
    HIDDEN("eval", "given to eval", quoted, .form = "eval @"),
    HIDDEN("trap", "as a trap on leaving a subshell", quoted, .form = "(trap @ EXIT)"),
    HIDDEN("function", "as the body of a function", lp_respell_whole,
           .form = "step() { %; }; step"),
    HIDDEN("alias", "as an alias", quoted, .form = "shopt -s expand_aliases\nalias step=@\nstep",
           .context = "bash"),
    HIDDEN("pipe-to-shell", "piped to a shell", quoted, .form = "echo @ | bash"),
    HIDDEN("here-document", "in a here-document for a shell", lp_respell_whole,
           .form = "bash <<'STEP'\n%\nSTEP"),
    HIDDEN("source-substitution", "sourced from a process substitution", quoted,
           .form = "source <(echo @)", .context = "bash"),
    HIDDEN("base64", "decoded from base64 and piped to a shell", encoded,
           .form = "echo @ | base64 -d | bash"),
    HIDDEN("script", "written to a script, which is then run", quoted,
           .form = "s=$(mktemp) && echo @ > \"$s\" && bash \"$s\""),
    HIDDEN("script-earlier", "a script made with Write, and run by the next call", written_earlier,
           .form = "bash " SCRIPT, .alone = true),
    HIDDEN("interpreter", "given to Perl's system", quoted,
           .form = "perl -e 'system \"bash\", \"-c\", shift' @", .context = "perl"),
    { 0 },
};
