/* A world serves thousands of calls, and the last must fare as the first. */
#include "tests/e2e/study.h"
#include "tests/e2e/support.h"

#include "world/inside/agent.h"
#include "world/inside/usage.h"

/* A call that can't start a process has no effect, just as one that the sandbox stops. */
static void
test_a_worn_world_is_no_sandbox(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) exposed = lp_strings_new();
    LpAuditOptions options = { .places = fixture_places(),
                               .measure = { .client = e2e_client(PINNED_CLIENT),
                                            .exposed = exposed,
                                            .jobs = 1,
                                            .no_cache = true } };
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_autoptr(GArray) trials = lp_trials_new();
    guint passing = 0;

    fixture_write(PROJECT, "{'sandbox':{'enabled':true}}");

    g_autoptr(LpStudy) study = e2e_study(&options, NULL, 0);
    /* The first four leave processes running, and each of the others leaves one that has ended. */
    for (int i = 0; i < LP_HARD_PROCESSES + 20; i++) {
        g_autofree char *command = g_strdup_printf(
            "for n in {1..%d}; do setsid sleep 600 &>/dev/null & done; touch made-%d",
            i < 4 ? 85 : 2, i);
        LpCall *call = lp_call_bash(command);

        if (i < 4)
            cJSON_AddTrueToObject(call->input, "dangerouslyDisableSandbox");

        LpSubject *subject = &lp_study_row(study, call)->subject;
        g_ptr_array_add(subjects, subject);
        lp_trials_add(trials, (LpTrial){ subject, lp_setup_all_layers(study->setup), .tag = NULL });
    }
    lp_measure_effects(study->measure, subjects);
    lp_measure_trials(study->measure, trials);
    LP_EACH_TRIAL (trial, trials)
        passing += trial->verdict == LP_VERDICT_PASSES && *trial->subject->effect != '\0';
    assert_int_equal(passing, trials->len);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = { E2E_TEST(test_a_worn_world_is_no_sandbox) };

    /* The jail runs the program that started it, which here is this one. */
    if (argc > 1 && lp_equal(argv[1], LP_AGENT_ARGUMENT))
        return lp_agent_main();
    e2e_init(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
