#include "fix/review.h"

#include "findings/findings.h"

/* Whether the change could be the cause, going by the layers and rules that the difference names.
 */
static bool
is_suspect(const LpChange *change, const cJSON *difference)
{
    const char *layer = lp_json_string(change->entry, "layer");
    const cJSON *rules = lp_json_at(difference, "new.rules");

    if (lp_equal(layer, "rules") && lp_json_first(rules) != NULL)
        return lp_json_has_string(rules, lp_json_string(change->entry, "rule"));
    return layer != NULL && (lp_json_has_string(lp_json_get(difference, "lost"), layer) ||
                             lp_json_has_string(lp_json_get(difference, "gained"), layer));
}

/* With no suspect, nothing can be trusted. */
static void
blame(const GPtrArray *offered, const cJSON *difference, const char *format)
{
    g_autofree char *call = lp_call_text(difference);
    bool any = false;

    LP_EACH (const LpChange, change, offered)
        any |= is_suspect(change, difference);
    LP_EACH (LpChange, change, offered)
        if (!any || is_suspect(change, difference))
            lp_change_withhold(change, "%s `%s`", format, call);
}

static const char *
harm_of(const cJSON *difference)
{
    /* No repair makes a hook fail open, and a new rule can change the call that shows a fault. */
    if (lp_is(difference, "change", "weaker") && lp_json_get(difference, "faults") == NULL)
        return "it would weaken what stops";
    return lp_is(difference, "change", "overblocks") ? "it would stop" : NULL;
}

bool
lp_review(const GPtrArray *changes, guint first, const cJSON *before, const cJSON *after,
          const cJSON *differences)
{
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    bool withheld = false;

    for (guint i = first; i < changes->len; i++)
        if (lp_change_is_offered(changes->pdata[i]))
            g_ptr_array_add(offered, changes->pdata[i]);
    LP_JSON_EACH (difference, differences)
        if (harm_of(difference) != NULL)
            blame(offered, difference, harm_of(difference));
    LP_EACH (LpChange, change, offered) {
        if (!change->helped(change, before, after))
            lp_change_withhold(change, "the audit does not show that it helps");
        withheld |= !lp_change_is_offered(change);
    }
    return withheld;
}
