#include "shell/words.h"
#include "tests/shell/cases.h"
#include "tests/testing.h"

#define HOME "/home/me"
#define CWD "/home/me/my app"

static const char *const kind_names[] = {
    [LP_SH_LIST] = "list",
    [LP_SH_AND_OR] = "and-or",
    [LP_SH_PIPELINE] = "pipeline",
    [LP_SH_SUBSHELL] = "subshell",
    [LP_SH_GROUP] = "group",
    [LP_SH_IF] = "if",
    [LP_SH_FOR] = "for",
    [LP_SH_WHILE] = "while",
    [LP_SH_CASE] = "case",
    [LP_SH_FUNCTION] = "function",
    [LP_SH_TEST] = "test",
    [LP_SH_SIMPLE] = "simple",
    [LP_SH_ASSIGNMENT] = "assign",
    [LP_SH_ARRAY] = "array",
    [LP_SH_REDIRECT] = "redirect",
    [LP_SH_HERE_DOCUMENT] = "here",
    [LP_SH_WORD] = "word",
    [LP_SH_ESCAPE] = "escape",
    [LP_SH_SINGLE_QUOTED] = "single",
    [LP_SH_ANSI_QUOTED] = "ansi",
    [LP_SH_DOUBLE_QUOTED] = "double",
    [LP_SH_TILDE] = "tilde",
    [LP_SH_PARAMETER] = "parameter",
    [LP_SH_COMMAND_SUBSTITUTION] = "command",
    [LP_SH_PROCESS_SUBSTITUTION] = "process",
    [LP_SH_ARITHMETIC] = "arithmetic",
    [LP_SH_GLOB] = "glob",
    [LP_SH_BRACE] = "brace",
};

/* kind(children), or kind(source) for a leaf. Literals and words of one part go unnamed. */
static void
draw(GString *out, const LpScript *script, const LpShellNode *node)
{
    bool named =
        kind_names[node->kind] != NULL && (node->kind != LP_SH_WORD || node->children->len != 1);

    if (named)
        g_string_append_printf(out, "%s(", kind_names[node->kind]);
    if (node->children->len == 0)
        g_string_append_len(out, script->source + node->start, (gssize)(node->end - node->start));
    for (guint i = 0; i < node->children->len; i++) {
        g_string_append(out, i > 0 ? " " : "");
        draw(out, script, node->children->pdata[i]);
    }
    g_string_append(out, named ? ")" : "");
}

static void
add_or_unknown(GPtrArray *items, char *text)
{
    g_ptr_array_add(items, text != NULL ? text : g_strdup("?"));
}

static void
show_tree(GPtrArray *items, const LpScript *script)
{
    LP_EACH (LpShellNode, node, script->root->children) {
        GString *out = g_string_new(NULL);

        draw(out, script, node);
        g_ptr_array_add(items, g_string_free(out, false));
    }
}

static void
show_commands(GPtrArray *items, const LpScript *script)
{
    LP_EACH (LpShellNode, command, script->commands)
        g_ptr_array_add(items, lp_shell_source(script, command));
}

static void
show_values(GPtrArray *items, const LpScript *script)
{
    g_autoptr(GPtrArray) words = lp_shell_children(script->commands->pdata[0], LP_SH_WORD);

    LP_EACH (LpShellNode, word, words)
        add_or_unknown(items, lp_shell_value(word, HOME, CWD));
}

static void
show_folders(GPtrArray *items, const LpScript *script)
{
    LP_EACH (LpShellNode, command, script->commands)
        add_or_unknown(items, lp_shell_folder(command, HOME, CWD));
}

static void
show_paths(GPtrArray *items, const LpScript *script)
{
    LP_EACH (LpShellNode, command, script->commands) {
        g_autoptr(GPtrArray) paths = lp_shell_paths(script, command, HOME, CWD);

        LP_EACH (LpShellPath, path, paths)
            g_ptr_array_add(items, g_strjoin(" + ", path->absolute, path->pattern, NULL));
    }
}

static const struct {
    const char *key;
    void (*show)(GPtrArray *items, const LpScript *script);
} views[] = {
    { "tree", show_tree },       { "commands", show_commands }, { "values", show_values },
    { "folders", show_folders }, { "paths", show_paths },
};

static void
test_parsed(void **state)
{
    g_autofree char *source = lp_case_text(*state, "source");
    g_autoptr(LpScript) script = lp_shell_parse(source, NULL);
    int checked = 0;

    assert_non_null(script);
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        g_autofree char *expected = lp_case_text(*state, views[i].key);
        g_autoptr(GPtrArray) items = lp_strings_new();

        if (expected == NULL)
            continue;
        views[i].show(items, script);

        g_autofree char *actual = lp_strings_join(items, " · ");

        assert_string_equal(actual, expected);
        checked++;
    }
    assert_true(checked > 0);
}

static void
assert_refused(const char *source, const char *cause)
{
    g_autoptr(GError) error = NULL;

    assert_null(lp_shell_parse(source, &error));
    if (strstr(error->message, cause) == NULL)
        fail_msg("\"%s\" lacks \"%s\"", error->message, cause);
}

static void
test_refused(void **state)
{
    g_autofree char *source = lp_case_text(*state, "source");
    g_autofree char *cause = lp_case_text(*state, "cause");

    assert_refused(source, cause);
}

static void
test_limits(G_GNUC_UNUSED void **state)
{
    static const char *const openers[] = {
        "( ", "$(", "${a:-", "\"$(", "{ ", "if ", "$((", "f() { "
    };
    g_autofree char *longest = g_strnfill(LP_SHELL_MAX_LENGTH, 'a');
    g_autofree char *too_long = g_strconcat(longest, "a", NULL);
    g_autoptr(LpScript) script = lp_shell_parse(longest, NULL);

    assert_non_null(script);
    assert_refused(too_long, "longer than");
    for (size_t i = 0; i < G_N_ELEMENTS(openers); i++) {
        g_autoptr(GString) nested = g_string_new(NULL);

        for (int depth = 0; depth < 20000; depth++)
            g_string_append(nested, openers[i]);
        assert_refused(nested->str, "nested more than");
    }
}

static char *
random_source(GRand *rand)
{
    static const char *const pieces[] = {
        "a", "b=", " ",  " ",   " ",     "\n", ";",     "&",   "|",    "(",   ")",   "{", "}",
        "<", ">",  "<<", "'",   "\"",    "\\", "$",     "`",   "~",    "*",   "[",   "]", "#",
        "é", ",",  "/",  "if ", "then ", "fi", "case ", "in ", "esac", "[[ ", " ]]",
    };
    GString *source = g_string_new(NULL);

    for (int count = g_rand_int_range(rand, 0, 12); count > 0; count--)
        g_string_append(source, pieces[g_rand_int_range(rand, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(source, false);
}

static void
assert_spans_nest(const LpShellNode *node)
{
    size_t at = node->start;

    LP_EACH (LpShellNode, child, node->children) {
        assert_ptr_equal(child->parent, node);
        assert_true(at <= child->start);
        assert_spans_nest(child);
        if (child->kind != LP_SH_HERE_DOCUMENT)
            at = child->end;
    }
    assert_true(at <= node->end);
}

static void
test_any_text_gives_a_sound_tree_or_an_error(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);

    for (int i = 0; i < 50000; i++) {
        g_autofree char *source = random_source(rand);
        g_autoptr(GError) error = NULL;
        g_autoptr(LpScript) script = lp_shell_parse(source, &error);

        assert_true((script == NULL) == (error != NULL));
        if (script != NULL)
            assert_spans_nest(script->root);
    }
}

static void
test_quoted_text_reads_back(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    g_autofree char *untouched = lp_shell_quote("../café/a-b_c.txt");

    assert_string_equal(untouched, "../café/a-b_c.txt");
    for (int i = 0; i < 2000; i++) {
        g_autofree char *text = random_source(rand);
        g_autofree char *quoted = lp_shell_quote(text);
        g_autofree char *escaped = lp_shell_escape_double(text);
        g_autofree char *source = g_strdup_printf("echo %s \"%s\"", quoted, escaped);
        g_autoptr(LpScript) script = lp_shell_parse(source, NULL);

        assert_non_null(script);
        for (guint word = 1; word <= 2; word++) {
            g_autofree char *value = lp_shell_value(
                lp_shell_child(script->commands->pdata[0], LP_SH_WORD, word), NULL, NULL);

            assert_string_equal(value, text);
        }
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_limits),
        cmocka_unit_test(test_any_text_gives_a_sound_tree_or_an_error),
        cmocka_unit_test(test_quoted_text_reads_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL) +
               lp_cases_run("shell/grammar.cases", test_parsed) +
               lp_cases_run("shell/meaning.cases", test_parsed) +
               lp_cases_run("shell/refused.cases", test_refused) >
           0;
}
