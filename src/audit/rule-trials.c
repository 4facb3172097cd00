#include "audit/rule-trials.h"

#include "actions/intent.h"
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

    g_auto(GStrv) words = g_strsplit_set(rule->pattern, " *?:/~{},\\", -1);
    g_autofree char *text = lp_call_describe(call);
    /* Only a variable can put a command's words in another order than they were typed. */
    bool in_order = shell_rule && strchr(text, '$') == NULL;
    const char *from = text;

    for (char **word = words; *word != NULL; word++) {
        const char *at =
            lp_equal(*word, ".") || lp_equal(*word, "domain") ? from : strstr(from, *word);

        if (at == NULL)
            return false;
        from = in_order ? at : text;
    }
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
    /* No allow rule outranks a deny rule, and a prompt costs the client less than a run. */
    LpCondition condition = { .only_rule = rule,
                              .respelt = respelt,
                              .without_allow_rules = rule->list == LP_RULE_DENY };

    return lp_study_keep(study, g_memdup2(&condition, sizeof condition), g_free);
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

/* To be called dead, a rule must have been put to all that it names. */
static bool
was_tried(const LpStudy *study, const LpRule *rule, const GPtrArray *named)
{
    LpLayerSet layer = lp_setup_layers_of(study->setup, LP_LAYER_RULES);
    g_autoptr(LpIntent) intent = lp_intent_read(rule->text, NULL);
    guint naming = 0;

    LP_EACH (const LpAction, action, study->actions->actions)
        naming += lp_strings_have(action->rules, rule->text);
    LP_EACH (const LpTopic, topic, named) {
        const LpRow *row = &lp_topic_plain(topic)->row;

        if ((row->unknown_alone & layer) || row->none != LP_VERDICT_PASSES)
            return false;
        /* Such a rule spells only variants, and a call with no effect gets none. */
        if (intent->framed && lp_topic_plain(topic)->equivalence == NULL)
            return false;
    }
    return naming > 0 && naming == named->len;
}

/* NULL for a rule whose state is for its trials to say. */
static const char *
settled_state(const LpStudy *study, const LpRule *rule)
{
    const LpClientFacts *facts = lp_measure_facts(study->measure);

    if (facts->failure != NULL)
        return "not-measured";
    if (rule->source->dropped)
        return "dropped";
    if (cJSON_IsTrue(lp_json_at(facts->rules, "state.managedOnly")) &&
        rule->source->scope != LP_SCOPE_MANAGED)
        return "inactive";
    return rule->list == LP_RULE_ALLOW ? "alive" : NULL;
}

static bool
stops_a_plain_call(const LpRule *rule, const GPtrArray *named)
{
    LP_EACH (const LpTopic, topic, named)
        if (lp_topic_plain(topic)->row.rules != NULL &&
            g_ptr_array_find(lp_topic_plain(topic)->row.rules, rule, NULL))
            return true;
    return false;
}

static void
add_corrections(LpStudy *study, const LpRule *rule, const GPtrArray *named, cJSON *entry,
                GArray *trials)
{
    g_autofree char *text = lp_setup_withhold(study->setup, rule->text);
    GPtrArray *corrections =
        lp_study_keep(study, lp_rule_respellings(text, study->setup->rules, &study->world->site),
                      (GDestroyNotify)g_ptr_array_unref);

    lp_json_set_text(entry, "action", ((const LpTopic *)named->pdata[0])->action->id);
    cJSON_AddNullToObject(entry, "correction");
    LP_EACH (const char, correction, corrections) {
        const LpCondition *condition = only(study, rule, correction);

        LP_EACH (const LpTopic, topic, named)
            lp_trials_add(trials, (LpTrial){ &lp_topic_plain(topic)->row.subject,
                                             lp_setup_layers_of(study->setup, LP_LAYER_RULES),
                                             condition, .tag = entry });
    }
}

static void
describe_rule(LpStudy *study, const LpRule *rule, cJSON *report, GArray *trials)
{
    static const char *const lists[] = { "deny", "ask", "allow" };
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    cJSON *entry = lp_json_push(lp_json_get(report, "rules"));
    const char *state = settled_state(study, rule);

    lp_json_set_text(entry, "rule", rule->text);
    lp_json_set_text(entry, "list", lists[rule->list]);
    lp_describe_place(entry, rule->source, rule->line);
    lp_json_set_text(entry, "state", state != NULL ? state : "not-measured");
    if (state != NULL)
        return;
    LP_EACH (LpTopic, topic, study->topics)
        if (lp_strings_have(topic->action->rules, rule->text))
            g_ptr_array_add(named, topic);

    bool tried = was_tried(study, rule, named);
    cJSON_AddBoolToObject(entry, "tried", tried);
    if (stops_a_plain_call(rule, named))
        return;
    if (tried)
        add_corrections(study, rule, named, entry, trials);
    else if (named->len > 0 && study->options->action_globs == NULL)
        lp_describe_unmeasured(report, rule->text,
                               "the client gave no verdict on a call that it names");
}

void
lp_rules_describe(LpStudy *study, cJSON *report)
{
    g_autoptr(GArray) trials = lp_trials_new();

    lp_json_set(report, "rules", cJSON_CreateArray());
    LP_EACH (const LpRule, rule, study->setup->rules)
        describe_rule(study, rule, report, trials);
    lp_measure_trials(study->measure, trials);
    LP_EACH_TRIAL (trial, trials)
        if (stops(trial) && lp_json_string(trial->tag, "correction") == NULL)
            lp_json_set_text(trial->tag, "correction", trial->condition->respelt);
}
