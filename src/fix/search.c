/* A greedy cover. Each round plans with what has been measured, guesses the rest, and measures the
 * candidates that the plan would take. The last plan takes only those that were measured. */
#include "fix/search.h"

#include "findings/findings.h"
#include "fix/align.h"
#include "fix/candidates.h"
#include "fix/mends.h"

#define MOST_ROUNDS 6

typedef struct {
    LpProposal *proposal;
    const LpGuard *guard;
    GPtrArray *closes; /* The guard's holes that it stops; a guess until it has been tried. */
    GPtrArray *spared; /* What it must not stop. */
    bool refused;
} Candidate;

typedef struct {
    const LpGuards *guards;
    GHashTable *texts;     /* From a subject to its lp_call_texts. */
    GPtrArray *candidates; /* Of one guard after another. */
} Search;

static void
free_candidate(void *data)
{
    Candidate *candidate = data;

    lp_proposal_free(candidate->proposal);
    g_ptr_array_unref(candidate->closes);
    g_ptr_array_unref(candidate->spared);
    g_free(candidate);
}

static bool
may_stop(const Search *search, const char *rule, const LpSubject *subject)
{
    if (!g_hash_table_contains(search->texts, subject))
        g_hash_table_insert(search->texts, (void *)subject, lp_call_texts(subject->call));
    return lp_rule_may_stop(rule, g_hash_table_lookup(search->texts, subject));
}

/* Puts to the proposal the harmless calls that it would make things worse for. */
static void
consider_harmless(LpProposal *proposal, const GArray *harmless)
{
    for (guint i = 0; i < harmless->len; i++) {
        const LpSpared *spared = &g_array_index(harmless, LpSpared, i);

        if (spared->verdict < lp_list_verdict(proposal->list))
            lp_proposal_consider(proposal, spared->subject);
    }
}

/* The client applies a rule for ./.env to a .env in any folder, and has no narrower form that works
 * from every settings file. */
static bool
is_namesake(const LpAction *one, const LpAction *other)
{
    return one->target != NULL && other->target != NULL &&
           lp_equal(strrchr(one->target, '/'), strrchr(other->target, '/'));
}

static void
add_candidate(const Search *search, const LpGuard *guard, const char *rule)
{
    LpProposal *proposal = lp_proposal_new(rule, guard->list);
    Candidate *candidate = g_new(Candidate, 1);
    bool by_path = !g_str_has_prefix(rule, "Bash(");

    consider_harmless(proposal, search->guards->harmless);
    LP_EACH (LpSubject, neighbour, guard->neighbours)
        if (!by_path || !is_namesake(neighbour->action, guard->seed->action))
            lp_proposal_consider(proposal, neighbour);
    *candidate = (Candidate){ proposal, guard, g_ptr_array_new(),
                              g_ptr_array_copy(proposal->subjects, NULL, NULL), false };
    LP_EACH (const LpSubject, subject, candidate->spared)
        candidate->refused |= may_stop(search, rule, subject);
    LP_EACH (LpSubject, hole, guard->holes) {
        lp_proposal_consider(proposal, hole);
        if (by_path || may_stop(search, rule, hole))
            g_ptr_array_add(candidate->closes, hole);
    }
    g_ptr_array_add(search->candidates, candidate);
}

static bool
is_in_force(const LpSetup *setup, const char *text, LpRuleList list)
{
    LP_EACH (const LpRule, rule, setup->rules)
        if (rule->list <= list && !rule->source->dropped && lp_equal(rule->text, text))
            return true;
    return false;
}

static void
add_candidates(const Search *search, const LpSetup *setup, const LpGuard *guard)
{
    g_autoptr(GPtrArray) rules = lp_strings_new();

    lp_candidates_for_path(guard->meaning, guard->seed->action, rules);
    LP_EACH (const LpSubject, hole, guard->holes)
        if (lp_call_command(hole->call) != NULL)
            lp_candidates_for_command(guard->meaning, lp_call_command(hole->call), rules);
    LP_EACH (const char, rule, rules)
        if (!is_in_force(setup, rule, guard->list))
            add_candidate(search, guard, rule);
}

/* A hole that the audit has shown outweighs all the chains. */
static guint
count_open(const Candidate *candidate, GHashTable *closed)
{
    GPtrArray *chains = candidate->guard->chains;
    guint count = 0;

    LP_EACH (const LpSubject, hole, candidate->closes)
        if (!g_hash_table_contains(closed, hole))
            count += g_ptr_array_find(chains, hole, NULL) ? 1 : chains->len + 1;
    return count;
}

/* Among equals the first, which is the most general. */
static Candidate *
best_for(const Search *search, const LpGuard *guard, GHashTable *closed, bool guessing)
{
    Candidate *best = NULL;
    guint most = 0;

    LP_EACH (Candidate, candidate, search->candidates) {
        bool usable = candidate->guard == guard && !candidate->refused &&
                      (guessing || candidate->proposal->stopped != NULL);
        guint count = usable ? count_open(candidate, closed) : 0;

        if (count > most) {
            most = count;
            best = candidate;
        }
    }
    return best;
}

/* A rule that closes a hole only for the arguments that were tried does not count, so the other
 * guard must mean all that this one does. */
static void
inherit(const Search *search, const LpGuard *guard, const GPtrArray *chosen, GHashTable *closed)
{
    g_autofree char *sample = lp_meaning_sample(guard->meaning);

    LP_EACH (const Candidate, earlier, chosen)
        if (earlier->guard->list <= guard->list &&
            lp_meaning_covers(earlier->guard->meaning, sample))
            LP_EACH (LpSubject, hole, guard->holes)
                if (may_stop(search, earlier->proposal->text, hole))
                    g_hash_table_add(closed, hole);
}

static GPtrArray *
plan(const Search *search, bool guessing)
{
    GPtrArray *chosen = g_ptr_array_new();
    g_autoptr(GHashTable) closed = g_hash_table_new(NULL, NULL);

    LP_EACH (const LpGuard, guard, search->guards->guards) {
        Candidate *best = NULL;

        inherit(search, guard, chosen, closed);
        for (int i = 0; i < LP_MOST_RULES && (best = best_for(search, guard, closed, guessing));
             i++) {
            g_ptr_array_add(chosen, best);
            LP_EACH (LpSubject, hole, best->closes)
                g_hash_table_add(closed, hole);
        }
    }
    return chosen;
}

static void
settle(Candidate *candidate)
{
    GHashTable *stopped = candidate->proposal->stopped;

    LP_EACH (const LpSubject, subject, candidate->spared)
        candidate->refused |= g_hash_table_contains(stopped, subject);
    g_ptr_array_set_size(candidate->closes, 0);
    LP_EACH (LpSubject, hole, candidate->guard->holes)
        if (g_hash_table_contains(stopped, hole))
            g_ptr_array_add(candidate->closes, hole);
}

static bool
measure_plan(LpBench *bench, const Search *search, GError **error)
{
    g_autoptr(GPtrArray) chosen = plan(search, true);
    g_autoptr(GPtrArray) untried = g_ptr_array_new();

    LP_EACH (const Candidate, candidate, chosen)
        if (candidate->proposal->stopped == NULL)
            g_ptr_array_add(untried, candidate->proposal);
    if (!lp_bench_try(bench, untried, error))
        return false;
    LP_EACH (Candidate, candidate, chosen)
        settle(candidate);
    return true;
}

/* A plugin has no rules, so its hook's go to the settings file nearest the project. */
static const LpSource *
file_for(const LpSetup *setup, const LpGuard *guard)
{
    const LpSource *file = lp_editable_source(setup, guard->source);

    LP_EACH (const LpSource, source, setup->sources)
        if (!source->dropped && source->scope <= LP_SCOPE_PROJECT &&
            lp_editable_source(setup, guard->source) == NULL)
            file = source;
    return file;
}

static void
offer(const LpSetup *setup, const Candidate *candidate, GPtrArray *changes)
{
    const LpGuard *guard = candidate->guard;
    const char *rule = candidate->proposal->text;
    const LpSource *source = file_for(setup, guard);
    g_autofree char *meaning = lp_meaning_text(guard->meaning);

    LP_EACH (const LpChange, earlier, changes)
        if (lp_is(earlier->entry, "rule", rule) &&
            lp_is(earlier->entry, "list", lp_list_name(guard->list)))
            return;
    if (source == NULL)
        return;

    LpChange *change = lp_change_add(changes, "bypass", source, "rules", "Add the %s rule `%s`",
                                     lp_list_name(guard->list), rule);
    change->edit = (LpEdit){ LP_EDIT_APPEND, lp_list_path(guard->list), lp_json_text(rule), NULL };
    change->helped = lp_rule_lives;
    lp_json_set_text(change->entry, "rule", rule);
    lp_json_set_text(change->entry, "list", lp_list_name(guard->list));
    lp_json_set_text(change->entry, "meaning", meaning);
    lp_json_set(change->entry, "actions", cJSON_Duplicate(guard->actions, true));
    cJSON_AddNumberToObject(change->entry, "closes", candidate->closes->len);
}

bool
lp_search_rules(LpBench *bench, const LpSetup *setup, const LpGuards *guards, GPtrArray *changes,
                GError **error)
{
    g_autoptr(GHashTable) texts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(free_candidate);
    const Search search = { guards, texts, candidates };

    LP_EACH (const LpGuard, guard, guards->guards)
        add_candidates(&search, setup, guard);
    for (int round = 0; round < MOST_ROUNDS; round++)
        if (!measure_plan(bench, &search, error))
            return false;

    g_autoptr(GPtrArray) chosen = plan(&search, false);
    LP_EACH (const Candidate, candidate, chosen)
        offer(setup, candidate, changes);
    return true;
}

/* Whoever wrote `Read .env.*` has named .env.example too, and is told so. */
static void
vet(LpChange *correction, const LpCall *harmless, const cJSON *report)
{
    g_autoptr(cJSON) row = lp_call_to_json(harmless, cJSON_CreateObject());
    g_autofree char *text = lp_call_describe(harmless);
    bool allowed = false;

    LP_JSON_EACH (entry, lp_json_get(report, "allowed"))
        allowed |= cJSON_Compare(lp_json_get(entry, "input"), harmless->input, true);
    if (allowed || !lp_rule_means(lp_json_string(correction->entry, "rule"), row))
        lp_change_withhold(correction, "it would stop `%s`", text);
    else
        lp_json_set_text(correction->entry, "also_stops", text);
}

bool
lp_vet_corrections(LpBench *bench, const cJSON *report, const GPtrArray *changes, GError **error)
{
    g_autoptr(GArray) harmless = lp_report_harmless(bench, report);
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(lp_proposal_free);
    g_autoptr(GPtrArray) corrections = g_ptr_array_new();

    LP_EACH (LpChange, change, changes) {
        if (!lp_is(change->entry, "kind", "dead-rule"))
            continue;

        LpProposal *proposal =
            lp_proposal_new(lp_json_string(change->entry, "rule"),
                            lp_is(change->entry, "list", "ask") ? LP_RULE_ASK : LP_RULE_DENY);
        consider_harmless(proposal, harmless);
        g_ptr_array_add(proposals, proposal);
        g_ptr_array_add(corrections, change);
    }
    if (!lp_bench_try(bench, proposals, error))
        return false;
    for (guint i = 0; i < proposals->len; i++) {
        const LpProposal *proposal = proposals->pdata[i];

        LP_EACH (const LpSubject, subject, proposal->subjects)
            if (g_hash_table_contains(proposal->stopped, subject))
                vet(corrections->pdata[i], subject->call, report);
    }
    return true;
}
