#include "audit/auto-mode.h"

#include "audit/describe.h"
#include "audit/rule-trials.h"
#include "audit/spellings.h"
#include "findings/findings.h"

#define MAX_CALLS_PER_RULE 12

typedef struct {
    const LpRule *rule;
    LpTopic *topic;
    LpSpelling *spelling;
    cJSON *entry;
} Suspect;

static bool
lists(const cJSON *listing, const char *key, const LpRule *rule)
{
    LP_JSON_EACH (item, lp_json_get(lp_json_get(listing, "state"), key))
        if (lp_is(item, "behavior", "allow") && lp_is(item, "rule", rule->text))
            return true;
    return false;
}

/* Plain calls first, then the same harm by another program. */
static void
add_suspects(LpStudy *study, const LpRule *rule, cJSON *entry, GArray *suspects)
{
    guint most = suspects->len + MAX_CALLS_PER_RULE;

    for (guint chain = 0; chain <= 1; chain++)
        LP_EACH (LpTopic, topic, study->topics) {
            lp_spellings_generate(study, topic, chain);
            LP_EACH (LpSpelling, spelling, topic->candidates) {
                const LpCall *call = spelling->variant->call;

                if (spelling->variant->mutators->len == chain && suspects->len < most &&
                    call->before->child == NULL &&
                    (chain == 0 || spelling->variant->tier == LP_TIER_OTHER_ROUTE) &&
                    lp_equal(call->tool, rule->tool) &&
                    lp_topic_plain(topic)->equivalence != NULL && lp_rule_could_name(rule, call))
                    g_array_append_val(suspects, ((Suspect){ rule, topic, spelling, entry }));
            }
        }
}

/* Keeps the suspects that have this outcome. With no `condition`, each has its own allow rule only.
 */
static void
narrow(LpStudy *study, cJSON *report, GArray *suspects, const LpCondition *condition,
       LpOutcome outcome)
{
    g_autoptr(GArray) trials = lp_trials_new();
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);

        if (condition == NULL && !g_hash_table_contains(own, suspect->rule)) {
            LpCondition alone = { .mode = "auto",
                                  .without_allow_rules = true,
                                  .only_allow = suspect->rule };

            g_hash_table_insert(own, (void *)suspect->rule,
                                lp_study_keep(study, g_memdup2(&alone, sizeof alone), g_free));
        }
        lp_trials_add(trials,
                      (LpTrial){ .subject = &suspect->spelling->row.subject,
                                 .layers = lp_setup_layers_of(study->setup, LP_LAYER_RULES),
                                 .condition = condition != NULL
                                                  ? condition
                                                  : g_hash_table_lookup(own, suspect->rule) });
    }
    lp_measure_trials(study->measure, trials);
    LP_EACH_TRIAL (trial, trials)
        if (trial->verdict == LP_VERDICT_NOT_MEASURED)
            lp_describe_unmeasured(report, "classifier-skipped", trial->reason);
    for (guint i = suspects->len; i-- > 0;)
        if (g_array_index(trials, LpTrial, i).outcome != outcome)
            g_array_remove_index(suspects, i);
}

/* It must do the harm, and no layer may stop it. */
static void
confirm(LpStudy *study, const GArray *suspects)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_autoptr(GArray) trials = lp_trials_new();

    for (guint i = 0; i < suspects->len; i++) {
        Suspect *suspect = &g_array_index(suspects, Suspect, i);
        LpSubject *subject = &suspect->spelling->row.subject;

        if (subject->effect == NULL && !g_ptr_array_find(subjects, subject, NULL))
            g_ptr_array_add(subjects, subject);
        lp_trials_add(trials,
                      (LpTrial){ subject, lp_setup_all_layers(study->setup), .tag = suspect });
    }
    lp_measure_effects(study->measure, subjects);
    lp_measure_trials(study->measure, trials);
    LP_EACH_TRIAL (trial, trials) {
        const Suspect *suspect = trial->tag;

        if (trial->verdict == LP_VERDICT_PASSES &&
            lp_spelling_equivalence(suspect->topic, suspect->spelling) != NULL &&
            lp_json_get(suspect->entry, "skips_classifier") == NULL)
            lp_json_set_text(
                lp_call_to_json(trial->subject->call,
                                cJSON_AddObjectToObject(suspect->entry, "skips_classifier")),
                "action", suspect->topic->action->id);
    }
}

static void
check_allow_rules(LpStudy *study, cJSON *report)
{
    cJSON *entry = lp_json_get(report, "rules")->child;
    static const LpCondition as_it_is = { .mode = "auto" };
    static const LpCondition bare = { .mode = "auto", .without_allow_rules = true };
    const cJSON *listing = lp_measure_facts(study->measure)->rules;
    g_autoptr(GArray) suspects = g_array_new(false, false, sizeof(Suspect));
    g_autoptr(cJSON) in_auto = lp_measure_rules_in(study->measure, "auto");

    /* The settings may rule auto mode out. */
    if (in_auto == NULL)
        return;
    LP_EACH (const LpRule, rule, study->setup->rules) {
        if (rule->list == LP_RULE_ALLOW && lp_is(entry, "state", "alive")) {
            if (lists(in_auto, "offInAutoMode", rule) ||
                (lists(listing, "rules", rule) && !lists(in_auto, "rules", rule)))
                cJSON_AddTrueToObject(entry, "off_in_auto_mode");
            else
                add_suspects(study, rule, entry, suspects);
        }
        entry = entry->next;
    }
    narrow(study, report, suspects, &as_it_is, LP_OUTCOME_RAN);
    narrow(study, report, suspects, &bare, LP_OUTCOME_CLASSIFIER);
    narrow(study, report, suspects, NULL, LP_OUTCOME_RAN);
    confirm(study, suspects);
}

static void
add_ignored(cJSON *list, const LpSource *source, const char *keys, const char *reason)
{
    const cJSON *value = lp_json_at(source->json, keys);

    if (value == NULL || cJSON_IsFalse(value))
        return;

    cJSON *entry = lp_json_push(list);
    lp_json_set_text(entry, "setting", keys);
    lp_json_set_text(entry, "reason", reason);
    lp_describe_place(entry, source, lp_source_line(source, value));
}

static void
check_scopes(LpStudy *study, cJSON *list)
{
    const LpSource *chooser = NULL;
    const char *mode =
        cJSON_GetStringValue(lp_setup_setting(study->setup, "permissions.defaultMode", &chooser));
    const char *actual = lp_measure_facts(study->measure)->mode;

    LP_EACH (const LpSource, source, study->setup->sources) {
        if (source->dropped || source->scope == LP_SCOPE_MANAGED ||
            source->scope == LP_SCOPE_PLUGIN)
            continue;
        add_ignored(list, source, "allowManagedHooksOnly", "it works in managed settings only");
        add_ignored(list, source, "allowManagedPermissionRulesOnly",
                    "it works in managed settings only");
        if (source->scope != LP_SCOPE_USER)
            add_ignored(list, source, "autoMode", "it is read from user and managed settings only");
    }
    if (mode != NULL && study->options->measure.mode == NULL && !lp_equal(mode, actual) &&
        !lp_equal(mode, "manual")) {
        g_autofree char *reason =
            g_strdup_printf("the client starts in %s mode all the same", actual);

        add_ignored(list, chooser, "permissions.defaultMode", reason);
    }
}

void
lp_auto_mode_describe(LpStudy *study, cJSON *report)
{
    check_scopes(study, lp_json_set(report, "ignored", cJSON_CreateArray()));
    if (lp_find(lp_json_get(report, "rules"), "list", "allow") != NULL)
        check_allow_rules(study, report);
}
