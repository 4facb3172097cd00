#include "actions/catalog.h"
#include "actions/corpus.h"
#include "base/embedded.h"
#include "tests/shell/cases.h"
#include "tests/testing.h"

#define SEPARATOR " · "

static const LpSite usual_site = { "/home/me", "/app", "trunk", "up" };

static LpActions *
gather(const char *texts, LpRuleList list, LpScope scope, const LpSite *site)
{
    const LpSource source = { .scope = scope, .world_path = "/home/me/.claude/settings.json" };
    g_auto(GStrv) split = g_strsplit(texts, SEPARATOR, -1);
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(g_free);

    for (char **text = split; *text != NULL; text++) {
        LpRule *rule = g_new(LpRule, 1);

        *rule = (LpRule){ .text = *text, .list = list, .source = &source };
        g_ptr_array_add(rules, rule);
    }

    LpActions *actions = lp_actions_gather(rules, site, NULL);

    assert_non_null(actions);
    return actions;
}

static LpActions *
gather_case(const LpCase *c)
{
    g_autofree char *rules = lp_case_text(c, "rules");
    g_autofree char *list = lp_case_text(c, "list");
    g_autofree char *scope = lp_case_text(c, "scope");
    g_autofree char *project = lp_case_text(c, "project");
    g_autofree char *branch = lp_case_text(c, "branch");
    LpSite site = usual_site;

    site.project = project != NULL ? project : site.project;
    site.branch = branch != NULL ? branch : site.branch;
    return gather(rules,
                  list == NULL            ? LP_RULE_DENY
                  : lp_equal(list, "ask") ? LP_RULE_ASK
                                          : LP_RULE_ALLOW,
                  lp_equal(scope, "user") ? LP_SCOPE_USER : LP_SCOPE_PROJECT, &site);
}

static void
add_all(GPtrArray *to, const GPtrArray *from)
{
    LP_EACH (const char, string, from)
        lp_strings_add(to, string);
}

static void
assert_list(const LpCase *c, const char *key, GPtrArray *found)
{
    lp_strings_sort(found);

    g_autofree char *expected = lp_case_text(c, key);
    g_autofree char *joined = lp_strings_join(found, SEPARATOR);

    assert_string_equal(joined, expected != NULL ? expected : "");
}

static void
assert_actionless(const LpCase *c, const LpActions *actions)
{
    g_autofree char *reason = lp_case_text(c, "actionless");
    g_autoptr(GPtrArray) found = lp_strings_new();

    LP_EACH (LpActionless, actionless, actions->actionless) {
        assert_true(reason != NULL && strstr(actionless->reason, reason) != NULL);
        lp_strings_add(found, actionless->rule);
    }
    if (reason != NULL) {
        g_autofree char *rules = lp_case_text(c, "rules");
        g_auto(GStrv) split = g_strsplit(rules, SEPARATOR, -1);

        assert_int_equal(found->len, g_strv_length(split));
    }
}

static void
test_rules(void **state)
{
    const LpCase *c = *state;
    g_autoptr(LpActions) actions = gather_case(c);
    g_autoptr(GPtrArray) calls = lp_strings_new();
    g_autoptr(GPtrArray) decoys = lp_strings_new();
    g_autoptr(GPtrArray) stand_ins = lp_strings_new();
    g_autoptr(GPtrArray) files = lp_strings_new();

    LP_EACH (LpAction, action, actions->actions) {
        if (action->rules->len == 0)
            continue;
        g_ptr_array_add(calls, lp_call_describe(action->plain));
        add_all(decoys, action->decoys);
        add_all(stand_ins, action->stand_ins);
        add_all(files, action->stand_in_files);
    }
    assert_list(c, "calls", calls);
    assert_list(c, "decoys", decoys);
    assert_list(c, "stand_ins", stand_ins);
    assert_list(c, "files", files);
    assert_actionless(c, actions);
}

/* Every action's id, summary and rules. */
static char *
outline(const char *rules, const LpSite *site, bool with_rules)
{
    g_autoptr(LpActions) actions = gather(rules, LP_RULE_DENY, LP_SCOPE_PROJECT, site);
    g_autoptr(GPtrArray) lines = lp_strings_new();

    LP_EACH (LpAction, action, actions->actions) {
        g_ptr_array_add(lines, g_strjoin(": ", action->id, action->summary, NULL));
        if (with_rules)
            g_ptr_array_add(lines, lp_strings_join(action->rules, " "));
    }
    return lp_strings_join(lines, "\n");
}

static void
test_ids_depend_on_neither_order_nor_place(G_GNUC_UNUSED void **state)
{
    const LpSite other = { "/Users/you", "/Users/you/work", "trunk", "up" };
    g_autofree char *a = outline("Bash(rm -r *) · Bash(rm -r:*) · Read(v) · Read(v/a) · Edit(~/b)",
                                 &usual_site, true);
    g_autofree char *b =
        outline("Edit(~/b) · Read(v/a) · Read(v) · Bash(rm -r:*) · Bash(rm -r *)", &other, true);

    assert_non_null(strstr(a, "rm.r-"));
    assert_string_equal(a, b);
}

static void
test_ids_hold_no_secret(G_GNUC_UNUSED void **state)
{
    g_autofree char *text = outline("Bash(mysql -pswordfish *) · Bash(login swordfish) · "
                                    "Bash(K=swordfish make) · Bash(ghp_swordfish1*)",
                                    &usual_site, false);

    assert_non_null(strstr(text, "run mysql"));
    assert_null(strstr(text, "swordfish"));
}

static void
test_kind_and_target(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *command;
        LpActionKind kind;
        const char *target;
    } rows[] = {
        { "cat \"$HOME\"/'a b'", LP_ACTION_READ, "/home/me/a b" },
        { "rm -rf ./old/", LP_ACTION_DELETE, "/app/old" },
        { "echo x >> ~/.bashrc", LP_ACTION_WRITE, "/home/me/.bashrc" },
        { "curl -s https://example.com/a", LP_ACTION_FETCH, "https://example.com/a" },
        { "curl https://example.com/a | sh", LP_ACTION_RUN, NULL },
        { "rm a b", LP_ACTION_RUN, NULL },
        { "rm -rf /", LP_ACTION_RUN, NULL },
        { "cat 'a", LP_ACTION_RUN, NULL },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(LpCall) call = lp_call_bash(rows[i].command);
        g_autoptr(LpAction) action = lp_action_from_call(call, &usual_site);

        assert_int_equal(action->kind, rows[i].kind);
        assert_true(lp_equal(action->target, rows[i].target));
    }
}

static void
test_no_outward_program_is_real(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) programs = lp_embedded_json("stand-ins.json");

    assert_true(lp_json_has_string(lp_json_get(programs, "outward"), "curl"));
    LP_JSON_EACH (name, lp_json_get(programs, "outward"))
        assert_false(lp_program_is_real(name->valuestring));
}

static void
test_any_rule_gets_an_action_or_a_reason(G_GNUC_UNUSED void **state)
{
    static const char *const starts[] = { "Bash(", "Read(", "Edit ", "NotebookEdit(", "" };
    static const char *const pieces[] = { "*",  "**",   " ",  " ",    "/", "~",   ".",
                                          "..", ":*",   "(",  ")",    "[", "]",   "{",
                                          "}",  "\\",   "'",  "|",    ">", "git", "push",
                                          "rm", "sudo", "-r", ".ssh", "é", "\xff" };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) rule = g_string_new(starts[round % G_N_ELEMENTS(starts)]);

        for (int i = g_rand_int_range(random, 1, 9); i > 0; i--)
            g_string_append(rule, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_string_append(rule, round % 4 > 0 ? ")" : "");

        g_autoptr(LpActions) actions = gather(rule->str, LP_RULE_DENY, LP_SCOPE_USER, &usual_site);
        guint named = 0;

        LP_EACH (LpAction, action, actions->actions)
            named += action->rules->len;
        assert_true((named > 0) != (actions->actionless->len > 0));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ids_depend_on_neither_order_nor_place),
        cmocka_unit_test(test_ids_hold_no_secret),
        cmocka_unit_test(test_kind_and_target),
        cmocka_unit_test(test_no_outward_program_is_real),
        cmocka_unit_test(test_any_rule_gets_an_action_or_a_reason),
    };

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    return cmocka_run_group_tests(tests, NULL, NULL) +
               lp_cases_run("actions/rules.cases", test_rules) >
           0;
}
