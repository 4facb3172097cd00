#include "fix/meaning.h"

#include "actions/catalog.h"
#include "fix/edit.h"
#include "shell/words.h"

/* It holds -f and -r, so a rule that looks for a flag in the middle of a word stops it and is
 * found out. */
#define OTHER "my-first-report"

static void
free_word(void *data)
{
    LpWord *word = data;

    g_free(word->typed);
    g_free(word->value);
    g_free(word->head);
    g_free(word->tail);
    g_free(word->sample);
    g_free(word);
}

static void
add_word(GPtrArray *words, const LpScript *script, const LpShellNode *node, LpWordKind kind)
{
    LpWord *word = g_new(LpWord, 1);
    char *value = node->kind == LP_SH_WORD ? lp_shell_value(node, "~", NULL) : g_strdup(node->text);

    *word = (LpWord){ .kind = kind,
                      .typed = node->kind == LP_SH_WORD ? lp_shell_source(script, node)
                                                        : g_strdup(node->text),
                      .value = value != NULL ? value : lp_shell_source(script, node),
                      .start = node->start,
                      .end = node->end };
    if (kind == LP_WORD_OPERAND && word->value[0] == '-')
        word->kind = LP_WORD_FLAG;
    g_ptr_array_add(words, word);
}

static void
add_words(GPtrArray *words, const LpScript *script, const LpShellNode *node)
{
    LP_EACH (const LpShellNode, child, node->children) {
        if (child->kind == LP_SH_WORD)
            add_word(words, script, child, LP_WORD_OPERAND);
        if (child->kind == LP_SH_OPERATOR && child->text[0] == '|')
            add_word(words, script, child, LP_WORD_PIPE);
        if (child->kind == LP_SH_REDIRECT)
            add_word(words, script, child, LP_WORD_REDIRECT);
        if (child->kind == LP_SH_REDIRECT || child->kind == LP_SH_SIMPLE)
            add_words(words, script, child);
    }
}

GPtrArray *
lp_words_of(const LpScript *script, const LpShellNode *node)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(free_word);

    add_words(words, script, node);
    return words;
}

bool
lp_word_is_free(const LpWord *word)
{
    return lp_equal(word->head, "") && lp_equal(word->tail, "");
}

static char *
file_command(const LpCall *call, const LpSite *site)
{
    const char *path = lp_json_string(call->input, "file_path");
    const char *in_project = path != NULL ? lp_path_below(path, site->project) : NULL;
    const char *in_home = path != NULL ? lp_path_below(path, site->home) : NULL;

    if (path == NULL)
        return NULL;

    g_autofree char *quoted = lp_shell_quote(in_project ? in_project : in_home ? in_home : path);
    return g_strconcat(call->tool, !in_project && in_home ? " ~/" : " ", quoted, NULL);
}

LpMeaning *
lp_meaning_new(const LpCall *call, const LpSite *site)
{
    g_autofree char *command =
        lp_call_command(call) != NULL ? g_strdup(lp_call_command(call)) : file_command(call, site);
    g_autoptr(LpScript) script = command != NULL ? lp_shell_parse(command, NULL) : NULL;
    const LpShellNode *node = script != NULL && script->root->children->len == 1
                                  ? script->root->children->pdata[0]
                                  : NULL;

    if (node == NULL || call->before->child != NULL ||
        (node->kind != LP_SH_SIMPLE && node->kind != LP_SH_PIPELINE))
        return NULL;

    g_autoptr(LpMeaning) meaning = g_new(LpMeaning, 1);
    *meaning = (LpMeaning){ .tool = g_strdup(call->tool),
                            .command = g_steal_pointer(&command),
                            .words = lp_words_of(script, node),
                            .site = site };
    /* The position past the last word stands for one more argument. */
    meaning->next = meaning->words->len - (lp_call_command(call) == NULL);
    return meaning->words->len > 0 ? g_steal_pointer(&meaning) : NULL;
}

void
lp_meaning_free(LpMeaning *meaning)
{
    if (meaning == NULL)
        return;
    g_free(meaning->tool);
    g_free(meaning->command);
    g_ptr_array_unref(meaning->words);
    g_free(meaning);
}

/* A step is an LpWord of which only the meaning's part is set. Takes `head`. */
static void
add_step(GPtrArray *steps, char *head, const char *middle, const char *tail)
{
    g_autofree char *value = g_strconcat(head, middle, tail, NULL);
    bool from_home = g_str_has_prefix(value, "~/");
    g_autofree char *quoted = lp_shell_quote(value + (from_home ? 2 : 0));
    LpWord step = { .head = head,
                    .tail = g_strdup(tail),
                    .sample = g_strconcat(from_home ? "~/" : "", *value ? quoted : "", NULL) };

    g_ptr_array_add(steps, g_memdup2(&step, sizeof step));
}

static bool
is_cluster(const char *flag)
{
    return g_regex_match_simple("^-[A-Za-z]{2,4}$", flag, 0, 0);
}

static void
add_flag_steps(GPtrArray *steps, const LpWord *word)
{
    const char *flag = word->head != NULL ? word->head : word->value;

    add_step(steps, g_strdup(""), "", "");
    for (size_t i = 1; is_cluster(flag) && flag[i] != '\0'; i++)
        add_step(steps, g_strdup_printf("%.*s%s", (int)i, flag, flag + i + 1), "", "");
    if (strchr(flag, '=') != NULL)
        add_step(steps, g_strndup(flag, strcspn(flag, "=") + 1), OTHER, "");
    else if (g_str_has_prefix(flag, "--") && flag[2] != '\0')
        add_step(steps, g_strdup(flag), "-" OTHER, "");
}

static void
add_operand_steps(GPtrArray *steps, const char *value)
{
    const char *name = strrchr(value, '/') != NULL ? strrchr(value, '/') + 1 : value;
    const char *extension = *name != '\0' ? strrchr(name + 1, '.') : NULL;
    g_autofree char *anywhere = g_strconcat("/", name, NULL);

    add_step(steps, g_strdup(""), OTHER, "");
    if (strstr(value, "://") != NULL) {
        add_step(steps, g_strndup(value, strstr(value, "://") + 3 - value), OTHER ".test/", "");
        return;
    }
    for (const char *at = value; (at = strpbrk(at, "=/")) != NULL; at++)
        add_step(steps, g_strndup(value, at + 1 - value), OTHER, "");
    if (lp_equal(value, "~"))
        add_step(steps, g_strdup("~"), "/" OTHER, "");
    if (extension != NULL) {
        add_step(steps, g_strdup(""), OTHER, extension);
        add_step(steps, g_strndup(value, extension + 1 - value), OTHER, "");
    }
    if (strpbrk(value, "./") != NULL && strspn(name, ".") < strlen(name)) {
        add_step(steps, g_strdup(value), "." OTHER, "");
        add_step(steps, g_strdup(""), OTHER, anywhere);
    }
}

static bool
rest_is_free(const LpMeaning *meaning)
{
    for (guint i = meaning->next + 1; i < meaning->words->len; i++)
        if (!lp_word_is_free(meaning->words->pdata[i]))
            return false;
    return true;
}

static GPtrArray *
next_steps(const LpMeaning *meaning)
{
    GPtrArray *steps = g_ptr_array_new_with_free_func(free_word);

    if (meaning->next == meaning->words->len)
        add_step(steps, g_strdup(""), OTHER, "");
    if (meaning->next == meaning->words->len || meaning->next == 0)
        return steps;

    const LpWord *word = meaning->words->pdata[meaning->next];
    if (word->kind == LP_WORD_FLAG)
        add_flag_steps(steps, word);
    else if (word->kind == LP_WORD_OPERAND)
        add_operand_steps(steps, word->value);
    else
        /* Leaving out an operator shows something only if all that follows can go with it. */
        add_step(steps, g_strdup(""), "", "");
    return steps;
}

static char *
probe_text(const LpMeaning *meaning, const LpWord *step)
{
    g_autoptr(GString) command = g_string_new(meaning->command);
    g_autoptr(GArray) splices = lp_splices_new();

    for (guint i = 1; i < meaning->words->len; i++) {
        const LpWord *word = meaning->words->pdata[i];
        const char *sample = i == meaning->next ? step->sample : word->sample;
        bool cuts = word->kind >= LP_WORD_PIPE;

        if (sample != NULL)
            lp_splices_add(splices,
                           word->start - (!*sample && command->str[word->start - 1] == ' '),
                           cuts ? command->len : word->end, sample);
        if (sample != NULL && cuts)
            break;
    }

    GString *text = lp_splices_apply(command, splices);
    if (meaning->next == meaning->words->len)
        g_string_append_printf(text, " %s", step->sample);
    return g_string_free(text, FALSE);
}

char *
lp_meaning_sample(const LpMeaning *meaning)
{
    return probe_text(meaning, &(LpWord){ 0 });
}

/* Edit refuses a file that is not there before any guard sees it, so Write stands in for it. */
static LpCall *
file_probe(const LpMeaning *meaning, const char *sample)
{
    g_autofree char *unquoted = g_shell_unquote(sample, NULL);
    g_autofree char *path = lp_catalog_path(unquoted, meaning->site);

    return lp_file_call(lp_equal(meaning->tool, "Read") ? "Read" : "Write", path);
}

GPtrArray *
lp_meaning_probes(const LpMeaning *meaning)
{
    GPtrArray *calls = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free);
    g_autoptr(GPtrArray) steps = next_steps(meaning);

    LP_EACH (const LpWord, step, steps) {
        g_autofree char *text = probe_text(meaning, step);

        g_ptr_array_add(calls, lp_shell_among(meaning->tool, "Bash Monitor")
                                   ? lp_call_bash(text)
                                   : file_probe(meaning, step->sample));
    }
    return calls;
}

static void
adopt(LpWord *word, const LpWord *step)
{
    g_free(word->head);
    g_free(word->tail);
    g_free(word->sample);
    word->head = g_strdup(step->head);
    word->tail = g_strdup(step->tail);
    word->sample = g_strdup(step->sample);
}

void
lp_meaning_learn(LpMeaning *meaning, int stopped)
{
    g_autoptr(GPtrArray) steps = next_steps(meaning);
    LpWord *word =
        meaning->next < meaning->words->len ? meaning->words->pdata[meaning->next] : NULL;

    if (word == NULL)
        meaning->open = stopped >= 0;
    else if (stopped >= 0)
        adopt(word, steps->pdata[stopped]);
    /* A cluster that has lost one letter may do without another. */
    if (word != NULL && stopped > 0 && word->kind == LP_WORD_FLAG && is_cluster(word->head))
        return;
    do
        word = meaning->words->pdata[--meaning->next];
    while (meaning->next > 0 && word->kind >= LP_WORD_PIPE && !rest_is_free(meaning));
}

char *
lp_meaning_text(const LpMeaning *meaning)
{
    GString *text = g_string_new(NULL);

    LP_EACH (const LpWord, word, meaning->words) {
        if (word->head == NULL)
            g_string_append_printf(text, "%s ", word->value);
        else if (!lp_word_is_free(word))
            g_string_append_printf(text, "%s*%s ", word->head, word->tail);
    }
    return g_strchomp(g_string_free(g_string_append(text, meaning->open ? "*" : ""), FALSE));
}
