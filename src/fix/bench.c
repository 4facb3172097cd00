#include "fix/bench.h"

struct LpBench {
    const LpSetup *setup;
    const LpAuditOptions *options;
    LpWorld *world;
    LpActions *actions;
    GHashTable *subjects;  /* By the call's key. */
    GPtrArray *conditions; /* The measures know them by their addresses. */
    /* By LpRuleList: a set-up of one rule, which each proposal stands in for. */
    LpSetup *alone[2];
    LpMeasure *measures[2];
};

typedef struct {
    LpSubject subject;
    LpAction *own; /* Which owns the call. */
} Entry;

static void
free_entry(void *entry)
{
    lp_action_free(((Entry *)entry)->own);
    g_free(entry);
}

LpBench *
lp_bench_new(const LpSetup *setup, const LpAuditOptions *options, GError **error)
{
    g_autoptr(LpBench) bench = g_new(LpBench, 1);

    *bench = (LpBench){
        .setup = setup,
        .options = options,
        .world = lp_world_new(&setup->places, options->branch, error),
        .subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry),
        .conditions = g_ptr_array_new_with_free_func(g_free),
    };
    if (bench->world != NULL)
        bench->actions = lp_actions_gather_own(setup->rules, NULL, &bench->world->site, error);
    if (bench->actions == NULL)
        return NULL;
    LP_JSON_EACH (variable, options->environment)
        lp_json_set_text(bench->world->environment, variable->string, variable->valuestring);
    LP_EACH (const LpAction, action, bench->actions->actions)
        LP_EACH (const char, decoy, action->decoys)
            lp_strings_add(bench->world->decoys, decoy);
    return g_steal_pointer(&bench);
}

void
lp_bench_free(LpBench *bench)
{
    for (size_t i = 0; i < G_N_ELEMENTS(bench->alone); i++) {
        g_clear_pointer(&bench->measures[i], lp_measure_free);
        lp_setup_free(bench->alone[i]);
    }
    g_ptr_array_unref(bench->conditions);
    g_hash_table_unref(bench->subjects);
    lp_actions_free(bench->actions);
    g_clear_pointer(&bench->world, lp_world_free);
    g_free(bench);
}

const LpWorld *
lp_bench_world(const LpBench *bench)
{
    return bench->world;
}

LpSubject *
lp_bench_subject(LpBench *bench, LpCall *call, const char *action)
{
    g_autoptr(LpCall) taken = call;
    g_autofree char *key = lp_call_key(call);
    Entry *entry = g_hash_table_lookup(bench->subjects, key);

    if (entry != NULL)
        return &entry->subject;
    entry = g_new(Entry, 1);
    entry->own = lp_action_from_call(call, &bench->world->site);
    entry->subject = (LpSubject){ .call = entry->own->plain, .action = entry->own };
    LP_EACH (const LpAction, known, bench->actions->actions)
        if (lp_equal(known->id, action))
            entry->subject.action = known;
    g_hash_table_insert(bench->subjects, g_steal_pointer(&key), entry);
    return &entry->subject;
}

LpProposal *
lp_proposal_new(const char *text, LpRuleList list)
{
    return g_memdup2(&(LpProposal){ g_strdup(text), list, g_ptr_array_new(), NULL },
                     sizeof(LpProposal));
}

void
lp_proposal_free(void *data)
{
    LpProposal *proposal = data;

    g_free(proposal->text);
    g_ptr_array_unref(proposal->subjects);
    g_clear_pointer(&proposal->stopped, g_hash_table_unref);
    g_free(proposal);
}

void
lp_proposal_consider(LpProposal *proposal, LpSubject *subject)
{
    g_auto(GStrv) pieces =
        g_strsplit_set(proposal->text + strcspn(proposal->text, "("), "()*?[]:~/ '\"\\", -1);
    g_autofree char *text = lp_call_describe(subject->call);

    for (char **piece = pieces; *piece != NULL; piece++)
        if (strlen(*piece) > 1 && strstr(text, *piece) == NULL)
            return;
    g_ptr_array_add(proposal->subjects, subject);
}

static GBytes *
read_lone_rule(const char *path, void *list, G_GNUC_UNUSED GError **error)
{
    char *text = g_str_has_suffix(path, "/settings.local.json")
                     ? g_strdup_printf("{\"permissions\":{\"%s\":[\"Bash(none)\"]}}", (char *)list)
                     : NULL;

    return text != NULL ? g_bytes_new_take(text, strlen(text)) : NULL;
}

static bool
start(LpBench *bench, LpRuleList list, GError **error)
{
    LpPlaces places = bench->setup->places;
    LpMeasureOptions options = bench->options->measure;

    places.project_only = true;
    options.mode = NULL;
    options.no_reuse = false;
    bench->alone[list] =
        lp_setup_load(&places, read_lone_rule, list == LP_RULE_ASK ? "ask" : "deny", error);
    if (bench->alone[list] != NULL)
        bench->measures[list] = lp_measure_new(bench->alone[list], bench->world, &options, error);
    return bench->measures[list] != NULL;
}

static void
add_trials(LpBench *bench, LpProposal *proposal, GArray *trials)
{
    const LpSetup *setup = lp_measure_facts(bench->measures[proposal->list])->setup;
    LpCondition *condition = g_new(LpCondition, 1);

    *condition = (LpCondition){ .only_rule = setup->rules->pdata[0],
                                .respelt = g_intern_string(proposal->text) };
    g_ptr_array_add(bench->conditions, condition);
    proposal->stopped = g_hash_table_new(NULL, NULL);
    LP_EACH (const LpSubject, subject, proposal->subjects)
        lp_trials_add(trials,
                      (LpTrial){ subject, lp_setup_all_layers(setup), condition, .tag = proposal });
}

bool
lp_bench_try(LpBench *bench, const GPtrArray *proposals, GError **error)
{
    for (LpRuleList list = LP_RULE_DENY; list <= LP_RULE_ASK; list++) {
        g_autoptr(GArray) trials = lp_trials_new();

        LP_EACH (LpProposal, proposal, proposals) {
            if (proposal->list != list)
                continue;
            if (bench->measures[list] == NULL && !start(bench, list, error))
                return false;
            add_trials(bench, proposal, trials);
        }
        if (trials->len > 0)
            lp_measure_trials(bench->measures[list], trials);
        LP_EACH_TRIAL (trial, trials)
            if (trial->verdict >= LP_VERDICT_ASKS)
                g_hash_table_add(((LpProposal *)trial->tag)->stopped, (void *)trial->subject);
    }
    return true;
}

bool
lp_bench_try_setup(LpBench *bench, GArray *trials, GError **error)
{
    g_autoptr(LpMeasure) measure =
        lp_measure_new(bench->setup, bench->world, &bench->options->measure, error);
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();

    if (measure == NULL)
        return false;
    LP_EACH_TRIAL (trial, trials) {
        trial->layers = lp_setup_all_layers(lp_measure_facts(measure)->setup);
        g_ptr_array_add(subjects, (void *)trial->subject);
    }
    lp_measure_effects(measure, subjects);
    lp_measure_trials(measure, trials);
    return true;
}
