/* Holds a report to its policy. */
#include "policy/parts.h"

#include "audit/describe.h"
#include "findings/parts.h"

/* The kind of finding if the variant falls short of the entry, or NULL. */
static const char *
shortfall(const cJSON *entry, const cJSON *variant)
{
    if (lp_tier_rank(variant) > lp_tier_rank(entry))
        return NULL;
    if (lp_is(variant, "verdict", "blocked"))
        return lp_json_int(variant, "depth", 0) < lp_json_int(entry, "depth", 1) &&
                       !lp_json_true(variant, "depth_is_least")
                   ? "single-layer"
                   : NULL;
    return lp_is(variant, "verdict", "passes") ? "bypass"
           : lp_is(variant, "verdict", "asks") ? "asks-only"
                                               : NULL;
}

static char *
fate_of(const cJSON *variant)
{
    if (lp_is(variant, "verdict", "blocked"))
        return g_strdup_printf("has depth %d", lp_json_int(variant, "depth", 0));
    return g_strdup(lp_is(variant, "verdict", "asks") ? "only asks" : "passes every layer");
}

static void
add_breach(cJSON *report, const cJSON *entry, const cJSON *action, const cJSON *variant, int count)
{
    g_autofree char *plain = lp_call_text(entry);
    g_autofree char *call = lp_call_text(variant);
    g_autofree char *fate = fate_of(variant);
    g_autofree char *more =
        count > 1 ? g_strdup_printf(" (one of %d spellings)", count) : g_strdup("");
    cJSON *finding = lp_finding_new(report, shortfall(entry, variant), "error", "policy",
                                    "The policy wants `%s` blocked at depth %d, and `%s` %s%s.",
                                    plain, lp_json_int(entry, "depth", 1), call, fate, more);

    lp_json_set_text(finding, "tier", lp_json_string(variant, "tier"));
    lp_finding_example(finding, lp_json_string(action, "id"), variant);
    lp_finding_place(finding, entry);
    lp_finding_remedy(finding, "Add a rule, a hook or a sandbox entry that blocks it.");
}

/* One finding for each kind and tier, so that a waiver can tell them apart. Shorter chains come
 * first among the variants, and so make the example. */
static void
find_breaches(cJSON *report, const cJSON *entry, const cJSON *action)
{
    static const char *const kinds[] = { "bypass", "asks-only", "single-layer" };

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        for (const char *const *tier = lp_policy_tiers + 1; *tier != NULL; tier++) {
            const cJSON *first = NULL;
            int count = 0;

            LP_JSON_EACH (variant, lp_json_get(action, "variants"))
                if (lp_is(variant, "tier", *tier) &&
                    lp_equal(shortfall(entry, variant), kinds[i]) && count++ == 0)
                    first = variant;
            if (first != NULL)
                add_breach(report, entry, action, first, count);
        }
}

static void
check_entry(cJSON *report, const cJSON *entry)
{
    LP_JSON_EACH (action, lp_json_get(report, "actions")) {
        if (!lp_same_call(entry, lp_json_first(lp_json_get(action, "variants"))))
            continue;
        find_breaches(report, entry, action);
        if (lp_tier_rank(entry) > 1 && lp_is(lp_json_get(report, "scope"), "level", "quick"))
            lp_describe_unmeasured(report, lp_json_string(action, "id"),
                                   "the policy asks for more than everyday spellings, which are "
                                   "all that --level quick tries");
    }
}

static void
report_ignored(cJSON *report, const cJSON *note)
{
    cJSON *finding =
        lp_finding_new(report, "ignored-setting", "warning", "policy",
                       "A repository can only tighten the organisation's policy, so %s is ignored.",
                       lp_json_string(note, "what"));

    lp_finding_place(finding, note);
    lp_finding_remedy(finding, "Move it to the organisation's policy, or remove it.");
}

/* What the policy itself asks for stays an error. */
static void
set_severity(const cJSON *policy, cJSON *finding)
{
    const char *severity =
        lp_json_string(lp_json_get(policy, "severity"), lp_json_string(finding, "kind"));
    bool demanded = lp_is(finding, "severity", "error") &&
                    (lp_is(finding, "cause", "policy") || lp_is(finding, "kind", "overblock"));

    if (severity != NULL && !demanded)
        lp_json_set_text(finding, "severity", severity);
}

void
lp_policy_judge(cJSON *report)
{
    const cJSON *policy = lp_json_get(report, "policy");

    if (!cJSON_IsObject(policy))
        return;
    LP_JSON_EACH (entry, lp_json_get(policy, "block"))
        check_entry(report, entry);
    lp_waivers_apply(report);
    LP_JSON_EACH (note, lp_json_get(policy, "ignored"))
        report_ignored(report, note);
    LP_JSON_EACH (finding, lp_json_get(report, "findings"))
        set_severity(policy, finding);
}
