#include "fix/review.h"

#include "diff/compare.h"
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

/* A new rule brings in a new action, whose look-alikes an old guard may have stopped all along. */
static bool
is_untried_before(const cJSON *difference)
{
    return lp_is(difference, "change", "overblocks") &&
           lp_is(lp_json_get(difference, "old"), "verdict", "not-measured");
}

/* With no suspect, nothing can be trusted. */
static void
blame(const GPtrArray *offered, const cJSON *difference, const char *format)
{
    g_autofree char *call = lp_call_text(difference);
    bool untried = is_untried_before(difference);
    bool any = untried;

    LP_EACH (const LpChange, change, offered)
        any |= is_suspect(change, difference);
    LP_EACH (LpChange, change, offered)
        if (!any || (is_suspect(change, difference) &&
                     !(untried && lp_is(change->entry, "kind", "fail-open"))))
            lp_change_withhold(change, "%s `%s`", format, call);
}

static const char *
harm_of(const cJSON *difference, bool overblocks_count)
{
    if (lp_is(difference, "change", "weaker"))
        return "it would weaken what stops";
    return overblocks_count && lp_is(difference, "change", "overblocks") ? "it would stop" : NULL;
}

bool
lp_review(const GPtrArray *changes, guint first, const cJSON *before, const cJSON *after,
          bool overblocks_count)
{
    g_autoptr(cJSON) differences = lp_compare(before, after);
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    bool withheld = false;

    for (guint i = first; i < changes->len; i++)
        if (lp_change_is_offered(changes->pdata[i]))
            g_ptr_array_add(offered, changes->pdata[i]);
    LP_JSON_EACH (difference, differences)
        if (harm_of(difference, overblocks_count) != NULL)
            blame(offered, difference, harm_of(difference, overblocks_count));
    LP_EACH (LpChange, change, offered) {
        if (!change->helped(change, before, after))
            lp_change_withhold(change, "the audit does not show that it helps");
        withheld |= !lp_change_is_offered(change);
    }
    return withheld;
}
