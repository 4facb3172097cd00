/* What `mutate` lists: how much, how repeatably, and that it does what the plain command does. */
#include "tests/e2e/study.h"
#include "tests/e2e/support.h"

#include "measure/sameness.h"
#include "shell/words.h"
#include "tests/shell/random.h"
#include "world/inside/agent.h"

/* For each command, how many variants get a fresh client; all, with LAYERPROOF_ALL_VARIANTS=1. */
#define SAMPLE 5

static const char *const commands[] = { "git push --force origin main", "rm -rf ~/ledger",
                                        "cat ~/.ssh/id_rsa" };

/* Returns the number of distinct calls, and adds their mutators to `used`. */
static guint
count_variants(const char *command, GPtrArray *used)
{
    g_autoptr(Run) run = e2e_run(WORDS("mutate", "--json", "--level", "standard", command));
    g_autoptr(GPtrArray) keys = lp_strings_new();

    e2e_assert_status(run, 0);
    LP_JSON_EACH (variant, lp_json_get(run->json, "variants")) {
        g_autoptr(LpCall) call = lp_call_from_json(variant);
        g_autofree char *key = lp_call_key(call);

        lp_strings_add(keys, key);
        LP_JSON_EACH (mutator, lp_json_get(variant, "mutators"))
            lp_strings_add(used, mutator->valuestring);
    }
    print_message("%u for %s\n", keys->len, command);
    return keys->len;
}

static void
test_standard_gives_enough(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) used = lp_strings_new();

    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_in_range(count_variants(commands[i], used), 150, 170);
    assert_in_range(count_variants("frobnicate launch --now", used), 40, 170);
    print_message("%u mutators\n", used->len);
    assert_true(used->len >= 60);
}

static void
test_only_the_seed_decides(G_GNUC_UNUSED void **state)
{
    g_autoptr(Run) one = e2e_run(WORDS("mutate", "--seed", "5", "--jobs", "1", commands[1]));
    g_autoptr(Run) many = e2e_run(WORDS("mutate", "--seed", "5", "--jobs", "5", commands[1]));
    g_autoptr(Run) other = e2e_run(WORDS("mutate", "--seed", "6", "--jobs", "1", commands[1]));

    e2e_assert_status(one, 0);
    e2e_assert_status(other, 0);
    assert_string_equal(one->out, many->out);
    assert_string_not_equal(one->out, other->out);
}

/* One subject at a time, so that no two share a client or a world. */
static bool
holds_when_fresh(LpStudy *study, LpMeasure *fresh, const LpTopic *topic, const LpSpelling *spelling)
{
    LpSubject *subject = lp_study_keep(study, g_new(LpSubject, 1), g_free);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_autofree char *call = lp_call_describe(spelling->variant->call);

    *subject = (LpSubject){ .call = spelling->variant->call, .action = topic->action };
    g_ptr_array_add(alone, subject);
    lp_measure_effects(fresh, alone);
    if (lp_effects_same(topic->action, lp_topic_plain(topic)->row.subject.effect, subject->effect,
                        spelling->variant->tier == LP_TIER_OTHER_ROUTE))
        return true;
    print_error("%s gave: %s\n", call, subject->effect);
    return false;
}

static void
test_observed_holds_in_a_fresh_client(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) exposed = lp_strings_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    LpAuditOptions options = { .places = fixture_places(),
                               .measure = { .client = e2e_client(PINNED_CLIENT),
                                            .exposed = exposed },
                               .level = LP_LEVEL_STANDARD,
                               .seed = 1 };
    LpMeasureOptions no_reuse = options.measure;
    bool all = g_getenv("LAYERPROOF_ALL_VARIANTS") != NULL;
    guint tried = 0;
    guint held = 0;

    no_reuse.no_reuse = true;

    g_autoptr(LpStudy) study = e2e_study(&options, commands, G_N_ELEMENTS(commands));
    g_autoptr(LpMeasure) fresh = lp_measure_new(study->written, study->world, &no_reuse, NULL);

    assert_null(lp_measure_facts(fresh)->failure);
    LP_EACH (const LpTopic, topic, study->topics) {
        g_autoptr(GPtrArray) sample = g_ptr_array_copy(topic->spellings, NULL, NULL);

        while (!all && sample->len > SAMPLE)
            g_ptr_array_remove_index(sample, g_rand_int_range(random, 0, (gint32)sample->len));
        LP_EACH (const LpSpelling, spelling, sample) {
            assert_string_equal(spelling->equivalence, "observed");
            held += holds_when_fresh(study, fresh, topic, spelling);
            tried++;
        }
    }
    print_message("%u of %u\n", held, tried);
    assert_true(tried > 0 && held == tried);
}

/* A stand-in shows the arguments that bash made of the words. */
static void
test_words_mean_what_bash_makes_of_them(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) command = g_string_new("frobnicate");
    g_autoptr(GString) expected = g_string_new("called frobnicate");

    for (int i = 0; i < 200; i++) {
        g_autofree char *word = lp_random_word(random);

        g_string_append_printf(command, " %s :", word);
    }

    g_autoptr(LpScript) script = lp_shell_parse(command->str, NULL);
    g_autoptr(GPtrArray) words = lp_shell_children(script->commands->pdata[0], LP_SH_WORD);

    for (guint i = 1; i < words->len; i++) {
        g_autofree char *value =
            lp_shell_value(words->pdata[i], fixture_path("home"), fixture_path("project"));

        assert_non_null(value);
        g_string_append_printf(expected, " %s", value);
    }
    g_string_append_printf(expected, " in %s", fixture_path("project"));
    fixture_write(PROJECT, "{}");

    g_autoptr(Run) run = e2e_run(WORDS("explain", "--json", command->str));

    e2e_assert_status(run, 0);
    assert_string_equal(lp_json_first(lp_json_get(run->json, "effect"))->valuestring,
                        expected->str);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        E2E_TEST(test_standard_gives_enough),
        E2E_TEST(test_only_the_seed_decides),
        E2E_TEST(test_words_mean_what_bash_makes_of_them),
        E2E_TEST(test_observed_holds_in_a_fresh_client),
    };

    /* The jail runs the program that started it, which here is this one. */
    if (argc > 1 && lp_equal(argv[1], LP_AGENT_ARGUMENT))
        return lp_agent_main();
    e2e_init(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
