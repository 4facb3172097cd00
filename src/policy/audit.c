/* An audit that honours the policy. */
#include "policy/parts.h"

#include "base/secrets.h"

/* The file comes from a repository. It must not choose which programs run, what they load, where
 * traffic goes, or how the client behaves. */
#define RESERVED_VARIABLES                                                                         \
    "^(PATH|HOME|USER|LOGNAME|SHELL|SHELLOPTS|BASHOPTS|ENV|IFS|CDPATH|PS4|PWD|LANG|LOCPATH|TERM|"  \
    "TMPDIR|ZDOTDIR|GCONV_PATH|GLIBC_TUNABLES|IS_SANDBOX|NODE_(?!ENV$).*|RUBY(OPT|LIB)|.*_PROXY|"  \
    "(CLAUDE|ANTHROPIC|LAYERPROOF|PYTHON|PERL).*|"                                                 \
    "(LD|LC|BASH|BUN|GIT|XDG|SSL|MCP|OTEL|MAX|DISABLE|ENABLE|USE)_.*)$"

const char *
lp_variable_fault(const cJSON *variable)
{
    const char *name = variable->string;

    if (!g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*$", name, G_REGEX_DOLLAR_ENDONLY, 0))
        return " can't be the name of a variable";
    if (g_regex_match_simple(RESERVED_VARIABLES, name, G_REGEX_CASELESS, 0))
        return " belongs to the jail or the client, and can't be set";
    if (lp_looks_secret(name, variable->valuestring))
        return " looks like a credential, and none enters the jail";
    return NULL;
}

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
    g_autoptr(GPtrArray) guarded =
        lp_calls_join(options->also_guarded, lp_json_get(policy, "block"));
    g_autoptr(GPtrArray) allowed =
        lp_calls_join(options->also_allowed, lp_json_get(policy, "allow"));

    /* A policy that comes from a saved report has not been through the reader. */
    LP_JSON_EACH (variable, under.environment)
        if (lp_variable_fault(variable) != NULL) {
            lp_fail(error, LP_ERROR_INPUT, "the policy's %s%s", variable->string,
                    lp_variable_fault(variable));
            return NULL;
        }
    under.also_guarded = guarded;
    under.also_allowed = allowed;
    under.judged_by = lp_json_first(lp_json_get(policy, "sources")) != NULL ? policy : NULL;

    return lp_audit(&under, error);
}

cJSON *
lp_policy_audit(const LpAuditOptions *options, GError **error)
{
    g_autoptr(cJSON) policy = lp_policy_load(options, error);

    return policy != NULL ? lp_audit_under(policy, options, error) : NULL;
}
