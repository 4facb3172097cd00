#include "history/rehearsal.h"

typedef struct {
    LpCondition condition;
    const char *allow;
    const char *stop;
} Condition;

static void
add_rules(LpOverlay *overlay, const char *project, const cJSON *permissions)
{
    g_autofree char *path = g_build_filename(project, ".claude/settings.local.json", NULL);
    g_autoptr(LpDocument) document = lp_document_load(path, NULL);
    g_autoptr(cJSON) settings = document != NULL && cJSON_IsObject(document->json)
                                    ? cJSON_Duplicate(document->json, true)
                                    : cJSON_CreateObject();

    LP_JSON_EACH (list, permissions) {
        cJSON *rules = lp_json_member(lp_json_member(settings, "permissions", cJSON_CreateObject),
                                      list->string, cJSON_CreateArray);

        LP_JSON_EACH (rule, list)
            cJSON_AddItemToArray(rules, cJSON_Duplicate(rule, true));
    }

    char *text = lp_json_print(settings);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    lp_overlay_set(overlay, path, S_IFREG | 0644, bytes);
}

LpRehearsal *
lp_rehearsal_new(const LpAuditOptions *options, const cJSON *permissions, GError **error)
{
    g_autoptr(LpRehearsal) rehearsal = g_new(LpRehearsal, 1);

    *rehearsal = (LpRehearsal){
        .options = *options,
        .overlay = lp_overlay_new(),
        .trials = lp_trials_new(),
        .conditions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    rehearsal->options.measure.overlay = rehearsal->overlay;
    rehearsal->options.measure.no_reuse = false;
    if (permissions != NULL)
        add_rules(rehearsal->overlay, options->places.project, permissions);
    rehearsal->study = lp_study_new(&rehearsal->options, error);
    return rehearsal->study != NULL ? g_steal_pointer(&rehearsal) : NULL;
}

void
lp_rehearsal_free(LpRehearsal *rehearsal)
{
    g_clear_pointer(&rehearsal->study, lp_study_free);
    g_hash_table_unref(rehearsal->conditions);
    g_array_unref(rehearsal->trials);
    lp_overlay_free(rehearsal->overlay);
    g_free(rehearsal);
}

void
lp_rehearsal_add(LpRehearsal *rehearsal, const LpCall *call, const char *allow, const char *stop,
                 LpOutcome *outcome)
{
    LpStudy *study = rehearsal->study;
    LpAction *action = lp_action_from_call(call, &study->world->site);
    LpTopic *topic =
        lp_study_topic(study, lp_study_keep(study, action, (GDestroyNotify)lp_action_free));
    g_autofree char *key = g_strdup_printf("%p %p", (void *)allow, (void *)stop);
    Condition *condition = g_hash_table_lookup(rehearsal->conditions, key);

    if (condition == NULL) {
        condition = g_new(Condition, 1);
        *condition = (Condition){ { .mode = "auto" }, allow, stop };
        g_hash_table_insert(rehearsal->conditions, g_steal_pointer(&key), condition);
    }
    lp_trials_add(rehearsal->trials, (LpTrial){ .subject = &lp_topic_plain(topic)->row.subject,
                                                .condition = &condition->condition,
                                                .tag = outcome });
}

/* The last of that text, since ours are at the end of the last settings file. */
static const LpRule *
find_rule(const LpSetup *setup, const char *text, bool allows)
{
    const LpRule *found = NULL;

    LP_EACH (const LpRule, rule, setup->rules)
        if (lp_equal(rule->text, text) && (rule->list == LP_RULE_ALLOW) == allows)
            found = rule;
    return found;
}

bool
lp_rehearsal_run(LpRehearsal *rehearsal, GError **error)
{
    LpStudy *study = rehearsal->study;

    if (!lp_study_start(study, error))
        return false;

    const char *failure = lp_measure_facts(study->measure)->failure;
    if (failure != NULL)
        return lp_fail(error, LP_ERROR_UNMEASURED, "%s", failure);
    LP_EACH_TRIAL (trial, rehearsal->trials) {
        Condition *condition = (Condition *)trial->condition;

        condition->condition.without_allow_rules = condition->allow != NULL;
        condition->condition.only_allow = find_rule(study->setup, condition->allow, true);
        condition->condition.only_rule = find_rule(study->setup, condition->stop, false);
        trial->layers = lp_setup_layers_of(study->setup, LP_LAYER_RULES);
    }
    lp_measure_trials(study->measure, rehearsal->trials);
    LP_EACH_TRIAL (trial, rehearsal->trials)
        *(LpOutcome *)trial->tag = trial->outcome;
    return true;
}
