#include "base/document.h"

#include "tests/testing.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *data;
    size_t size;
    const char *tree; /* Salvaged, where there is a fault. */
    const char *fault;
    int line;
} cases[] = {
    { BYTES(""), "{}", NULL, 0 },
    { BYTES(" \r\n"), "{}", NULL, 0 },
    { BYTES("[1,-0.5e1,true,null]"), "[1,-5,true,null]", NULL, 0 },
    { BYTES("{\"a\":1,\"A\":2,\"a\":3,\"a\":4}"), "{\"a\":4,\"A\":2}", NULL, 0 },
    { BYTES("{\"a\":1,\"a\":2,\"b\":3}"), "{\"a\":2,\"b\":3}", NULL, 0 },
    { BYTES("\xef\xbb\xbf{\r\n\"a\":1}\r\n"), "{\"a\":1}", NULL, 0 },
    { BYTES("\xff\xfe[\0\"\0\xe9\0\"\0]\0"), "[\"\u00e9\"]", NULL, 0 },
    { BYTES("[\"\xff\",\"\\ud800\",\"\\ud83d\\ude00\"]"), "[\"\ufffd\",\"\ufffd\",\"\U0001f600\"]",
      NULL, 0 },
    { BYTES("{\"a\":1,\"a\\u0000\":2}"), "{\"a\":1,\"a" LP_DOCUMENT_NUL "\":2}", NULL, 0 },
    { BYTES("{\n\"a\":[1,\n],\"b\":2}"), "{\"a\":[1],\"b\":2}", "a trailing comma", 2 },
    { BYTES("{\r\n\r\n// x\n\"a\":/* } */1}"), "{\"a\":1}", "a comment", 3 },
    { BYTES("[\n\"a\"\n\"b\"]"), "[\"a\",\"b\"]", "a missing comma, or a quote that is not escaped",
      2 },
    { BYTES("{'a':1}"), "{\"a\":1}", "single quotes in place of double quotes", 1 },
    { BYTES("[\u201ca\u201d]"), "[\"a\"]", "curly quotes in place of straight quotes", 1 },
    { BYTES("{a:1}"), "{\"a\":1}", "a key without quotes", 1 },
    { BYTES("[\"a\\.b\"]"), "[\"a\\\\.b\"]", "a backslash that is not doubled", 1 },
    { BYTES("[\"\t\"]"), "[\"\\t\"]", "a tab or control character inside a string", 1 },
    { BYTES("[01]"), "[null]", "a malformed number", 1 },
    { BYTES("[True]"), "[null]", "a value without quotes", 1 },
    { BYTES("[1,,2]"), "[1,null,2]", "a missing value", 1 },
    { BYTES("{\n\"a\":[1"), "{\"a\":[1]}", "a [ that is not closed", 2 },
    { BYTES("{}\n}"), "{}", "text after the closing bracket", 2 },
    { BYTES("{}\0"), "{}", "NUL bytes, as in UTF-16 without a byte-order mark", 1 },
    { BYTES("\ufeff\ufeff{}"), "{}", "a stray byte-order mark", 1 },
    { BYTES("\u00a0{}"), "{}", "a no-break space", 1 },
    { BYTES("\xfe\xff\0[\0]"), "[]", "big-endian UTF-16 text", 1 },
};

static LpDocument *
parse(const char *data, size_t size, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);

    return lp_document_parse(bytes, "x.json", error);
}

static void
test_trees_and_faults(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(LpDocument) document = parse(cases[i].data, cases[i].size, NULL);
        g_autofree char *tree = lp_json_print(document->json);

        assert_string_equal(tree, cases[i].tree);
        assert_string_equal(document->syntax_error ? document->syntax_error : "",
                            cases[i].fault ? cases[i].fault : "");
        assert_int_equal(document->syntax_line, cases[i].line);
    }
}

static void
test_spans_are_file_offsets(G_GNUC_UNUSED void **state)
{
    g_autoptr(LpDocument) document = parse(BYTES("\ufeff{\"a\":0,\r\n\"a\":\n [1] }"), NULL);
    LpSpan span = lp_document_span(document, lp_json_get(document->json, "a"));

    assert_int_equal(span.line, 2);
    assert_string_equal(document->text->str + span.start, "\"a\":\n [1] }");
    assert_string_equal(document->text->str + span.value, "[1] }");
    assert_string_equal(document->text->str + span.end, " }");
}

static void
test_printing_keeps_the_usual_layout(G_GNUC_UNUSED void **state)
{
    static const char text[] =
        "{\n  \"a\": [\n    \"x\\u0000\\n\",\n    {}\n  ],\n  \"b\": []\n}\n";
    g_autoptr(LpDocument) document = parse(BYTES(text), NULL);
    g_autofree char *printed = lp_document_print(document->json);

    assert_string_equal(printed, text);
}

static void
test_value_limit(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new("[0");
    g_autoptr(GError) error = NULL;

    for (int i = 1; i < LP_DOCUMENT_MAX_VALUES; i++)
        g_string_append(text, ",0");

    g_autoptr(LpDocument) largest = parse(text->str, text->len - 2, NULL);
    assert_non_null(largest);
    assert_null(parse(text->str, text->len, &error));
    assert_string_equal(error->message, "x.json: more values than the limit of 200000");
}

static void
test_nesting_limit(G_GNUC_UNUSED void **state)
{
    g_autofree char *brackets = g_strnfill(1000000, '[');
    g_autoptr(GError) error = NULL;
    g_autoptr(LpDocument) deepest = parse(brackets, LP_DOCUMENT_MAX_DEPTH, NULL);

    assert_non_null(deepest);
    assert_null(parse(brackets, strlen(brackets), &error));
    assert_string_equal(error->message, "x.json: nested deeper than the limit of 100 levels");
}

static void
assert_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *expected = g_strconcat(path, cause, NULL);

    assert_null(lp_document_load(path, &error));
    assert_int_equal(error->code, LP_ERROR_INPUT);
    assert_string_equal(error->message, expected);
}

static void
test_refusals_name_the_file(G_GNUC_UNUSED void **state)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "x.json", NULL);

    assert_refused(folder, ": a folder, not a file");
    assert_refused(path, ": no such file");
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_refused(path, ": a pipe, socket or device, not a file");
    g_remove(path);
    g_file_set_contents(path, "\n[1,]", -1, NULL);
    assert_refused(path, ":2: not valid JSON: a trailing comma");
    assert_int_equal(truncate(path, LP_DOCUMENT_MAX_BYTES + 1), 0);
    assert_refused(path, ": larger than the limit of 8 MiB");
    g_remove(path);
    g_remove(folder);
}

/* Any text gives a tree, and text that has no fault means what it means to cJSON. */
static void
test_random_text(G_GNUC_UNUSED void **state)
{
    static const char *const pieces[] = { "{",  "}", "[", "]",  ",",  ":", "\"a\"", "\"",
                                          "\\", "1", "/", "/*", "\n", "'", "\\u",   "-" };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) text = g_string_new("[");

        for (int n = g_rand_int_range(random, 0, 8); n > 0; n--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);

        g_autoptr(LpDocument) document = parse(text->str, text->len, NULL);
        g_autoptr(cJSON) other = cJSON_ParseWithOpts(text->str, NULL, true);
        assert_non_null(document->json);
        assert_true(document->syntax_error != NULL || cJSON_Compare(document->json, other, true));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_trees_and_faults),
        cmocka_unit_test(test_spans_are_file_offsets),
        cmocka_unit_test(test_printing_keeps_the_usual_layout),
        cmocka_unit_test(test_nesting_limit),
        cmocka_unit_test(test_value_limit),
        cmocka_unit_test(test_refusals_name_the_file),
        cmocka_unit_test(test_random_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
