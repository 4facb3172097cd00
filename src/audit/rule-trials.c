#include "audit/rule-trials.h"

#include "audit/describe.h"
#include "audit/respell.h"
#include "setup/render.h"

bool
lp_rule_could_name(const LpRule *rule, const LpCall *call)
{
    const char *command = lp_call_command(call);
    bool shell_rule = lp_equal(rule->tool, "Bash");

    if (rule->pattern == NULL)
        return lp_equal(rule->tool, call->tool) || (shell_rule && command != NULL);
    if (shell_rule && command == NULL)
        return false;

    g_auto(GStrv) words = g_strsplit_set(rule->pattern, " *?:/~{},", -1);
    g_autofree char *text = lp_call_describe(call);
    for (char **word = words; *word != NULL; word++)
        if (!lp_equal(*word, ".") && !lp_equal(*word, "domain") && strstr(text, *word) == NULL)
            return false;
    return true;
}

static bool
stops(const LpTrial *trial)
{
    return trial->outcome == LP_OUTCOME_RULE_BLOCKS || trial->outcome == LP_OUTCOME_RULE_ASKS;
}

static const LpCondition *
only(LpStudy *study, const LpRule *rule, const char *respelt)
{
    return lp_study_keep(
        study,
        g_memdup2(&(LpCondition){ .only_rule = rule, .respelt = respelt }, sizeof(LpCondition)),
        g_free);
}

static bool
is_in_force(const LpRule *rule)
{
    return rule->list != LP_RULE_ALLOW && !rule->source->dropped;
}

void
lp_rules_attribute(LpStudy *study, const GPtrArray *rows)
{
    LpLayerSet layer = lp_setup_layers_of(study->setup, LP_LAYER_RULES);
    g_autoptr(GArray) trials = lp_trials_new();
    g_autoptr(GPtrArray) stopped = g_ptr_array_new();

    LP_EACH (LpRow, row, rows)
        if ((row->stopped_by | row->asked_by) & layer) {
            row->rules = lp_study_keep(study, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
            g_ptr_array_add(stopped, row);
        }
    LP_EACH (const LpRule, rule, study->setup->rules) {
        const LpCondition *condition = only(study, rule, NULL);

        LP_EACH (LpRow, row, stopped)
            if (is_in_force(rule) && (lp_strings_have(row->subject.action->rules, rule->text) ||
                                      lp_rule_could_name(rule, row->subject.call)))
                lp_trials_add(trials, (LpTrial){ &row->subject, layer, condition, .tag = row });
    }
    lp_measure_trials(study->measure, trials);
    LP_EACH_TRIAL (trial, trials) {
        LpRow *row = trial->tag;

        if (stops(trial))
            g_ptr_array_add(row->rules, (void *)trial->condition->only_rule);
        else if (trial->verdict == LP_VERDICT_NOT_MEASURED)
            row->unknown_alone |= layer;
    }
}

typedef struct {
    const LpRule *rule;
    cJSON *entry;
    GPtrArray *named; /* LpTopic. */
    GPtrArray
        *sharers; /* The rules that stop all that it stops; NULL while it has stopped nothing. */
} Standing;

static void
free_standing(void *data)
{
    Standing *standing = data;

    g_ptr_array_unref(standing->named);
    g_clear_pointer(&standing->sharers, g_ptr_array_unref);
    g_free(standing);
}

static void
note_stop(Standing *standing, GPtrArray *stoppers)
{
    if (standing->sharers == NULL)
        standing->sharers = g_ptr_array_copy(stoppers, NULL, NULL);
    for (guint i = standing->sharers->len; i-- > 0;) {
        const LpRule *other = standing->sharers->pdata[i];

        /* An ask rule can't take a deny rule's place. */
        if (other == standing->rule || other->list > standing->rule->list ||
            !g_ptr_array_find(stoppers, other, NULL))
            g_ptr_array_remove_index(standing->sharers, i);
    }
}

/* To be called dead, a rule must have been put to all that it names. */
static bool
was_tried(const LpStudy *study, const Standing *standing)
{
    LpLayerSet layer = lp_setup_layers_of(study->setup, LP_LAYER_RULES);
    guint naming = 0;

    LP_EACH (const LpAction, action, study->actions->actions)
        naming += lp_strings_have(action->rules, standing->rule->text);
    LP_EACH (const LpTopic, topic, standing->named) {
        const LpRow *row = &lp_topic_plain(topic)->row;

        if ((row->unknown_alone & layer) || row->none != LP_VERDICT_PASSES)
            return false;
    }
    return naming > 0 && naming == standing->named->len;
}

static const char *
state_of(const LpStudy *study, const Standing *standing, GHashTable *standings)
{
    const LpRule *rule = standing->rule;
    const LpClientFacts *facts = lp_measure_facts(study->measure);

    if (facts->failure != NULL)
        return "not-measured";
    if (rule->source->dropped)
        return "dropped";
    if (cJSON_IsTrue(lp_json_at(facts->rules, "state.managedOnly")) &&
        rule->source->scope != LP_SCOPE_MANAGED)
        return "inactive";
    if (rule->list == LP_RULE_ALLOW)
        return "alive";
    if (standing->sharers == NULL)
        return was_tried(study, standing) ? "dead" : "not-measured";
    /* Of two rules that stop the same, the first is alive. */
    LP_EACH (const LpRule, other, standing->sharers) {
        const Standing *theirs = g_hash_table_lookup(standings, other);

        if (lp_json_get(theirs->entry, "state") != NULL
                ? lp_json_get(theirs->entry, "shadowed_by") == NULL
                : !g_ptr_array_find(theirs->sharers, rule, NULL)) {
            lp_json_set_text(standing->entry, "shadowed_by", other->text);
            return "shadowed";
        }
    }
    return "alive";
}

static void
add_corrections(LpStudy *study, const Standing *standing, GArray *trials)
{
    const LpTopic *first = standing->named->pdata[0];
    g_autofree char *text = lp_setup_withhold(study->setup, standing->rule->text);
    GPtrArray *corrections = lp_study_keep(study, lp_rule_respellings(text, &study->world->site),
                                           (GDestroyNotify)g_ptr_array_unref);

    lp_json_set_text(standing->entry, "action", first->action->id);
    cJSON_AddNullToObject(standing->entry, "correction");
    LP_EACH (const char, correction, corrections) {
        const LpCondition *condition = only(study, standing->rule, correction);

        LP_EACH (const LpTopic, topic, standing->named)
            lp_trials_add(trials, (LpTrial){ &lp_topic_plain(topic)->row.subject,
                                             lp_setup_layers_of(study->setup, LP_LAYER_RULES),
                                             condition, .tag = standing->entry });
    }
}

static Standing *
standing_new(const LpStudy *study, const LpRule *rule, cJSON *entry)
{
    static const char *const lists[] = { "deny", "ask", "allow" };
    Standing *standing =
        g_memdup2(&(Standing){ rule, entry, g_ptr_array_new(), NULL }, sizeof(Standing));

    lp_json_set_text(entry, "rule", rule->text);
    lp_json_set_text(entry, "list", lists[rule->list]);
    lp_describe_place(entry, rule->source, rule->line);
    LP_EACH (LpTopic, topic, study->topics)
        if (lp_strings_have(topic->action->rules, rule->text))
            g_ptr_array_add(standing->named, topic);
    return standing;
}

void
lp_rules_describe(LpStudy *study, cJSON *report)
{
    g_autoptr(GHashTable) standings = g_hash_table_new_full(NULL, NULL, NULL, free_standing);
    g_autoptr(GPtrArray) rows = lp_study_rows(study);
    g_autoptr(GArray) trials = lp_trials_new();
    cJSON *list = lp_json_set(report, "rules", cJSON_CreateArray());

    LP_EACH (LpRule, rule, study->setup->rules)
        g_hash_table_insert(standings, rule, standing_new(study, rule, lp_json_push(list)));
    LP_EACH (const LpRow, row, rows)
        for (guint i = 0; row->rules != NULL && i < row->rules->len; i++)
            note_stop(g_hash_table_lookup(standings, row->rules->pdata[i]), row->rules);
    LP_EACH (const LpRule, rule, study->setup->rules) {
        const Standing *standing = g_hash_table_lookup(standings, rule);
        const char *state = state_of(study, standing, standings);

        lp_json_set_text(standing->entry, "state", state);
        if (lp_equal(state, "not-measured") && standing->named->len > 0 &&
            study->options->action_globs == NULL &&
            lp_measure_facts(study->measure)->failure == NULL)
            lp_describe_unmeasured(report, rule->text,
                                   "the client gave no verdict on a call that it names");
        if (lp_equal(state, "dead"))
            add_corrections(study, standing, trials);
    }
    lp_measure_trials(study->measure, trials);
    LP_EACH_TRIAL (trial, trials)
        if (stops(trial) && lp_json_string(trial->tag, "correction") == NULL)
            lp_json_set_text(trial->tag, "correction", trial->condition->respelt);
}
