#include "fix/fix.h"

#include "audit/describe.h"
#include "diff/compare.h"
#include "findings/findings.h"
#include "fix/mends.h"
#include "fix/review.h"
#include "fix/search.h"
#include "policy/policy.h"
#include "setup/render.h"

/* One to test the changes, and the rest for what is left when some were taken back. */
#define MOST_AUDITS 3

typedef struct {
    LpAuditOptions options;
    cJSON *policy;
    LpSetup *original;
    cJSON *first; /* The audit of that. */
    GPtrArray *changes;
    GPtrArray *patch;
    cJSON *report; /* The audit with the changes offered so far. */
} Fix;

static void
fix_clear(Fix *fix)
{
    if (fix->report != fix->first)
        cJSON_Delete(fix->report);
    cJSON_Delete(fix->first);
    cJSON_Delete(fix->policy);
    g_ptr_array_unref(fix->changes);
    g_ptr_array_unref(fix->patch);
    lp_setup_free(fix->original);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fix, fix_clear)

/* The set-up with the changes offered so far. */
static LpSetup *
load_patched(const Fix *fix, GError **error)
{
    g_autoptr(LpOverlay) overlay = lp_patch_overlay(fix->patch);

    return lp_setup_load(&fix->options.places, lp_overlay_read, overlay, error);
}

static cJSON *
audit_patched(const Fix *fix, GError **error)
{
    g_autoptr(LpOverlay) overlay = lp_patch_overlay(fix->patch);
    LpAuditOptions options = fix->options;

    options.measure.overlay = overlay;
    /* A corrected rule may name other actions than it did. */
    options.also_rules = fix->original->rules;
    return lp_audit_under(fix->policy, &options, error);
}

static bool
any_offered(const Fix *fix, guint first)
{
    for (guint i = first; i < fix->changes->len; i++)
        if (lp_change_is_offered(fix->changes->pdata[i]))
            return true;
    return false;
}

/* Audits the changes from position `first` on, until an audit bears out all that are left. `bench`
 * is of the set-up before them; with none, they may stop harmless calls. */
static bool
prove(Fix *fix, guint first, LpBench *bench, GError **error)
{
    lp_changes_apply(fix->changes, fix->patch);
    for (int audits = 0; audits < MOST_AUDITS && any_offered(fix, first); audits++) {
        g_autoptr(cJSON) after = audit_patched(fix, error);
        g_autoptr(cJSON) differences = after != NULL ? lp_compare(fix->report, after) : NULL;

        if (after == NULL || !lp_excuse_overblocks(bench, differences, error))
            return false;
        if (!lp_review(fix->changes, first, fix->report, after, differences)) {
            if (fix->report != fix->first)
                cJSON_Delete(fix->report);
            fix->report = g_steal_pointer(&after);
            return true;
        }
        lp_changes_apply(fix->changes, fix->patch);
    }
    for (guint i = first; i < fix->changes->len; i++)
        lp_change_withhold(fix->changes->pdata[i],
                           "no audit bore out the patch that it is part of");
    lp_changes_apply(fix->changes, fix->patch);
    return true;
}

static bool
add_guards(Fix *fix, LpBench *bench, GError **error)
{
    lp_changes_apply(fix->changes, fix->patch);

    g_autoptr(LpOverlay) overlay = lp_patch_overlay(fix->patch);
    g_autoptr(LpSetup) mended = load_patched(fix, error);
    LpMeasureOptions options = fix->options.measure;
    options.overlay = overlay;

    g_autoptr(LpMeasure) measure =
        mended != NULL ? lp_measure_new(mended, lp_bench_world(bench), &options, error) : NULL;
    if (measure == NULL)
        return false;

    const LpSetup *setup = lp_measure_facts(measure)->setup;
    g_autoptr(LpGuards) guards = lp_guards_find(bench, measure, fix->report);
    lp_mend_sandbox(setup, fix->report, guards, fix->changes);
    return lp_search_rules(bench, setup, guards, fix->changes, error);
}

static bool
repair(Fix *fix, GError **error)
{
    /* A file that loads again brings layers to life, and what they stop is the user's own wish. */
    lp_mend_files(fix->original, fix->first, fix->changes);
    if (!prove(fix, 0, NULL, error))
        return false;
    if (lp_find(lp_json_get(fix->report, "not_measured"), "what", "client") != NULL)
        return true;

    guint first = fix->changes->len;
    g_autoptr(LpSetup) setup = load_patched(fix, error);
    g_autoptr(LpBench) bench = setup != NULL ? lp_bench_new(setup, &fix->options, error) : NULL;
    if (bench == NULL)
        return false;
    lp_mend_rules(setup, fix->report, fix->changes);
    lp_mend_hooks(setup, fix->report, fix->changes);
    return lp_vet_corrections(bench, fix->report, fix->changes, error) &&
           add_guards(fix, bench, error) && prove(fix, first, bench, error);
}

static cJSON *
unmended(const cJSON *report)
{
    cJSON *list = cJSON_CreateArray();

    LP_JSON_EACH (finding, lp_json_get(report, "findings"))
        if (lp_is(finding, "kind", "settings-dropped") || lp_is(finding, "kind", "dead-rule") ||
            lp_is(finding, "kind", "dead-hook") || lp_is(finding, "kind", "fail-open"))
            cJSON_AddItemToArray(list, cJSON_Duplicate(finding, true));
    return list;
}

static void
describe_changes(const Fix *fix, cJSON *result)
{
    cJSON *offered = cJSON_AddArrayToObject(result, "changes");
    cJSON *withheld = cJSON_AddArrayToObject(result, "withheld");
    g_autoptr(GPtrArray) secrets = lp_setup_secrets(fix->original);
    LpPatchText patch = lp_patch_print(fix->patch, fix->original->places.project, secrets);

    LP_EACH (const LpChange, change, fix->changes)
        cJSON_AddItemToArray(lp_change_is_offered(change) ? offered : withheld,
                             cJSON_Duplicate(change->entry, true));
    lp_describe_mask(result, fix->original);

    lp_json_set_text(result, "patch", patch.text);
    lp_json_set_text(result, "patch_folder", patch.folder);
    cJSON_AddBoolToObject(result, "patch_applies",
                          patch.applies && g_utf8_validate(patch.text, -1, NULL));
    g_free(patch.text);
}

static cJSON *
describe(const Fix *fix, bool written)
{
    const LpPlaces *places = &fix->original->places;
    const LpSite site = { .home = places->home, .project = places->project };
    cJSON *result = cJSON_Parse("{\"format\":1}");

    describe_changes(fix, result);
    cJSON_AddBoolToObject(result, "written", written && any_offered(fix, 0));
    lp_json_set(result, "before", lp_count_holes(fix->first, fix->first));
    lp_json_set(result, "after", lp_count_holes(fix->report, fix->first));
    lp_json_set(result, "unmended", unmended(fix->report));
    lp_json_set(result, "open", lp_remaining_holes(fix->report, &site));
    lp_json_set(result, "hook_misses", lp_hook_misses(fix->report));
    lp_json_set(result, "not_measured",
                cJSON_Duplicate(lp_json_get(fix->report, "not_measured"), true));
    cJSON_AddNumberToObject(result, "status",
                            lp_findings_status(written ? fix->report : fix->first));
    return result;
}

cJSON *
lp_fix(const LpAuditOptions *options, bool write, GError **error)
{
    g_autoptr(LpCache) cache = lp_cache_open_fresh(!options->measure.no_cache);
    g_auto(Fix) fix = { .original = lp_setup_load(&options->places, NULL, NULL, error),
                        .changes = lp_changes_new(),
                        .patch = lp_patch_new() };

    fix.policy = fix.original != NULL ? lp_policy_load(options, error) : NULL;
    if (fix.policy == NULL)
        return NULL;
    fix.options = lp_policy_world(fix.policy, options);
    fix.options.measure.fresh_cache = cache;
    LP_EACH (const LpSource, source, fix.original->sources)
        lp_patch_file(fix.patch, source->path, source->bytes);
    fix.report = fix.first = lp_audit_under(fix.policy, &fix.options, error);
    if (fix.first == NULL || !repair(&fix, error) ||
        (write && any_offered(&fix, 0) && !lp_patch_write(fix.patch, error)))
        return NULL;
    return describe(&fix, write);
}
