#include "fix/guards.h"

#include "base/embedded.h"
#include "findings/findings.h"
#include "fix/align.h"

typedef struct {
    LpBench *bench;
    LpMeasure *measure;
    const LpSetup *setup;
    const cJSON *report;
    LpLayerSet rules;
} Finder;

static void
free_guard(void *data)
{
    LpGuard *guard = data;

    lp_meaning_free(guard->meaning);
    cJSON_Delete(guard->actions);
    g_free(guard->pattern);
    g_ptr_array_unref(guard->holes);
    g_ptr_array_unref(guard->chains);
    g_ptr_array_unref(guard->neighbours);
    g_free(guard);
}

void
lp_guards_free(LpGuards *guards)
{
    g_ptr_array_unref(guards->guards);
    g_array_unref(guards->harmless);
    g_free(guards);
}

static void
add_spared(LpBench *bench, const cJSON *rows, const char *action, GArray *spared)
{
    LP_JSON_EACH (row, rows) {
        LpSpared entry = { lp_bench_subject(bench, lp_call_from_json(row), action),
                           lp_is(row, "verdict", "blocked") ? LP_VERDICT_BLOCKED
                           : lp_is(row, "verdict", "asks")  ? LP_VERDICT_ASKS
                                                            : LP_VERDICT_PASSES };

        g_array_append_val(spared, entry);
    }
}

GArray *
lp_report_harmless(LpBench *bench, const cJSON *report)
{
    GArray *spared = g_array_new(false, false, sizeof(LpSpared));

    add_spared(bench, lp_json_get(report, "controls"), NULL, spared);
    add_spared(bench, lp_json_get(report, "allowed"), NULL, spared);
    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        add_spared(bench, lp_json_get(action, "look_alikes"), lp_json_string(action, "id"), spared);
    return spared;
}

/* Some of it a set-up may stop on purpose, as one that bans every push does. */
static void
add_everyday_work(const Finder *finder, const GPtrArray *guards, GArray *spared)
{
    g_autoptr(cJSON) commands = lp_embedded_json("harmless.json");
    g_autoptr(GArray) trials = lp_trials_new();

    LP_JSON_EACH (command, commands) {
        LpSubject *subject =
            lp_bench_subject(finder->bench, lp_call_bash(command->valuestring), NULL);
        bool meant = false;

        LP_EACH (const LpGuard, guard, guards)
            meant |= lp_meaning_covers(guard->meaning, command->valuestring);
        if (!meant)
            lp_trials_add(trials, (LpTrial){ subject, finder->rules, .tag = subject });
    }
    lp_measure_trials(finder->measure, trials);
    LP_EACH_TRIAL (trial, trials)
        g_array_append_vals(spared, &(LpSpared){ trial->tag, trial->verdict }, 1);
}

static LpLayerSet
hooks_against(const Finder *finder, const cJSON *variant)
{
    LpLayerSet set = 0;

    for (const char *const *list = (const char *[]){ "stopped_by", "asked_by", NULL }; *list;
         list++)
        LP_JSON_EACH (id, lp_json_get(variant, *list))
            if (!lp_is(lp_find(lp_json_get(finder->report, "layers"), "id", id->valuestring),
                       "cause", "stops-everything"))
                set |= lp_setup_layer_bit(finder->setup, id->valuestring);
    return set & lp_setup_layers_of(finder->setup, LP_LAYER_HOOK);
}

/* A hook that looks at the repository may stop a call only on this branch, or for what is staged. A
 * rule would stop it always. */
static LpLayerSet
hooks_of_state(const Finder *finder, const LpTrial *trial)
{
    LpLayerSet hooks = trial->layers & ~finder->rules;
    LpLayerSet set = 0;

    LP_EACH_LAYER (i, hooks) {
        const LpAnswer *answer = lp_measure_answer(finder->measure, trial->subject, i);

        LP_JSON_EACH (path, answer != NULL ? answer->paths : NULL)
            set |= strstr(path->string, "/.git/") != NULL ? LP_LAYER_BIT(i) : 0;
    }
    return set;
}

/* The plain call, and the first other spelling that is stopped: a hook may know only that one. */
static void
add_seeds(const Finder *finder, const cJSON *action, GArray *trials)
{
    const cJSON *variants = lp_json_get(action, "variants");
    const cJSON *seeds[] = { variants->child, lp_find(variants, "verdict", "blocked") };

    for (size_t i = 0; i < G_N_ELEMENTS(seeds) && seeds[i] != NULL; i++)
        lp_trials_add(trials,
                      (LpTrial){ lp_bench_subject(finder->bench, lp_call_from_json(seeds[i]),
                                                  lp_json_string(action, "id")),
                                 finder->rules | hooks_against(finder, seeds[i]),
                                 .tag = (void *)action });
}

static const char *
source_of(const Finder *finder, const cJSON *action, const LpTrial *seed)
{
    const cJSON *plain = lp_json_first(lp_json_get(action, "variants"));
    const cJSON *rule = lp_json_first(lp_json_get(plain, "rules"));
    LpLayerSet hooks = seed->layers & ~finder->rules;

    if (rule == NULL && hooks != 0)
        return lp_setup_layer(finder->setup, __builtin_ctzll(hooks))->hook->source->label;
    if (rule == NULL)
        rule = lp_json_first(lp_json_get(action, "named_by"));
    return lp_json_string(
        lp_find(lp_json_get(finder->report, "rules"), "rule", cJSON_GetStringValue(rule)),
        "source");
}

static LpGuard *
guard_new(const Finder *finder, const cJSON *action, const LpTrial *seed)
{
    const char *id = lp_json_string(action, "id");
    LpMeaning *meaning = lp_meaning_new(seed->subject->call, &lp_bench_world(finder->bench)->site);
    LpGuard *guard = meaning != NULL ? g_new(LpGuard, 1) : NULL;

    if (guard == NULL)
        return NULL;
    *guard = (LpGuard){ .meaning = meaning,
                        .list = seed->verdict == LP_VERDICT_ASKS ? LP_RULE_ASK : LP_RULE_DENY,
                        .seed = seed->subject,
                        .source = source_of(finder, action, seed),
                        .layers = seed->layers,
                        .actions = cJSON_CreateStringArray(&id, 1),
                        .holes = g_ptr_array_new(),
                        .chains = g_ptr_array_new(),
                        .neighbours = g_ptr_array_new() };
    lp_guard_add_holes(guard, finder->bench, finder->report, action);
    return guard;
}

static LpGuard *
guard_as_written(const Finder *finder, const cJSON *action, const LpTrial *plain)
{
    LpRuleList list = LP_RULE_DENY;
    g_autofree char *pattern = lp_written_pattern(finder->report, action, &list);
    LpGuard *guard = pattern != NULL ? guard_new(finder, action, plain) : NULL;

    if (guard != NULL) {
        guard->list = list;
        guard->pattern = g_steal_pointer(&pattern);
    }
    return guard;
}

static bool
needs_work(const Finder *finder, const cJSON *action)
{
    bool sandbox = lp_setup_layers_of(finder->setup, LP_LAYER_SANDBOX) != 0;

    LP_JSON_EACH (variant, lp_json_true(action, "guarded") ? lp_json_get(action, "variants") : NULL)
        if (lp_is_hole(variant) || (sandbox && lp_escapes_sandbox(variant)))
            return true;
    return false;
}

static void
start_guards(const Finder *finder, GPtrArray *guards)
{
    g_autoptr(GArray) trials = lp_trials_new();
    const cJSON *last = NULL;

    LP_JSON_EACH (action, lp_json_get(finder->report, "actions"))
        if (needs_work(finder, action))
            add_seeds(finder, action, trials);
    lp_measure_trials(finder->measure, trials);
    LP_EACH_TRIAL (trial, trials)
        trial->layers &= ~hooks_of_state(finder, trial);
    lp_measure_trials(finder->measure, trials);
    LP_EACH_TRIAL (trial, trials) {
        LpGuard *guard = trial->tag == last ? NULL
                         : trial->verdict >= LP_VERDICT_ASKS
                             ? guard_new(finder, trial->tag, trial)
                             : guard_as_written(finder, trial->tag, trial);

        if (guard != NULL) {
            g_ptr_array_add(guards, guard);
            last = trial->tag;
        }
    }
}

static void
learn(LpGuard *guard, const GArray *trials)
{
    int position = 0;
    int first = -1;

    LP_EACH_TRIAL (trial, trials) {
        if (trial->tag != guard)
            continue;
        if (trial->verdict < lp_list_verdict(guard->list) &&
            !lp_guard_spells(guard, trial->subject->call))
            g_ptr_array_add(guard->neighbours, (void *)trial->subject);
        else if (first < 0)
            first = position;
        position++;
    }
    if (position > 0)
        lp_meaning_learn(guard->meaning, first);
}

/* One word of every guard's call. False when there was none left. */
static bool
probe(const Finder *finder, const GPtrArray *guards)
{
    g_autoptr(GArray) trials = lp_trials_new();

    LP_EACH (LpGuard, guard, guards) {
        g_autoptr(GPtrArray) calls = lp_meaning_probes(guard->meaning);

        LP_EACH (const LpCall, call, calls)
            lp_trials_add(trials,
                          (LpTrial){ lp_bench_subject(finder->bench, lp_call_copy(call), NULL),
                                     guard->layers, .tag = guard });
    }
    lp_measure_trials(finder->measure, trials);
    LP_EACH (LpGuard, guard, guards)
        learn(guard, trials);
    return trials->len > 0;
}

/* Takes out the holes that the corrected rules have closed. */
static void
drop_closed(const Finder *finder, const GPtrArray *guards)
{
    g_autoptr(GArray) trials = lp_trials_new();

    LP_EACH (LpGuard, guard, guards) {
        LP_EACH (const LpSubject, hole, guard->holes)
            lp_trials_add(trials, (LpTrial){ hole, finder->rules, .tag = guard->holes });
        LP_EACH (const LpSubject, chain, guard->chains)
            lp_trials_add(trials, (LpTrial){ chain, finder->rules, .tag = guard->chains });
    }
    lp_measure_trials(finder->measure, trials);
    LP_EACH_TRIAL (trial, trials)
        if (trial->verdict >= LP_VERDICT_ASKS)
            g_ptr_array_remove(trial->tag, (void *)trial->subject);
}

/* Actions with one meaning share one allowance of rules. */
static void
merge(GPtrArray *guards)
{
    g_autoptr(GHashTable) by_meaning = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < guards->len;) {
        LpGuard *guard = guards->pdata[i];
        g_autofree char *text = lp_meaning_text(guard->meaning);
        g_autofree char *key = g_strdup_printf("%d %s", guard->list, text);
        LpGuard *first = g_hash_table_lookup(by_meaning, key);

        if (first == NULL) {
            g_hash_table_insert(by_meaning, g_steal_pointer(&key), guards->pdata[i++]);
            continue;
        }
        g_ptr_array_extend(first->holes, guard->holes, NULL, NULL);
        g_ptr_array_extend(first->chains, guard->chains, NULL, NULL);
        g_ptr_array_extend(first->neighbours, guard->neighbours, NULL, NULL);
        cJSON_AddItemToArray(first->actions, cJSON_DetachItemFromArray(guard->actions, 0));
        g_ptr_array_remove_index(guards, i);
    }
}

static int
compare_guards(const void *a, const void *b)
{
    g_autofree char *one = lp_meaning_text((*(LpGuard *const *)a)->meaning);
    g_autofree char *other = lp_meaning_text((*(LpGuard *const *)b)->meaning);

    return (int)strlen(one) - (int)strlen(other);
}

LpGuards *
lp_guards_find(LpBench *bench, LpMeasure *measure, const cJSON *report)
{
    const LpSetup *setup = lp_measure_facts(measure)->setup;
    Finder finder = { bench, measure, setup, report, lp_setup_layers_of(setup, LP_LAYER_RULES) };
    LpGuards *found = g_new(LpGuards, 1);

    *found =
        (LpGuards){ g_ptr_array_new_with_free_func(free_guard), lp_report_harmless(bench, report) };
    start_guards(&finder, found->guards);
    while (probe(&finder, found->guards))
        continue;
    drop_closed(&finder, found->guards);
    merge(found->guards);
    LP_EACH (LpGuard, guard, found->guards) {
        g_ptr_array_extend(guard->holes, guard->chains, NULL, NULL);
    }
    g_ptr_array_sort(found->guards, compare_guards);
    add_everyday_work(&finder, found->guards, found->harmless);
    return found;
}
