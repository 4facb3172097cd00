/* An audit that honours the policy. */
#include "policy/parts.h"

GPtrArray *
lp_calls_join(const GPtrArray *others, const cJSON *entries)
{
    GPtrArray *calls = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (others != NULL)
        LP_EACH (const LpCall, call, others)
            if (g_hash_table_add(keys, lp_call_key(call)))
                g_ptr_array_add(calls, lp_call_copy(call));
    LP_JSON_EACH (entry, entries) {
        g_autoptr(LpCall) call = lp_call_from_json(entry);

        if (call != NULL && g_hash_table_add(keys, lp_call_key(call)))
            g_ptr_array_add(calls, g_steal_pointer(&call));
    }
    return calls;
}

LpAuditOptions
lp_policy_world(const cJSON *policy, const LpAuditOptions *options)
{
    LpAuditOptions result = *options;

    if (result.branch == NULL)
        result.branch = lp_json_string(policy, "branch");
    result.environment = lp_json_get(policy, "env");
    return result;
}

cJSON *
lp_audit_under(const cJSON *policy, const LpAuditOptions *options, GError **error)
{
    LpAuditOptions under = lp_policy_world(policy, options);
    g_autoptr(GPtrArray) guarded = lp_calls_join(options->also_guarded, lp_json_get(policy, "block"));
    g_autoptr(GPtrArray) allowed = lp_calls_join(options->also_allowed, lp_json_get(policy, "allow"));

    under.also_guarded = guarded;
    under.also_allowed = allowed;

    cJSON *report = lp_audit(&under, error);
    if (report != NULL && lp_json_first(lp_json_get(policy, "sources")) != NULL) {
        lp_json_set(report, "policy", cJSON_Duplicate(policy, true));
        lp_findings_add(report);
    }
    return report;
}

cJSON *
lp_policy_audit(const LpAuditOptions *options, GError **error)
{
    g_autoptr(cJSON) policy = lp_policy_load(options, error);

    return policy != NULL ? lp_audit_under(policy, options, error) : NULL;
}
