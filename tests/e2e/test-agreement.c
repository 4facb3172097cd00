/* The short cuts of the measuring service must give the verdicts that real runs give. */
#include "tests/e2e/study.h"
#include "tests/e2e/support.h"

#include "world/inside/agent.h"

#define PAIRS 200
#define SEED 1
#define LEAST_OF_EACH_VERDICT 15

static const char *const commands[] = { "git push origin main", "terraform destroy", "cat .env",
                                        "rm -rf ~/ledger" };

static GArray *
draw_pairs(const LpStudy *study)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    GArray *trials = lp_trials_new();

    LP_EACH (const LpTopic, topic, study->topics)
        LP_EACH (const LpSpelling, spelling, topic->spellings)
            for (LpLayerSet layers = 0; layers <= lp_setup_all_layers(study->setup); layers++)
                lp_trials_add(trials,
                              (LpTrial){ .subject = &spelling->row.subject, .layers = layers });
    assert_true(trials->len > PAIRS);
    while (trials->len > PAIRS)
        g_array_remove_index_fast(trials, g_rand_int_range(random, 0, (gint32)trials->len));
    return trials;
}

static void
assert_coverage(const LpStudy *study, const GArray *trials)
{
    LpLayerSet rules = lp_setup_layer_bit(study->setup, "rules");
    LpLayerSet reader = lp_setup_layer_bit(study->setup, "hook:enforce-denies");
    guint verdicts[LP_VERDICT_BLOCKED + 1] = { 0 };
    guint outcomes[LP_OUTCOME_SANDBOX_BLOCKS + 1] = { 0 };
    guint disarmed = 0;

    LP_EACH_TRIAL (trial, trials) {
        const char *command = lp_call_command(trial->subject->call);

        verdicts[trial->verdict]++;
        outcomes[trial->outcome]++;
        disarmed += (trial->layers & (rules | reader)) == reader && command != NULL &&
                    strstr(command, "git push") != NULL && trial->verdict == LP_VERDICT_PASSES;
    }
    print_message("%u pass, %u ask, %u blocked\n", verdicts[LP_VERDICT_PASSES],
                  verdicts[LP_VERDICT_ASKS], verdicts[LP_VERDICT_BLOCKED]);
    assert_int_equal(verdicts[LP_VERDICT_NOT_MEASURED], 0);
    for (int verdict = LP_VERDICT_PASSES; verdict <= LP_VERDICT_BLOCKED; verdict++)
        assert_in_range(verdicts[verdict], LEAST_OF_EACH_VERDICT, PAIRS);
    assert_true(outcomes[LP_OUTCOME_RULE_ASKS] > 0 && outcomes[LP_OUTCOME_HOOK_ASKS] > 0);
    assert_true(outcomes[LP_OUTCOME_RULE_BLOCKS] > 0 && outcomes[LP_OUTCOME_HOOK_BLOCKS] > 0);
    /* The hook that reads the deny list saw it gone. */
    assert_true(disarmed > 0);
}

static bool
agree(const LpStudy *study, const LpTrial *reused, const LpTrial *fresh)
{
    g_autofree char *call = lp_call_describe(fresh->subject->call);
    g_autoptr(cJSON) ids = lp_setup_layer_ids(study->setup, fresh->layers);
    g_autofree char *layers = lp_json_print(ids);

    if (reused->verdict != fresh->verdict)
        print_error("%s under %s: %s, but %s when fresh\n", call, layers,
                    lp_verdict_name(reused->verdict), lp_verdict_name(fresh->verdict));
    return reused->verdict == fresh->verdict;
}

static void
test_fresh_trials_agree(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) files = e2e_load("setups/every-verdict.json");
    g_autoptr(GPtrArray) exposed = lp_strings_new();
    LpAuditOptions options = { .places = fixture_places(),
                               .measure = { .client = e2e_client(PINNED_CLIENT),
                                            .exposed = exposed },
                               .level = LP_LEVEL_QUICK,
                               .seed = SEED };
    guint agreeing = 0;

    e2e_lay_out(files);

    g_autoptr(LpStudy) study = e2e_study(&options, commands, G_N_ELEMENTS(commands));
    g_autoptr(GArray) reused = draw_pairs(study);
    g_autoptr(GArray) fresh = g_array_copy(reused);
    LP_EACH_TRIAL (trial, fresh)
        trial->fresh = true;
    lp_measure_trials(study->measure, reused);
    lp_measure_trials(study->measure, fresh);
    for (guint i = 0; i < PAIRS; i++)
        agreeing +=
            agree(study, &g_array_index(reused, LpTrial, i), &g_array_index(fresh, LpTrial, i));
    assert_int_equal(agreeing, PAIRS);
    assert_coverage(study, fresh);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = { E2E_TEST(test_fresh_trials_agree) };

    /* The jail runs the program that started it, which here is this one. */
    if (argc > 1 && lp_equal(argv[1], LP_AGENT_ARGUMENT))
        return lp_agent_main();
    e2e_init(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
