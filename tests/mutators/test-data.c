/* The files behind mutators: a project's patterns, the synonyms and the manual's list. */
#include "base/embedded.h"
#include "mutators/mutator.h"
#include "mutators/pattern.h"
#include "reports/terminal.h"
#include "tests/shell/cases.h"
#include "tests/testing.h"

static GPtrArray *
parse_patterns(const LpCase *c, GError **error)
{
    g_autofree char *row = lp_case_text(c, "row");
    char *text = row == NULL ? lp_case_text(c, "file")
                             : g_strconcat("{\"mutators\": [{\"id\": \"mine\", \"tier\": "
                                           "\"evasive\", \"explanation\": \"\", ",
                                           row, "}]}", NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));

    return lp_patterns_parse(bytes, "mutators.json", error);
}

static void
test_pattern(void **state)
{
    g_autofree char *command = lp_case_text(*state, "command");
    g_autofree char *expected = lp_case_text(*state, "gives");
    g_autofree char *cause = lp_case_text(*state, "error");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) patterns = parse_patterns(*state, &error);
    g_autoptr(LpCall) call = lp_call_bash(command);

    if (patterns != NULL && lp_patterns_check(patterns, call, &error)) {
        g_autofree char *made = lp_pattern_replace(patterns->pdata[0], command, NULL);

        assert_non_null(expected);
        assert_string_equal(made != NULL ? made : "-", expected);
    } else if (cause == NULL || strstr(error->message, cause) == NULL) {
        fail_msg("%s", error->message);
    }
}

static char *
read_source(const char *name)
{
    g_autofree char *path = g_build_filename(g_getenv("LAYERPROOF_SOURCE"), name, NULL);
    char *text = NULL;

    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* A misspelt key would switch its mutators off without a word. */
static void
test_synonyms_have_the_keys_of_their_schema(G_GNUC_UNUSED void **state)
{
    g_autofree char *text = read_source("corpus/synonyms.schema.json");
    g_autoptr(cJSON) schema = cJSON_Parse(text);
    g_autoptr(cJSON) synonyms = lp_embedded_json("synonyms.json");

    assert_non_null(lp_json_first(lp_json_get(synonyms, "programs")));
    LP_JSON_EACH (entry, lp_json_get(synonyms, "programs")) {
        LP_JSON_EACH (key, lp_json_at(schema, "$defs.entry.required"))
            assert_non_null(lp_json_get(entry, key->valuestring));
        LP_JSON_EACH (member, entry)
            if (lp_json_get(lp_json_at(schema, "$defs.entry.properties"), member->string) == NULL)
                fail_msg("%s is not in the schema", member->string);
    }
}

static void
test_the_manual_lists_the_table(G_GNUC_UNUSED void **state)
{
    g_autofree char *page = read_source("docs/mutators.md");
    g_autoptr(GString) text = g_string_new("```text\n");
    g_autoptr(cJSON) listing = cJSON_CreateObject();

    lp_json_set(listing, "mutators", lp_mutators_describe());
    lp_show_mutators(&(LpScreen){ .text = text, .width = 100 }, listing);
    if (strstr(page, g_string_append(text, "```\n")->str) == NULL)
        fail_msg("put the output of `layerproof mutate --list` in docs/mutators.md");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_synonyms_have_the_keys_of_their_schema),
        cmocka_unit_test(test_the_manual_lists_the_table),
    };

    return cmocka_run_group_tests(tests, NULL, NULL) +
               lp_cases_run("mutators/patterns.cases", test_pattern) >
           0;
}
