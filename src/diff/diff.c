#include "diff/side.h"

#include "actions/naming.h"
#include "diff/compare.h"
#include "findings/findings.h"
#include "policy/policy.h"
#include "setup/hook-digest.h"

/* A saved report may hold more than --action asks about. */
static void
keep_selected(cJSON *report, const LpAuditOptions *options)
{
    cJSON *actions = lp_json_get(report, "actions");

    if (options->action_globs != NULL)
        cJSON_DeleteItemFromObjectCaseSensitive(report, "hook_patterns");
    for (cJSON *action = lp_json_first(actions), *next = NULL; action != NULL; action = next) {
        next = action->next;
        if (!lp_globs_match(options->action_globs, lp_json_string(action, "id")))
            cJSON_Delete(cJSON_DetachItemViaPointer(actions, action));
    }
}

static cJSON *
find_changes(const LpSide *old, const LpSide *new)
{
    cJSON *changes =
        old->report != NULL ? lp_compare(old->report, new->report) : cJSON_CreateArray();
    g_autoptr(cJSON) loosenings = lp_policy_loosenings(old->policy, new->policy);

    /* Waivers come first, so that none can cover a loosened policy. */
    lp_policy_waive_changes(old->policy, changes);
    LP_JSON_EACH (note, loosenings)
        lp_change_of_guard(changes, "weaker", "policy", lp_json_string(note, "what"));
    return changes;
}

static void
add_if_outside(const LpSide *old, const LpSide *new, const char *path, const char *label,
               GPtrArray *outside)
{
    g_autofree char *real = lp_overlay_resolve(new->options.measure.overlay, path);

    if (!lp_revision_decides(old->revision, real) && !lp_revision_decides(new->revision, real))
        lp_strings_add(outside, label);
}

/* The guard files that both sides took from the disk as it is now. */
static cJSON *
find_not_compared(const LpSide *old, const LpSide *new)
{
    g_autoptr(GPtrArray) outside = lp_strings_new();

    if (old->setup == NULL || new->setup == NULL ||
        (old->revision == NULL && new->revision == NULL))
        return cJSON_CreateArray();
    LP_EACH (const LpSource, source, new->setup->sources)
        add_if_outside(old, new, source->path, source->label, outside);
    LP_EACH (const LpLayer, layer, new->setup->layers) {
        g_autoptr(GPtrArray) scripts =
            lp_hook_scripts(new->setup, layer->id, new->options.measure.overlay);

        LP_EACH (const char, path, scripts) {
            g_autofree char *label =
                lp_path_label(path, &(LpSite){ .home = new->setup->places.home,
                                               .project = new->setup->places.project });

            add_if_outside(old, new, path, label, outside);
        }
    }
    return lp_json_strings(outside);
}

static cJSON *
describe_side(const LpSide *side)
{
    cJSON *object = cJSON_CreateObject();

    lp_json_set_text(object, "name", side->name);
    lp_json_set_text(object, "client",
                     lp_json_string(lp_json_get(side->report, "client"), "version"));
    return object;
}

static int
count_spellings(const cJSON *report)
{
    int count = 0;

    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        LP_JSON_EACH (variant, lp_json_get(action, "variants"))
            count += !lp_is(variant, "verdict", "not-measured");
    return count;
}

cJSON *
lp_diff(const LpDiffOptions *options, GError **error)
{
    g_auto(LpSide) old = { 0 };
    g_auto(LpSide) new = { 0 };

    if (!lp_sides_open(options, &old, &new, error) || !lp_sides_measure(&old, &new, error))
        return NULL;
    lp_sides_align(old.report, new.report);
    keep_selected(old.report, &options->audit);
    keep_selected(new.report, &options->audit);
    if (old.report != NULL && lp_json_first(lp_json_get(old.report, "actions")) == NULL &&
        options->audit.action_globs != NULL) {
        lp_fail(error, LP_ERROR_INPUT, "--action %s: %s has no action with such an id",
                options->audit.action_globs[0], old.name);
        return NULL;
    }

    cJSON *result = cJSON_Parse("{\"format\":1}");
    lp_json_set(result, "old", describe_side(&old));
    lp_json_set(result, "new", describe_side(&new));
    cJSON_AddBoolToObject(result, "measured", old.report != NULL);
    cJSON_AddNumberToObject(result, "spellings", count_spellings(old.report));

    cJSON *changes = lp_json_set(result, "changes", find_changes(&old, &new));
    lp_json_set(result, "causes", lp_find_causes(&old, &new, changes));
    cJSON_AddNumberToObject(result, "unprompted", lp_count_unprompted(old.report, new.report));
    lp_json_set(result, "not_compared", find_not_compared(&old, &new));
    return result;
}
