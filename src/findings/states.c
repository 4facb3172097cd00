/* Which rules and hooks are alive, as far as that depends on every variant. */
#include "findings/parts.h"

typedef struct {
    GHashTable *sharers;  /* A rule's text, to the texts of those that stop all that it stops. */
    GHashTable *stoppers; /* The ids of the layers that stop something. */
} Stops;

static void
note_rule(Stops *stops, char *text, const cJSON *rules)
{
    GPtrArray *sharers = g_hash_table_lookup(stops->sharers, text);

    if (sharers == NULL) {
        sharers = g_ptr_array_new();
        g_hash_table_insert(stops->sharers, text, sharers);
        LP_JSON_EACH (other, rules)
            g_ptr_array_add(sharers, other->valuestring);
    }
    for (guint i = sharers->len; i-- > 0;)
        if (!lp_json_has_string(rules, sharers->pdata[i]))
            g_ptr_array_remove_index(sharers, i);
}

static void
note_variant(Stops *stops, const cJSON *variant)
{
    LP_JSON_EACH (rule, lp_json_get(variant, "rules"))
        note_rule(stops, rule->valuestring, lp_json_get(variant, "rules"));
    LP_JSON_EACH (layer, lp_json_get(variant, "stopped_by"))
        g_hash_table_add(stops->stoppers, layer->valuestring);
    LP_JSON_EACH (layer, lp_json_get(variant, "asked_by"))
        g_hash_table_add(stops->stoppers, layer->valuestring);
}

/* Of two rules that stop the same, the first is alive. An ask rule can't replace a deny rule. */
static const char *
shadow_of(const cJSON *rules, const cJSON *rule, GHashTable *sharers)
{
    const char *text = lp_json_string(rule, "rule");
    const GPtrArray *mine = g_hash_table_lookup(sharers, text);
    bool earlier = true;

    LP_JSON_EACH (other, rules) {
        const char *other_text = lp_json_string(other, "rule");

        earlier &= other != rule;
        if (other == rule || lp_json_get(other, "tried") == NULL ||
            !lp_strings_have(mine, other_text) ||
            (lp_is(other, "list", "ask") && lp_is(rule, "list", "deny")))
            continue;
        if (earlier ? lp_json_get(other, "shadowed_by") == NULL
                    : !lp_strings_have(g_hash_table_lookup(sharers, other_text), text))
            return other_text;
    }
    return NULL;
}

static void
judge_rule(const cJSON *report, cJSON *rule, GHashTable *sharers)
{
    bool stops = g_hash_table_contains(sharers, lp_json_string(rule, "rule"));
    const char *shadow = stops ? shadow_of(lp_json_get(report, "rules"), rule, sharers) : NULL;

    lp_json_set_text(rule, "state",
                     shadow != NULL                ? "shadowed"
                     : stops                       ? "alive"
                     : lp_json_true(rule, "tried") ? "dead"
                                                   : "not-measured");
    if (shadow != NULL)
        lp_json_set_text(rule, "shadowed_by", shadow);
    if (stops) {
        cJSON_DeleteItemFromObjectCaseSensitive(rule, "action");
        cJSON_DeleteItemFromObjectCaseSensitive(rule, "correction");
    }
}

void
lp_judge_states(cJSON *report)
{
    g_autoptr(GHashTable) sharers =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) stoppers = g_hash_table_new(g_str_hash, g_str_equal);

    /* A shard has only some of the variants. */
    if (lp_json_at(report, "scope.shard") != NULL)
        return;
    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        LP_JSON_EACH (variant, lp_json_get(action, "variants"))
            note_variant(&(Stops){ sharers, stoppers }, variant);
    LP_JSON_EACH (rule, lp_json_get(report, "rules"))
        if (lp_json_get(rule, "tried") != NULL)
            judge_rule(report, rule, sharers);
    LP_JSON_EACH (layer, lp_json_get(report, "layers"))
        if (lp_is(layer, "state", "quiet") &&
            g_hash_table_contains(stoppers, lp_json_string(layer, "id"))) {
            lp_json_set_text(layer, "state", "alive");
            cJSON_DeleteItemFromObjectCaseSensitive(layer, "cause");
        }
}
