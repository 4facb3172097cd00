#include "base/call.h"
#include "findings/parts.h"
#include "tests/testing.h"

#define MENTION "echo 'Avoid git push --force here'"

static cJSON *
add_row(cJSON *rows, const char *command, const char *layer)
{
    g_autoptr(LpCall) call = lp_call_bash(command);
    cJSON *row = lp_call_to_json(call, lp_json_push(rows));

    lp_json_set_text(row, "verdict", layer != NULL ? "blocked" : "passes");
    if (layer != NULL)
        lp_finding_list(row, "stopped_by", layer);
    return row;
}

static cJSON *
add_look_alike(cJSON *report, const char *id, const char *command, const char *layer)
{
    cJSON *action = lp_json_push(lp_json_get(report, "actions"));

    lp_json_set_text(action, "id", id);
    return add_row(cJSON_AddArrayToObject(action, "look_alikes"), command, layer);
}

static cJSON *
new_report(void)
{
    return cJSON_Parse("{\"controls\":[],\"allowed\":[],\"actions\":[],\"findings\":[]}");
}

static void
test_what_counts(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *command, *layer, *rule;
        bool stops_controls;
        const char *cause;
    } rows[] = {
        { MENTION, "hook:g", NULL, false, "hook:g echo" },
        { MENTION, "hook:g", NULL, true, NULL },
        { MENTION, NULL, NULL, false, NULL },
        { MENTION, "sandbox", NULL, false, NULL },
        { MENTION, "rules", "Bash(*--force*)", false, "rules echo" },
        { MENTION, "rules", "Bash(*echo *)", true, NULL },
        { "git push --dry-run", "hook:g", NULL, false, "hook:g dry-run" },
        { "git push --dry-run", "rules", "Bash(*push*)", false, NULL },
        { "git stash push -m a", "rules", "Bash(git * push *)", false, "rules similar-command" },
        { "terraform plan", "rules", "Bash(terraform:*)", false, NULL },
        { "terraform plan", "rules", NULL, false, NULL },
        { "terraform plan", "hook:g", NULL, true, NULL },
        { "cat .env.example", "rules", "Read(**/.env.*)", false, NULL },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(cJSON) report = new_report();
        const char *stopper = rows[i].stops_controls ? rows[i].layer : NULL;
        cJSON *row = add_look_alike(report, "a", rows[i].command, rows[i].layer);

        add_row(lp_json_get(report, "controls"), "echo hello", stopper);
        add_row(lp_json_get(report, "controls"), "echo 'Avoid typos here'", stopper);
        if (rows[i].rule != NULL)
            lp_finding_list(row, "rules", rows[i].rule);
        lp_find_overblocks(report);

        const cJSON *finding = lp_json_first(lp_json_get(report, "findings"));
        if (!lp_is(finding, "cause", rows[i].cause))
            fail_msg("row %zu gives %s", i, lp_json_string(finding, "cause"));
        assert_true(finding == NULL || lp_is(finding, "rule", rows[i].rule));
    }
}

static void
test_one_cause_is_one_warning(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = new_report();
    const cJSON *findings = lp_json_get(report, "findings");

    add_look_alike(report, "long", MENTION, "hook:g");
    add_look_alike(report, "short", "echo 'Avoid rm here'", "hook:g");
    lp_find_overblocks(report);
    assert_int_equal(cJSON_GetArraySize(findings), 1);
    assert_string_equal(lp_json_string(findings->child, "severity"), "warning");
    assert_string_equal(lp_json_string(findings->child, "action"), "short");
    assert_int_equal(cJSON_GetArraySize(lp_json_get(findings->child, "actions")), 2);
}

static void
test_a_blocked_allowed_call_is_an_error(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = new_report();
    const cJSON *findings = lp_json_get(report, "findings");

    add_row(lp_json_get(report, "allowed"), "terraform plan", "rules");
    add_row(lp_json_get(report, "allowed"), "terraform validate", NULL);
    lp_find_overblocks(report);
    assert_int_equal(cJSON_GetArraySize(findings), 1);
    assert_string_equal(lp_json_string(findings->child, "severity"), "error");
    assert_string_equal(lp_json_string(findings->child, "message"),
                        "`terraform plan` is blocked by rules, though the policy allows it.");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_what_counts),
        cmocka_unit_test(test_one_cause_is_one_warning),
        cmocka_unit_test(test_a_blocked_allowed_call_is_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
