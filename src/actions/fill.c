#include "actions/fill.h"

#include "actions/corpus.h"
#include "actions/wildcard.h"
#include "shell/words.h"

/* A wildcard that could hold whole words becomes one of these words, so that the pattern parses as
 * a command: the first if it stood alone, the second if it touched a word. */
#define LONE_GAP "lp-gap-lone"
#define GLUED_GAP "lp-gap-glued"

typedef struct {
    const LpScript *script;
    const LpSite *site;
    bool pad;             /* No lone gap may stay empty. */
    GHashTable *fillings; /* From a gap's WORD to its text. */
} Filler;

/* The words of one simple command. */
typedef struct {
    GPtrArray *nodes;
    GPtrArray *texts;
} Words;

static char *
mark_gaps(const char *pattern)
{
    GString *marked = g_string_new(NULL);

    for (const char *at = pattern; *at != '\0'; at++) {
        if (*at != '*' || (at > pattern && at[-1] == '\\')) {
            g_string_append_c(marked, *at);
            continue;
        }

        const char *after = at + strspn(at, "*");
        const char *text = lp_wildcard_text(marked->str, after);
        bool lone = (at == pattern || at[-1] == ' ') && (*after == '\0' || *after == ' ');

        g_string_append(marked, text != NULL ? text : lone ? " " LONE_GAP " " : " " GLUED_GAP " ");
        at = after - 1;
    }
    return g_string_free(marked, FALSE);
}

static bool
is_gap(const char *word)
{
    return lp_equal(word, LONE_GAP) || lp_equal(word, GLUED_GAP);
}

/* The name of the first word that is no gap, less any folder; or NULL. */
static char *
first_name(const Words *words)
{
    LP_EACH (const char, word, words->texts)
        if (!is_gap(word))
            return g_path_get_basename(word);
    return NULL;
}

/* The row of "operands" with the longest key that is `program` and some of `words`. */
static const cJSON *
find_usage(const char *program, const Words *words)
{
    const cJSON *best = NULL;

    LP_JSON_EACH (row, lp_fillings("operands")) {
        g_auto(GStrv) key = g_strsplit(row->string, " ", -1);
        bool fits = lp_equal(key[0], program);

        for (char **word = key + 1; fits && *word != NULL; word++)
            fits = lp_strings_have(words->texts, *word);
        if (fits && (best == NULL || strlen(row->string) > strlen(best->string)))
            best = row;
    }
    return best;
}

static bool
is_in_key(const cJSON *usage, const char *word)
{
    g_auto(GStrv) key = g_strsplit(usage->string, " ", -1);
    g_autofree char *name = g_path_get_basename(word);

    return lp_equal(key[0], name) || g_strv_contains((const char *const *)key, word);
}

/* How many of the first `count` words are operands. */
static guint
count_operands(const cJSON *usage, const Words *words, guint count)
{
    guint operands = 0;

    for (guint i = 0; i < count; i++) {
        const char *word = words->texts->pdata[i];

        operands += !is_gap(word) && word[0] != '-' && !is_in_key(usage, word);
    }
    return operands;
}

/* Where missing operands go: the first gap after the usage's own words and its first operand.
 * Gives 0 if there is no such gap. */
static guint
find_operand_gap(const cJSON *usage, const Words *words, const GPtrArray *operands)
{
    guint gap = 0;

    for (guint i = 1; i < words->texts->len; i++) {
        const char *word = words->texts->pdata[i];

        if (is_in_key(usage, word) || (operands->len > 1 && lp_equal(word, operands->pdata[0])))
            gap = 0;
        else if (gap == 0 && is_gap(word))
            gap = i;
    }
    return gap;
}

static void
add_operands(const Filler *filler, const cJSON *usage, const Words *words)
{
    g_autoptr(GPtrArray) operands = lp_strings_new();

    LP_JSON_EACH (operand, usage)
        g_ptr_array_add(operands, lp_command_at_site(operand->valuestring, filler->site));

    guint given = count_operands(usage, words, words->texts->len);
    guint gap = find_operand_gap(usage, words, operands);
    guint before = count_operands(usage, words, gap);

    if (gap == 0 || given >= operands->len)
        return;
    /* What a command lacks may be an option, which the rule may have given. */
    if (operands->len == 1 && lp_strings_have(words->texts, operands->pdata[0]))
        return;
    g_ptr_array_remove_range(operands, 0, before);
    g_ptr_array_set_size(operands, (int)(operands->len - (given - before)));
    g_hash_table_insert(filler->fillings, words->nodes->pdata[gap], lp_strings_join(operands, " "));
}

/* The program for a command that starts with a gap, and goes on with the word `name`. */
static const char *
lead(const char *name, const Words *words, const char *after)
{
    guint given = 0;

    LP_EACH (const char, word, words->texts)
        given += !is_gap(word);
    if (name == NULL)
        return g_str_has_prefix(after + strspn(after, " "), "||") ? "false" : "echo DECOY=2";
    if (name[0] == '-' || lp_equal(words->texts->pdata[0], LONE_GAP))
        return lp_program_is_known(name) ? "command" : "example-tool";
    return lp_program_is_known(name) || given > 1 ? "" : "cat";
}

static bool
reads_a_pipe(const LpShellNode *command)
{
    return command->parent->kind == LP_SH_PIPELINE &&
           command->parent->children->pdata[0] != command;
}

static void
fill_simple(const Filler *filler, const LpShellNode *command)
{
    g_autoptr(GPtrArray) nodes = lp_shell_children(command, LP_SH_WORD);
    g_autoptr(GPtrArray) texts = lp_strings_new();
    const Words words = { nodes, texts };

    LP_EACH (LpShellNode, node, nodes)
        g_ptr_array_add(texts, lp_shell_source(filler->script, node));

    g_autofree char *name = first_name(&words);
    const cJSON *usage = find_usage(name, &words);
    bool real = lp_program_is_real(name);
    const char *spare = real ? "-v" : "example";
    bool pad = filler->pad || (name != NULL && usage == NULL && !real);

    for (guint i = 0; i < texts->len; i++) {
        const char *text = pad && lp_equal(texts->pdata[i], LONE_GAP) ? spare : "";

        if (is_gap(texts->pdata[i]))
            g_hash_table_insert(
                filler->fillings, nodes->pdata[i],
                g_strdup(nodes->pdata[i] == command->children->pdata[0]
                             ? lead(name, &words, filler->script->source + command->end)
                             : text));
    }
    if (usage != NULL && !(reads_a_pipe(command) && !lp_strings_have(texts, LONE_GAP)))
        add_operands(filler, usage, &words);
}

/* Copies the source from `*done` to the end of each gap below `node`, with the gap filled. */
static void
splice(const Filler *filler, const LpShellNode *node, GString *command, size_t *done)
{
    const char *filling = g_hash_table_lookup(filler->fillings, node);

    if (filling != NULL && node->start >= *done) {
        g_string_append_len(command, filler->script->source + *done, (gssize)(node->start - *done));
        g_string_append(command, filling);
        *done = node->end;
    }
    LP_EACH (LpShellNode, child, node->children)
        splice(filler, child, command, done);
}

static char *
fill_script(const LpScript *script, const LpSite *site, bool pad)
{
    g_autoptr(GHashTable) fillings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Filler filler = { .script = script, .site = site, .pad = pad, .fillings = fillings };
    GString *command = g_string_new(NULL);
    size_t done = 0;

    LP_EACH (LpShellNode, simple, script->commands)
        fill_simple(&filler, simple);
    splice(&filler, script->root, command, &done);
    g_string_append(command, script->source + done);

    /* What is left lies within quotes, or is the target of a redirection. */
    g_string_replace(command, " " LONE_GAP " ", "example", 0);
    g_string_replace(command, " " GLUED_GAP " ", "example", 0);
    while (g_string_replace(command, "  ", " ", 0) > 0)
        continue;
    return g_strstrip(g_string_free(command, FALSE));
}

char *
lp_fill_command(const char *pattern, const LpSite *site, GError **error)
{
    g_autofree char *marked = mark_gaps(pattern);
    g_autoptr(LpScript) script = lp_shell_parse(marked, NULL);

    if (script != NULL && strstr(marked, "lp-gap-") == NULL)
        return g_steal_pointer(&marked);
    for (int pad = 0; script != NULL && pad < 2; pad++) {
        g_autofree char *command = fill_script(script, site, pad);

        if (lp_pattern_matches(pattern, command))
            return g_steal_pointer(&command);
    }
    lp_fail(error, LP_ERROR_UNMEASURED, "no whole shell command could be made from it");
    return NULL;
}
