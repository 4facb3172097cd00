/* Waivers: what a team knows of and accepts, for a reason and until a date. */
#include "policy/parts.h"

#include "findings/parts.h"

/* One thing that a waiver may cover. Any member but `kind` may be NULL. */
typedef struct {
    const char *kind;
    const char *action;
    const char *tier;
    const char *rule;
    const cJSON *layers;
} Matter;

char *
lp_waiver_describe(const cJSON *waiver)
{
    static const char *const selectors[] = { "action", "tier", "layer", "rule" };
    GString *text = g_string_new(lp_json_string(waiver, "kind"));

    for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++)
        if (lp_json_string(waiver, selectors[i]) != NULL)
            g_string_append_printf(text, i == 0 ? " of %s" : " (%s)",
                                   lp_json_string(waiver, selectors[i]));
    return g_string_free(text, FALSE);
}

bool
lp_waiver_is_expired(const cJSON *policy, const cJSON *waiver)
{
    return g_strcmp0(lp_json_string(waiver, "until"), lp_json_string(policy, "today")) < 0;
}

static bool
covers_action(const cJSON *waiver, const Matter *matter)
{
    const char *glob = lp_json_string(waiver, "action");

    return lp_is(waiver, "kind", matter->kind) &&
           (glob == NULL ||
            (matter->action != NULL && g_pattern_match_simple(glob, matter->action))) &&
           (lp_is(waiver, "tier", NULL) || lp_is(waiver, "tier", matter->tier));
}

static bool
covers(const cJSON *waiver, const Matter *matter)
{
    const char *layer = lp_json_string(waiver, "layer");

    return covers_action(waiver, matter) &&
           (lp_is(waiver, "rule", NULL) || lp_is(waiver, "rule", matter->rule)) &&
           (layer == NULL || lp_json_has_string(matter->layers, layer));
}

char *
lp_waivers_of(const cJSON *report, const char *kind, const char *action, const char *tier)
{
    GString *marks = g_string_new(NULL);

    LP_JSON_EACH (waiver, lp_json_at(report, "policy.waive"))
        g_string_append_c(
            marks, covers_action(waiver, &(Matter){ kind, action, .tier = tier }) ? 'y' : 'n');
    return g_string_free(marks, FALSE);
}

/* The first waiver in force that covers it. All that do go into `used`, which may be NULL. */
static const cJSON *
find_waiver(const cJSON *policy, const Matter *matter, GHashTable *used)
{
    const cJSON *first = NULL;

    LP_JSON_EACH (waiver, lp_json_get(policy, "waive")) {
        if (lp_waiver_is_expired(policy, waiver) || !covers(waiver, matter))
            continue;
        first = first != NULL ? first : waiver;
        if (used != NULL)
            g_hash_table_add(used, waiver);
    }
    return first;
}

static void
mark(cJSON *object, const cJSON *waiver)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, "waived");
    if (waiver != NULL)
        lp_json_set(object, "waived", cJSON_Duplicate(waiver, true));
}

/* A finding about several actions is waived only if each of them is. */
static void
waive_finding(const cJSON *policy, cJSON *finding, GHashTable *used)
{
    Matter matter = { lp_json_string(finding, "kind"), lp_json_string(finding, "action"),
                      lp_json_string(finding, "tier"), lp_json_string(finding, "rule"),
                      lp_json_get(finding, "layers") };
    const cJSON *waiver = find_waiver(policy, &matter, used);

    LP_JSON_EACH (action, lp_json_get(finding, "actions")) {
        matter.action = action->valuestring;
        if (find_waiver(policy, &matter, used) == NULL)
            waiver = NULL;
    }
    mark(finding, waiver);
}

/* `what` may be an action, a layer or a rule. A run that measured nothing stays one. */
static const cJSON *
waiver_for_unmeasured(const cJSON *policy, const char *what, GHashTable *used)
{
    g_autoptr(cJSON) layers = cJSON_CreateArray();

    cJSON_AddItemToArray(layers, lp_json_text(what));
    return lp_equal(what, "client") || lp_equal(what, "set-up")
               ? NULL
               : find_waiver(policy, &(Matter){ "not-measured", what, NULL, what, layers }, used);
}

/* A run that left something out, or a waiver for `diff`, says nothing of whether it is needed. */
static bool
was_put_to_the_test(const cJSON *report, const cJSON *waiver)
{
    const cJSON *scope = lp_json_get(report, "scope");
    const char *action = lp_json_string(waiver, "action");

    if (lp_is(waiver, "kind", "weaker") ||
        lp_find(lp_json_get(report, "not_measured"), "what", "client") != NULL ||
        (lp_is(scope, "level", "quick") && !lp_is(waiver, "tier", NULL) &&
         !lp_is(waiver, "tier", "everyday")))
        return false;
    if (lp_json_first(lp_json_get(scope, "actions")) == NULL && !lp_json_get(scope, "shard"))
        return true;
    return action != NULL && lp_find(lp_json_get(report, "actions"), "id", action) != NULL;
}

static void
report_idle(cJSON *report, const cJSON *waiver, bool used)
{
    g_autofree char *name = lp_waiver_describe(waiver);
    cJSON *finding = NULL;

    if (lp_waiver_is_expired(lp_json_get(report, "policy"), waiver))
        finding = lp_finding_new(report, "expired-waiver", "warning", name,
                                 "The waiver for %s ran out on %s, and no longer counts.", name,
                                 lp_json_string(waiver, "until"));
    else if (!used && was_put_to_the_test(report, waiver))
        finding = lp_finding_new(report, "unused-waiver", "warning", name,
                                 "The waiver for %s covers nothing that this audit found.", name);
    if (finding == NULL)
        return;
    lp_finding_place(finding, waiver);
    lp_finding_remedy(finding, "Remove it, or correct it if it is still needed.");
}

void
lp_waivers_apply(cJSON *report)
{
    const cJSON *policy = lp_json_get(report, "policy");
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);

    LP_JSON_EACH (finding, lp_json_get(report, "findings"))
        waive_finding(policy, finding, used);
    LP_JSON_EACH (entry, lp_json_get(report, "not_measured"))
        mark(entry, waiver_for_unmeasured(policy, lp_json_string(entry, "what"), used));
    LP_JSON_EACH (waiver, lp_json_get(policy, "waive"))
        report_idle(report, waiver, g_hash_table_contains(used, waiver));
}

/* A waiver for an action's known holes does not cover new ones: that takes the kind "weaker". */
void
lp_policy_waive_changes(const cJSON *policy, cJSON *changes)
{
    LP_JSON_EACH (change, changes) {
        const char *action = lp_json_string(change, "action");
        const char *tier = lp_json_string(change, "tier");

        if (lp_is(change, "change", "unmeasured"))
            mark(change,
                 waiver_for_unmeasured(
                     policy, action != NULL ? action : lp_json_string(change, "what"), NULL));
        else if (lp_is(change, "change", "weaker"))
            mark(change,
                 find_waiver(policy,
                             &(Matter){ "weaker", action, tier, NULL, lp_json_get(change, "lost") },
                             NULL));
        else if (lp_is(change, "change", "overblocks"))
            mark(change, find_waiver(policy,
                                     &(Matter){ "overblock", action, tier, NULL,
                                                lp_json_get(change, "gained") },
                                     NULL));
    }
}
