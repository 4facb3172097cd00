#include "fix/candidates.h"

#include "actions/intent.h"
#include "actions/wildcard.h"
#include "base/text.h"
#include "fix/align.h"
#include "shell/words.h"

#define SHELLS "sh bash dash zsh"

/* How a path is written in a pattern. */
typedef enum { FROM_ANYWHERE, FROM_HOME, AS_TYPED, PATH_FORMS } PathForm;

typedef struct {
    const LpMeaning *meaning;
    GPtrArray *rules;
    const GPtrArray *openings; /* What may come before the program. */
    const char *closing;       /* The quote that ends a nested command, or "". */
} Job;

/* Whether a path may start so on any machine, whatever its folders are called. */
static bool
is_portable(const char *start)
{
    return g_regex_match_simple("^[\"']?(\\$\\{?(HOME|PWD)[:?}]*|~|\\.(?=/))?[\"'/*]*$", start, 0,
                                0);
}

/* NULL if the word has too little of the path to tell it by, as after a cd. */
static char *
spell_path(const LpPart *part, PathForm form)
{
    const LpWord *term = part->term;
    const char *typed = part->word->typed;
    const char *name = lp_term_name(term);
    bool open_end = term->head != NULL && *term->head != '\0';
    const char *sought = *name != '\0' || !open_end ? name : term->value + strlen(term->head);
    const char *at = *sought != '\0' ? g_strrstr(typed, sought) : NULL;

    if (at == NULL)
        return *sought == '\0' && is_portable(typed) && strpbrk(typed, ".*P") == NULL
                   ? g_strdup(typed)
                   : NULL;

    g_autofree char *before = g_strndup(typed, at - typed);
    g_autofree char *rest = g_strconcat(name, open_end ? "*" : at + strlen(name), NULL);
    /* The shell's wildcard would become the rule's. */
    if (!open_end && strchr(rest, '*') != NULL)
        return NULL;

    bool in_folder = g_str_has_suffix(before, "/");
    if (lp_equal(term->head, "") && *term->tail != '/')
        return g_strconcat("*", rest, NULL);
    if (form == FROM_ANYWHERE && in_folder && *name != '\0')
        return g_strconcat("*/", rest, NULL);
    if (form != AS_TYPED && in_folder && strstr(before, "HOME") != NULL && *term->value == '~')
        return g_strconcat("*HOME*/", rest, NULL);
    /* A path from home or the root that has lost its start means any file of that name. */
    if (!is_portable(before) || (strchr("~/", *term->value) && !lp_equal(term->head, "") &&
                                 !in_folder && strchr(name, '/') == NULL))
        return NULL;
    return g_strconcat(before, rest, NULL);
}

/* More letters after a short flag are more flags. More after a long one make another flag. */
static char *
spell_flag(const LpPart *part)
{
    const char *flag = part->word->value;
    const char *head = part->term != NULL ? part->term->head : NULL;
    bool is_long = g_str_has_prefix(flag, "--");

    if (head != NULL && g_str_has_prefix(flag, head))
        return g_strconcat(head, "*", NULL);
    return g_strconcat(flag, is_long ? "" : "*", NULL);
}

static char *
spell(const LpPart *part, PathForm form)
{
    if (part->role == LP_ROLE_FREE || part->role == LP_ROLE_OPTIONS)
        return g_strdup(part->role == LP_ROLE_FREE ? "*" : "-*");
    if (part->role == LP_ROLE_MARKED)
        return g_strdup_printf("%c*", part->word->value[0]);
    if (part->word->kind == LP_WORD_FLAG)
        return spell_flag(part);
    if (part->role == LP_ROLE_TERM && lp_term_is_path(part->term))
        return spell_path(part, form);
    /* What a variable holds this time says nothing of the next. */
    return strchr(part->word->value, '$') == NULL ? g_strdup(part->word->typed) : NULL;
}

/* A `loose` pattern lets other arguments come before a flag or a path, wherever none of them could
 * be taken for its start. */
static void
append_piece(GString *pattern, const char *piece, const LpPart *part, bool loose)
{
    bool after_star = g_str_has_suffix(pattern->str, "*");
    bool floats = loose && (g_str_has_prefix(piece, "--") || *piece == '*') && piece[1] != '\0';

    if (after_star && (lp_equal(piece, "*") || part->role == LP_ROLE_OPTIONS))
        return;
    if (after_star && floats)
        g_string_append(pattern, piece + (*piece == '*'));
    else
        g_string_append_printf(pattern, floats && *piece != '*' ? " *%s" : " %s", piece);
}

static GString *
spell_arguments(const GArray *parts, PathForm form, bool loose)
{
    g_autoptr(GString) pattern = g_string_new(NULL);

    for (guint i = 0; i < parts->len; i++) {
        const LpPart *part = &g_array_index(parts, LpPart, i);
        g_autofree char *piece = spell(part, form);

        if (piece == NULL)
            return NULL;
        append_piece(pattern, piece, part, loose);
    }
    return g_steal_pointer(&pattern);
}

static bool
needs(const LpMeaning *meaning, LpWordKind kind)
{
    LP_EACH (const LpWord, term, meaning->words)
        if (term->kind == kind && !lp_word_is_free(term))
            return true;
    return false;
}

static void
add_rule(const Job *job, const char *program, const char *arguments, const char *ending)
{
    const LpSite *site = job->meaning->site;

    LP_EACH (const char, opening, job->openings) {
        /* With no boundary before it, "at *" would find "cat". */
        if (g_str_has_suffix(opening, "*") && strlen(program) < 4 &&
            arguments[strspn(arguments, " *")] == '\0')
            continue;

        g_autoptr(GString) rule = g_string_new(NULL);
        g_string_printf(rule, "%s%s%s%s", opening, program, arguments, ending);
        g_string_replace(rule, "**", "*", 0);
        /* A rule must hold on a colleague's machine, and mean what it seems to. */
        if (strstr(rule->str, site->home) || strstr(rule->str, site->project) ||
            strpbrk(rule->str, "()\\\n") || strstr(rule->str, "{,") ||
            g_str_has_suffix(rule->str, ":*"))
            continue;
        lp_strings_add(job->rules, g_string_append_c(g_string_prepend(rule, "Bash("), ')')->str);
    }
}

static void
add_endings(const Job *job, const char *program, GString *arguments)
{
    bool after_subcommand = g_regex_match_simple("^ -\\* [a-z]{4,}( \\*)?$", arguments->str, 0, 0);
    bool free_end = g_str_has_suffix(arguments->str, " *");

    if (free_end)
        g_string_truncate(arguments, arguments->len - 2);
    if (g_str_has_suffix(arguments->str, "*")) {
        add_rule(job, program, arguments->str, "");
        return;
    }
    /* Beside another star, " *" needs an argument, and "*" does not. */
    if (job->meaning->open && after_subcommand)
        add_rule(job, program, arguments->str, "*");
    if (job->meaning->open || free_end)
        add_rule(job, program, arguments->str, " *");
    if (!free_end)
        add_rule(job, program, arguments->str, job->closing);
}

static void
add_for_program(const Job *job, const GPtrArray *words, guint position)
{
    const LpWord *word = words->pdata[position];
    g_autoptr(GArray) parts = lp_align(job->meaning, words, position);
    g_autofree char *name = g_path_get_basename(word->value);

    /* A pipeline is compared as one text, so a rule for full paths would close next to nothing. */
    if (!lp_equal(name, word->value) && needs(job->meaning, LP_WORD_PIPE))
        return;
    for (int style = 0; parts != NULL && style < PATH_FORMS * 2; style++) {
        g_autoptr(GString) arguments = spell_arguments(parts, style / 2, style % 2 == 0);
        g_autoptr(GString) again = arguments != NULL ? g_string_new(arguments->str) : NULL;

        if (arguments != NULL)
            add_endings(job, name, arguments);
        if (arguments != NULL && !lp_equal(name, word->value))
            add_endings(job, word->value, again);
    }
}

static void add_for_script(const Job *job, const char *command);

/* For `bash -c '...'` and `eval "..."`. */
static void
add_for_nested(const Job *job, const GPtrArray *words, const LpWord *script)
{
    const LpWord *first = words->pdata[0];
    g_autofree char *runner = g_path_get_basename(first->value);
    const LpWord *flag = words->len > 2 ? words->pdata[1] : NULL;
    g_autofree char *start = g_strjoin(" ", lp_shell_among(runner, SHELLS) ? "*sh" : runner,
                                       flag != NULL ? flag->typed : NULL, NULL);
    g_autofree char *quote = g_strndup(script->typed, strspn(script->typed, "'\"") > 0);
    g_autoptr(GPtrArray) openings = lp_strings_new();

    for (const char *const *gap = (const char *[]){ "*", "", quote, NULL }; *gap != NULL; gap++)
        g_ptr_array_add(openings, g_strconcat(start, " ", *gap, NULL));
    add_for_script(&(Job){ job->meaning, job->rules, openings, quote }, script->value);
}

static void
add_for_words(const Job *job, const GPtrArray *words)
{
    const LpWord *first = words->pdata[0];
    g_autofree char *runner = g_path_get_basename(first->value);

    for (guint i = 1; i < words->len && !lp_names_program(job->meaning, first); i++) {
        const LpWord *word = words->pdata[i];

        if (word->kind == LP_WORD_OPERAND && lp_shell_among(runner, SHELLS " eval") &&
            strchr(word->value, ' ') != NULL) {
            add_for_nested(job, words, word);
            return;
        }
        if (lp_names_program(job->meaning, word)) {
            g_autoptr(GPtrArray) openings = lp_strings_new();

            /* The client sees through some wrappers. A pipeline it compares as one text, so a rule
             * for each wrapper there would close next to nothing. */
            LP_EACH (const char, opening, job->openings) {
                lp_strings_add(openings, opening);
                if (needs(job->meaning, LP_WORD_PIPE))
                    continue;
                g_ptr_array_add(openings, g_strconcat(opening, runner, " *", NULL));
                g_ptr_array_add(openings, g_strconcat(opening, runner, i > 1 ? " * " : " ", NULL));
            }
            add_for_program(&(Job){ job->meaning, job->rules, openings, job->closing }, words, i);
            return;
        }
    }
    /* In `echo FILE | xargs cat`, echo is not the one to ban. */
    if (lp_names_program(job->meaning, first) || !lp_shell_among(runner, "echo printf cd pushd") ||
        ((const LpWord *)words->pdata[MAX(words->len, 2) - 2])->kind == LP_WORD_REDIRECT)
        add_for_program(job, words, 0);
}

/* A bare star around a pipeline would stop every mention of it, so the rule keeps an operator. */
static void
add_for_framed(const Job *job, const LpScript *script, const LpShellNode *pipeline)
{
    g_autofree char *text = lp_shell_source(script, pipeline);
    g_autoptr(GPtrArray) words = lp_words_of(script, pipeline);
    g_autoptr(GPtrArray) bare = lp_strings_new();

    if (!lp_equal(text, job->meaning->command) || *job->closing != '\0')
        return;
    add_for_program(&(Job){ job->meaning, bare, job->openings, "" }, words, 0);
    for (const LpPipelineFrame *frame = lp_pipeline_frames; frame->start != NULL; frame++)
        LP_EACH (const char, rule, bare) {
            g_autofree char *inner =
                g_strndup(rule + strlen("Bash("), strlen(rule) - strlen("Bash()"));
            g_autofree char *pattern = g_strconcat(frame->start, inner, frame->end, NULL);
            g_autofree char *escaped = lp_text_replace(pattern, "[()]", "\\\\\\0");
            g_autofree char *framed = g_strdup_printf("Bash(%s)", escaped);

            if (lp_pattern_matches(pattern, script->source))
                lp_strings_add(job->rules, framed);
        }
}

static void
add_for_script(const Job *job, const char *command)
{
    g_autoptr(LpScript) script = lp_shell_parse(command, NULL);

    if (script == NULL)
        return;
    LP_EACH (const LpShellNode, simple, script->commands) {
        bool piped = needs(job->meaning, LP_WORD_PIPE) && simple->parent->kind == LP_SH_PIPELINE;
        g_autoptr(GPtrArray) words = lp_words_of(script, piped ? simple->parent : simple);

        if (words->len > 0)
            add_for_words(job, words);
        if (words->len > 0 && piped)
            add_for_framed(job, script, simple->parent);
    }
}

void
lp_candidates_for_command(const LpMeaning *meaning, const char *command, GPtrArray *rules)
{
    g_autoptr(GPtrArray) openings = lp_strings_new();

    /* The client takes redirections off a command before it compares that with a Bash rule. */
    if (needs(meaning, LP_WORD_REDIRECT))
        return;
    lp_strings_add(openings, "");

    add_for_script(&(Job){ meaning, rules, openings, "" }, command);
}
