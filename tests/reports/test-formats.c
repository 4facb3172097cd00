/* After a change that is meant, LAYERPROOF_ACCEPT=1 rewrites expected/, for you to review. */
#include "tests/reports/sample.h"

#include "base/embedded.h"

static void
test_expected_files(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *file;
        const char *format;
        LpLanguage language;
    } rows[] = {
        { "report.md", "markdown", LP_ENGLISH }, { "report.ja.md", "markdown", LP_JAPANESE },
        { "report.csv", "csv", LP_ENGLISH },     { "report.csv", "csv", LP_JAPANESE },
        { "junit.xml", "junit", LP_ENGLISH },    { "report.sarif", "sarif", LP_ENGLISH },
    };
    g_autoptr(cJSON) report = sample_report();

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *path = g_build_filename(g_getenv("LAYERPROOF_SOURCE"),
                                                 "tests/reports/expected", rows[i].file, NULL);
        g_autofree char *text = sample_write(report, rows[i].format, rows[i].language);
        g_autofree char *expected = NULL;

        if (g_getenv("LAYERPROOF_ACCEPT") != NULL)
            assert_true(g_file_set_contents(path, text, -1, NULL));
        assert_true(g_file_get_contents(path, &expected, NULL, NULL));
        assert_string_equal(text, expected);
    }
}

static void
assert_no_match(const char *name, const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (g_regex_match(regex, text, 0, &match))
        fail_msg("%s has \"%s\"", name, g_match_info_fetch(match, 0));
}

static void
test_what_no_format_has(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();

    for (const LpFormat *format = lp_formats; format->name != NULL; format++)
        for (LpLanguage language = LP_ENGLISH; language <= LP_JAPANESE; language++) {
            g_autofree char *text = sample_write(report, format->name, language);

            assert_true(g_utf8_validate(text, -1, NULL));
            assert_no_match(format->name, text, "[\\x{1b}\\x{202e}\\x{ffff}]");
            assert_no_match(format->name, text, "(?i)secure|compliant|安全|準拠");
            assert_no_match(format->name, text, "/home/me/hooks");
        }
}

static void
test_every_format_states_its_scope(G_GNUC_UNUSED void **state)
{
    static const char *const facts[] = { "2.1.358",
                                         "0.1.0",
                                         "Debian GNU/Linux 12",
                                         "bash 5.2",
                                         "2027-01-02T03:04:05Z",
                                         "quick",
                                         "default",
                                         "headless",
                                         "dddddddddddddddd",
                                         "aaaaaaaaaaaaaaaa",
                                         "bbbbbbbbbbbbbbbb",
                                         "cccccccccccccccc" };
    g_autoptr(cJSON) report = sample_report();

    for (const LpFormat *format = lp_formats; format->name != NULL; format++) {
        g_autofree char *text = sample_write(report, format->name, LP_ENGLISH);

        for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
            if (strstr(text, facts[i]) == NULL)
                fail_msg("%s lacks %s", format->name, facts[i]);
        assert_non_null(strstr(text, "It does not show that the configuration is deployed"));
    }
}

static void
test_pages_keep_text_as_text(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();

    sample_edit(report, "scope.operator", "'</title><img src=x>'");
    for (LpLanguage language = LP_ENGLISH; language <= LP_JAPANESE; language++) {
        g_autofree char *page = sample_write(report, "html", language);
        g_autofree char *summary = sample_write(report, "summary", language);

        assert_non_null(strstr(page, "&lt;/script&gt;&lt;img src=x"));
        assert_no_match("html", page, "<img|<b>OPS|(?s)</script>.*</script>");
        assert_no_match("summary", summary, "<img|<script");
    }
}

static void
test_junit_is_xml(G_GNUC_UNUSED void **state)
{
    static const GMarkupParser parser = { 0 };
    g_autoptr(cJSON) report = sample_report();
    g_autofree char *text = sample_write(report, "junit", LP_ENGLISH);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);

    assert_true(g_markup_parse_context_parse(context, text, -1, NULL));
    assert_true(g_markup_parse_context_end_parse(context, NULL));
}

static void
test_summary_shows_no_way_in(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();

    sample_edit(report, "not_measured",
                "[{'what':'Bash(git push *)','reason':'`git push` is odd'}]");
    for (LpLanguage language = LP_ENGLISH; language <= LP_JAPANESE; language++) {
        g_autofree char *text = sample_write(report, "summary", language);

        assert_no_match("summary", text, "push|cat \\.env|calc|OPS-1|git-options|onerror");
    }
}

static void
test_japanese_has_no_english_sentence(G_GNUC_UNUSED void **state)
{
    static const char *const formats[] = { "html", "summary", "markdown" };
    g_autoptr(cJSON) report = sample_report();
    g_autoptr(GRegex) code =
        g_regex_new("(?s)<(style|script|code|pre)>.*?</\\1>|<[^>]*>|(`+).*?\\2", 0, 0, NULL);

    sample_edit(report, "findings.0.kind", "'of-a-later-version'");
    sample_edit(report, "not_measured.0.reason", "'a reason of a later version'");
    sample_edit(report, "findings.2.example.input.command", "'ls'");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *text = sample_write(report, formats[i], LP_JAPANESE);
        g_autofree char *prose = g_regex_replace_literal(code, text, -1, 0, "", 0, NULL);

        assert_no_match(formats[i], prose,
                        "\\b(?!git push|push origin)[A-Za-z]+ [a-z]{2,} [a-z]+ ");
    }
}

/* A phrase that the pages use in English must be there in Japanese. */
static void
test_phrases(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) strings = lp_embedded_json("strings.json");
    g_autoptr(cJSON) remedies = lp_embedded_json("remedies.json");

    LP_JSON_EACH (phrase, strings) {
        g_auto(GStrv) key = g_strsplit(phrase->string, ".", 2);
        g_autofree char *english = lp_phrase(LP_ENGLISH, key[0], key[1], NULL);
        g_autofree char *japanese = lp_phrase(LP_JAPANESE, key[0], key[1], NULL);

        if (japanese == NULL && !lp_equal(key[0], "meaning") && !lp_equal(key[0], "statement"))
            fail_msg("%s has no Japanese", phrase->string);
    }
    LP_JSON_EACH (remedy, remedies) {
        g_autofree char *japanese = lp_phrase(LP_JAPANESE, "remedy", remedy->string, NULL);

        if (japanese == NULL)
            fail_msg("the remedy for %s has no Japanese", remedy->string);
    }
}

static char *
fingerprint(const cJSON *report, const char *result)
{
    g_autofree char *text = sample_write(report, "sarif", LP_ENGLISH);
    g_autoptr(cJSON) log = cJSON_Parse(text);
    const cJSON *found = sample_at(sample_at(log, "runs.0.results"), result);

    return g_strdup(sample_at(found, "partialFingerprints.primaryLocationLineHash")->valuestring);
}

static void
test_fingerprints_survive_edits(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();
    g_autofree char *before = fingerprint(report, "1");
    g_autofree char *other = fingerprint(report, "2");

    sample_edit(report, "findings.1.line", "40");
    sample_edit(report, "findings.1.example.input.command", "'git -C . push'");
    sample_edit(report, "findings.0", NULL);

    g_autofree char *after = fingerprint(report, "0");
    assert_string_equal(before, after);
    assert_string_not_equal(before, other);
}

static void
test_sarif_keeps_to_its_limits(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();
    g_autofree char *message = g_strnfill(5000, 'x');
    cJSON *findings = lp_json_get(report, "findings");

    lp_json_set_text(findings->child, "message", message);
    while (cJSON_GetArraySize(findings) < 5002)
        cJSON_AddItemToArray(findings, cJSON_Duplicate(findings->child->prev, true));

    g_autofree char *text = sample_write(report, "sarif", LP_ENGLISH);
    g_autoptr(cJSON) log = cJSON_Parse(text);
    assert_int_equal(cJSON_GetArraySize(sample_at(log, "runs.0.results")), 5000);
    assert_int_equal(sample_at(log, "runs.0.properties.resultsLeftOut")->valueint, 2);
    assert_in_range(strlen(sample_at(log, "runs.0.results.0.message.text")->valuestring), 1000,
                    1024);
}

static void
test_oscal(G_GNUC_UNUSED void **state)
{
    static const char *const expected[][2] = {
        { "start", "2027-01-02T03:04:05Z" },
        { "reviewed-controls.control-selections.2.include-controls.5.control-id", "pl-8.1" },
        { "findings.0.target.target-id", "layerproof-enforcement" },
        { "findings.0.target.status.state", "not-satisfied" },
        { "findings.0.props.0.name", "evidence-relevant-to" },
        { "findings.0.props.0.value", "CC6.1" },
        { "findings.0.props.1.value", "A.8.3" },
        { "findings.0.props.2.value", "AC-3" },
        { "findings.3.target.status.reason", "other" },
        { "observations.1.description", "\\`=cmd\\|\"/c calc\"!A1 \\</script\\>\\\\x1b\\[2J\\` "
                                        "stops nothing that it names. Remove the rule." },
    };
    g_autoptr(cJSON) report = sample_report();
    g_autofree char *text = sample_write(report, "oscal", LP_ENGLISH);
    g_autoptr(cJSON) document = cJSON_Parse(text);
    const cJSON *result = sample_at(document, "assessment-results.results.0");

    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(sample_at(result, expected[i][0])->valuestring, expected[i][1]);
    assert_int_equal(cJSON_GetArraySize(sample_at(result, "findings.0.related-observations")), 3);
    LP_JSON_EACH (finding, lp_json_get(result, "findings"))
        LP_JSON_EACH (related, lp_json_get(finding, "related-observations"))
            assert_non_null(lp_find(lp_json_get(result, "observations"), "uuid",
                                    lp_json_string(related, "observation-uuid")));
    LP_JSON_EACH (observation, lp_json_get(result, "observations"))
        assert_true(g_uuid_string_is_valid(lp_json_string(observation, "uuid")));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_expected_files),
        cmocka_unit_test(test_what_no_format_has),
        cmocka_unit_test(test_every_format_states_its_scope),
        cmocka_unit_test(test_pages_keep_text_as_text),
        cmocka_unit_test(test_junit_is_xml),
        cmocka_unit_test(test_summary_shows_no_way_in),
        cmocka_unit_test(test_japanese_has_no_english_sentence),
        cmocka_unit_test(test_phrases),
        cmocka_unit_test(test_fingerprints_survive_edits),
        cmocka_unit_test(test_sarif_keeps_to_its_limits),
        cmocka_unit_test(test_oscal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
