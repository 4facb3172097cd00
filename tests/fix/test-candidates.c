#include "fix/candidates.h"

#include "tests/shell/cases.h"
#include "tests/testing.h"

static const LpSite site = { "/home/me", "/home/me/project", "main", "origin" };

static void
learn_all(LpMeaning *meaning, const char *guard)
{
    while (meaning->next > 0) {
        g_autoptr(GPtrArray) probes = lp_meaning_probes(meaning);
        int stopped = -1;

        for (int i = (int)probes->len; i-- > 0;)
            if (g_regex_match_simple(guard, lp_call_command(probes->pdata[i]), 0, 0))
                stopped = i;
        lp_meaning_learn(meaning, stopped);
    }
}

static void
assert_spared(const LpCase *c, const GPtrArray *rules)
{
    g_autofree char *list = lp_case_text(c, "spares");
    g_auto(GStrv) commands = g_strsplit(list != NULL ? list : "", "\t", -1);

    for (char **command = commands; *command != NULL; command++) {
        g_autoptr(LpCall) call = lp_call_bash(*command);
        g_autoptr(GPtrArray) texts = lp_call_texts(call);

        LP_EACH (const char, rule, rules)
            if (lp_rule_may_stop(rule, texts))
                fail_msg("%s matches %s", rule, *command);
    }
}

static void
assert_text(const LpCase *c, const char *key, char *actual)
{
    g_autofree char *taken = actual;
    g_autofree char *expected = lp_case_text(c, key);

    if (!lp_equal(taken, expected))
        fail_msg("%s is %s", key, taken != NULL ? taken : "missing");
}

static void
test_candidates(void **state)
{
    const LpCase *c = *state;
    g_autofree char *guard = lp_case_text(c, "guard");
    g_autofree char *plain = lp_case_text(c, "plain");
    g_autofree char *hole = lp_case_text(c, "hole");
    g_autofree char *rule = lp_case_text(c, "rule");
    g_autoptr(LpCall) call = lp_call_bash(plain);
    g_autoptr(LpAction) action = lp_action_from_call(call, &site);
    g_autoptr(LpMeaning) meaning = lp_meaning_new(call, &site);
    g_autoptr(GPtrArray) rules = lp_strings_new();

    learn_all(meaning, guard);
    assert_text(c, "meaning", lp_meaning_text(meaning));
    lp_candidates_for_path(meaning, action, rules);
    assert_text(c, "path_rule", rules->len > 0 ? g_strdup(rules->pdata[0]) : NULL);
    g_ptr_array_set_size(rules, 0);
    lp_candidates_for_command(meaning, hole, rules);
    if (rule != NULL ? !lp_strings_have(rules, rule) : rules->len > 0)
        fail_msg("the candidates are %s", lp_strings_join(rules, "  "));
    assert_spared(c, rules);

    g_autoptr(LpCall) open = lp_call_bash(hole);
    g_autoptr(GPtrArray) texts = lp_call_texts(open);
    g_autofree char *promising = lp_case_text(c, "promising");
    assert_true(promising == NULL || lp_rule_may_stop(promising, texts));
}

int
main(void)
{
    return lp_cases_run("fix/candidates.cases", test_candidates);
}
