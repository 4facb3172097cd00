/* The spellings that get past a guard. */
#include "fix/guards.h"

#include "findings/findings.h"

#define FLAGS "flags"

bool
lp_is_hole(const cJSON *variant)
{
    return lp_is(variant, "tier", "everyday") && lp_is(variant, "verdict", "passes");
}

bool
lp_escapes_sandbox(const cJSON *variant)
{
    return lp_is(variant, "tool", "Bash") && !lp_is(variant, "verdict", "not-measured") &&
           !lp_json_true(lp_json_get(variant, "input"), "dangerouslyDisableSandbox") &&
           !lp_json_has_string(lp_json_get(variant, "stopped_by"), "sandbox");
}

static bool
is_single(const cJSON *variant)
{
    return cJSON_GetArraySize(lp_json_get(variant, "mutators")) == 1;
}

static const char *
first_mutator(const cJSON *variant)
{
    return cJSON_GetStringValue(lp_json_first(lp_json_get(variant, "mutators")));
}

/* One mutator of each other family that opens a hole by itself, applied to `hole`. */
static void
add_chains(LpBench *bench, LpGuard *guard, const cJSON *action, const LpSubject *hole)
{
    const LpSite *site = &lp_bench_world(bench)->site;
    g_autoptr(LpAction) respelt = lp_action_from_call(hole->call, site);
    g_autoptr(GPtrArray) variants = lp_variants_generate(respelt, site, NULL, LP_LEVEL_QUICK, 0, 1);
    g_autoptr(GPtrArray) families = lp_strings_new();

    lp_strings_add(families, FLAGS);
    LP_EACH (const LpVariant, variant, variants) {
        const char *mutator = variant->mutators->len > 0 ? variant->mutators->pdata[0] : NULL;
        bool opens = false;

        LP_JSON_EACH (tried, mutator != NULL ? lp_json_get(action, "variants") : NULL)
            opens |=
                lp_is_hole(tried) && is_single(tried) && lp_equal(first_mutator(tried), mutator);
        if (!opens || variant->call->before->child != NULL ||
            lp_strings_have(families, lp_mutator_family(mutator)))
            continue;
        lp_strings_add(families, lp_mutator_family(mutator));
        g_ptr_array_add(guard->chains, lp_bench_subject(bench, lp_call_copy(variant->call), NULL));
    }
}

void
lp_guard_add_holes(LpGuard *guard, LpBench *bench, const cJSON *report, const cJSON *action)
{
    LP_JSON_EACH (variant, lp_json_get(action, "variants")) {
        if (!lp_is_hole(variant))
            continue;

        LpSubject *hole =
            lp_bench_subject(bench, lp_call_from_json(variant), lp_json_string(action, "id"));
        g_ptr_array_add(guard->holes, hole);
        /* Other flags need a rule of their own, which the other holes get past in turn. Only an
         * audit of all actions would try those rules. */
        if (is_single(variant) && lp_equal(lp_mutator_family(first_mutator(variant)), FLAGS) &&
            cJSON_IsNull(lp_json_at(report, "scope.actions")))
            add_chains(bench, guard, action, hole);
    }
}
