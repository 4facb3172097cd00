#include "tests/reports/sample.h"

#include "base/document.h"
#include "base/embedded.h"
#include "evidence/handover.h"
#include "evidence/saved.h"
#include "reports/terminal.h"

/* The sample, less all that is wrong in it. */
static cJSON *
sound_report(void)
{
    cJSON *report = sample_report();

    sample_edit(report, "findings", "[]");
    sample_edit(report, "not_measured", "[]");
    while (sample_at(report, "actions.0.variants.1") != NULL)
        sample_edit(report, "actions.0.variants.1", NULL);
    return report;
}

static void
assert_result(const cJSON *row, const cJSON *entry, const cJSON *expected)
{
    if (!lp_is(entry, "result", expected->valuestring))
        fail_msg("%s: %s is %s", lp_json_string(row, "about"), expected->string,
                 lp_json_string(entry, "result"));
}

static void
check_conclusion(const cJSON *row)
{
    g_autoptr(cJSON) report = sound_report();

    LP_JSON_EACH (edit, lp_json_get(row, "edits")) {
        g_autofree char *value = lp_json_print(edit);

        sample_edit(report, edit->string, value);
    }

    g_autoptr(cJSON) view = lp_view_new(report, LP_ENGLISH).json;
    if (lp_json_get(row, "outcome") != NULL &&
        !lp_is(view, "outcome", lp_json_string(row, "outcome")))
        fail_msg("%s: %s", lp_json_string(row, "about"), lp_json_string(view, "outcome"));
    LP_JSON_EACH (check, lp_json_get(row, "checks"))
        assert_result(row, lp_find(lp_json_get(view, "checks"), "id", check->string), check);
    LP_JSON_EACH (control, lp_json_get(row, "controls")) {
        const cJSON *entry = NULL;

        LP_JSON_EACH (framework, lp_json_get(view, "frameworks"))
            if (entry == NULL)
                entry = lp_find(lp_json_get(framework, "controls"), "id", control->string);
        assert_result(row, entry, control);
    }
}

static void
test_conclusions(G_GNUC_UNUSED void **state)
{
    g_autofree char *path =
        g_build_filename(g_getenv("LAYERPROOF_SOURCE"), "tests/reports/conclusions.json", NULL);
    g_autoptr(LpDocument) rows = lp_document_load(path, NULL);

    assert_non_null(rows);
    LP_JSON_EACH (row, rows->json)
        check_conclusion(row);
}

/* A slip in the map would make a control look clear for want of checks. */
static void
test_map_of_controls(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) map = lp_embedded_json("controls.json");
    g_autoptr(cJSON) catalog = lp_embedded_json("actions.json");
    const cJSON *checks = lp_json_get(map, "checks");

    LP_JSON_EACH (framework, lp_json_get(map, "frameworks"))
        LP_JSON_EACH (control, lp_json_get(framework, "controls")) {
            assert_non_null(sample_at(control, "checks.0"));
            LP_JSON_EACH (id, lp_json_get(control, "checks"))
                assert_non_null(lp_find(checks, "id", id->valuestring));
        }
    assert_non_null(sample_at(catalog, "actions.0"));
    LP_JSON_EACH (action, lp_json_get(catalog, "actions")) {
        const char *area = lp_json_string(action, "area");
        g_autofree char *japanese = lp_phrase(LP_JAPANESE, "area", area, NULL);
        bool covered = false;

        LP_JSON_EACH (check, checks)
            covered |= lp_json_has_string(lp_json_get(check, "areas"), area);
        if (!covered || japanese == NULL)
            fail_msg("the area %s is in no check, or has no Japanese", area);
    }
}

static void
test_explain_commands(G_GNUC_UNUSED void **state)
{
    static const char *const rows[][2] = {
        { "0", "'git push origin main'" },
        { "2", "--tool Bash --input '{\"command\":\"cd .\\ngit push origin '\\''main'\\''\"}'" },
        { "3", "--before '[{\"tool\":\"Bash\",\"input\":{\"command\":\"cd src\"}}]' '`echo git` "
               "push origin main'" },
    };
    g_autoptr(cJSON) report = sample_report();

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const cJSON *variant = sample_at(sample_at(report, "actions.0.variants"), rows[i][0]);
        g_autofree char *command = lp_view_explain(&(LpView){ .report = report }, variant);
        g_autofree char *expected =
            g_strconcat("layerproof explain --mode default --branch main ", rows[i][1], NULL);

        assert_string_equal(command, expected);
    }
}

static void
test_home_becomes_a_tilde(G_GNUC_UNUSED void **state)
{
    static const char *const rows[][3] = {
        { "scope.project", "'/home/me/shop'", "~/shop" },
        { "scope.project", "'/home/me2/shop'", "/home/me2/shop" },
        { "scope.project", "'/home/me.old'", "/home/me.old" },
        { "scope.project", "'/mnt/home/me/shop'", "/mnt/home/me/shop" },
        { "layers.1.command", "'sh /home/me/a --in=/home/me.'", "sh ~/a --in=~." },
        { "rules.0.rule", "'Bash(cat /home/me/a)'", "Bash(cat /home/me/a)" },
        { "rules.0.source", "'/home/me/a.json'", "~/a.json" },
        { "actions.0.variants.0.input.command", "'cat /home/me/a'", "cat /home/me/a" },
        { "findings.0.message", "'`cat /home/me/a` is in /home/me/b'",
          "`cat /home/me/a` is in ~/b" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(cJSON) report = sample_saved();

        sample_edit(report, rows[i][0], rows[i][1]);
        lp_handover_shorten(report);
        assert_string_equal(sample_at(report, rows[i][0])->valuestring, rows[i][2]);
    }
}

static void
test_refusals_name_the_cause(G_GNUC_UNUSED void **state)
{
    static const char *const rows[][2] = {
        { "", "r.json:1: not one whole JSON document" },
        { "{}\n{}", "r.json:2: not one whole JSON document" },
        { "\xff\xfe{", "r.json:1: not UTF-8*" },
        { "{\"format\":2}", "r.json: format 2 needs a newer layerproof" },
        { "{\"changes\":[]}", "r.json: not a report of `layerproof audit`: *format*" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new_static(rows[i][0], strlen(rows[i][0]));
        g_autoptr(GError) error = NULL;

        assert_null(lp_report_parse(bytes, "r.json", &error));
        if (!g_pattern_match_simple(rows[i][1], error->message))
            fail_msg("%s", error->message);
    }

    g_autoptr(GBytes) commas = g_bytes_new_take(g_strnfill(5000001, ','), 5000001);
    g_autoptr(GError) error = NULL;
    assert_null(lp_report_parse(commas, "r.json", &error));
    assert_string_equal(error->message, "r.json: more values than the limit of 5000000");
}

/* Gives whether it loaded. The languages take turns. */
static bool
load_and_write(const cJSON *damaged, guint turn)
{
    g_autofree char *text = lp_json_print(damaged);
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(cJSON) report = lp_report_parse(bytes, "damaged", NULL);
    g_autoptr(GString) shown = g_string_new(NULL);

    if (report == NULL)
        return false;
    lp_handover_shorten(report);
    lp_show_audit(&(LpScreen){ .text = shown, .width = 100 }, report, true);
    for (const LpFormat *format = lp_formats; format->name != NULL; format++)
        g_bytes_unref(lp_format_write(format, report, turn % 2));
    return true;
}

/* Counts `skip` down over the values below `parent`, and damages the one at which it ends. */
static bool
damage(cJSON *parent, int *skip, const char *replacement)
{
    LP_JSON_EACH (value, parent) {
        if ((*skip)-- > 0) {
            if (damage(value, skip, replacement))
                return true;
            continue;
        }
        if (replacement == NULL) {
            cJSON_Delete(cJSON_DetachItemViaPointer(parent, value));
            return true;
        }

        cJSON *other = lp_skeleton(replacement);
        other->string = g_strdup(value->string);
        return cJSON_ReplaceItemViaPointer(parent, value, other);
    }
    return false;
}

/* Each value in turn is removed or replaced. The report is then refused, or written. */
static void
test_no_damage_crashes_a_writer(G_GNUC_UNUSED void **state)
{
    static const char *const replacements[] = { NULL, "null", "[7]", "''" };
    g_autoptr(cJSON) report = sample_saved();
    guint counts[2] = { 0 };

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    for (int turn = 0;; turn++) {
        g_autoptr(cJSON) copy = cJSON_Duplicate(report, true);
        int count = G_N_ELEMENTS(replacements);

        if (!damage(copy, &(int){ turn / count }, replacements[turn % count]))
            break;
        counts[load_and_write(copy, counts[true])]++;
    }
    assert_true(counts[false] > 100 && counts[true] > 100);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_conclusions),
        cmocka_unit_test(test_map_of_controls),
        cmocka_unit_test(test_explain_commands),
        cmocka_unit_test(test_home_becomes_a_tilde),
        cmocka_unit_test(test_refusals_name_the_cause),
        cmocka_unit_test(test_no_damage_crashes_a_writer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
