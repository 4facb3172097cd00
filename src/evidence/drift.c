#include "evidence/drift.h"

#include "diff/compare.h"
#include "reports/view.h"

void
lp_drift_options(const cJSON *report, LpAuditOptions *options)
{
    const cJSON *scope = lp_json_get(report, "scope");
    const cJSON *globs = lp_json_get(scope, "actions");

    options->places.project_only = lp_json_true(scope, "project_only");
    options->branch = lp_json_string(scope, "branch");
    options->level = lp_is(scope, "level", "quick")  ? LP_LEVEL_QUICK
                     : lp_is(scope, "level", "deep") ? LP_LEVEL_DEEP
                                                     : LP_LEVEL_STANDARD;
    options->seed = (guint32)lp_json_get(scope, "seed")->valuedouble;
    options->action_globs = cJSON_IsArray(globs) ? lp_json_strv(globs) : NULL;
    options->measure.mode = lp_json_string(report, "mode");
    options->measure.no_cache = true;
}

static void
add_difference(cJSON *list, const char *name, const char *old, const char *new)
{
    if (lp_equal(old, new))
        return;

    cJSON *entry = lp_json_push(list);
    lp_json_set_text(entry, "name", name);
    lp_json_set_text(entry, "old", old);
    lp_json_set_text(entry, "new", new);
}

static void
compare_inputs(const cJSON *then, const cJSON *now, cJSON *list)
{
    g_autoptr(cJSON) old = lp_report_inputs(then);
    g_autoptr(cJSON) new = lp_report_inputs(now);

    LP_JSON_EACH (input, old) {
        const char *name = lp_json_string(input, "name");

        add_difference(list, name, lp_json_string(input, "sha256"),
                       lp_json_string(lp_find(new, "name", name), "sha256"));
    }
    LP_JSON_EACH (input, new)
        if (lp_find(old, "name", lp_json_string(input, "name")) == NULL)
            add_difference(list, lp_json_string(input, "name"), NULL,
                           lp_json_string(input, "sha256"));
}

static void
add_findings_only_in(const cJSON *view, const cJSON *other, const char *change, cJSON *list)
{
    LP_JSON_EACH (finding, lp_json_get(view, "findings")) {
        if (lp_find(lp_json_get(other, "findings"), "id", lp_json_string(finding, "id")) != NULL)
            continue;

        cJSON *entry = lp_json_push(list);
        lp_json_set_text(entry, "kind", lp_json_string(finding, "kind"));
        lp_json_set_text(entry, "message", lp_json_string(finding, "message"));
        lp_json_set_text(entry, "change", change);
    }
}

cJSON *
lp_drift(const cJSON *then, const cJSON *now)
{
    g_autoptr(cJSON) old = lp_view_new(then, LP_ENGLISH).json;
    g_autoptr(cJSON) new = lp_view_new(now, LP_ENGLISH).json;
    cJSON *drift = cJSON_CreateObject();

    compare_inputs(then, now, cJSON_AddArrayToObject(drift, "inputs"));

    cJSON *versions = cJSON_AddArrayToObject(drift, "versions");
    add_difference(versions, "layerproof", lp_json_string(then, "layerproof"),
                   lp_json_string(now, "layerproof"));
    add_difference(versions, "Claude Code", lp_json_string(lp_json_get(then, "client"), "version"),
                   lp_json_string(lp_json_get(now, "client"), "version"));
    lp_json_set(drift, "changes", lp_compare(then, now));

    /* With no client, findings vanish without having been put right. */
    cJSON *findings = cJSON_AddArrayToObject(drift, "findings");
    if (lp_find(lp_json_get(now, "not_measured"), "what", "client") == NULL) {
        add_findings_only_in(new, old, "new", findings);
        add_findings_only_in(old, new, "gone", findings);
    }
    return drift;
}

int
lp_drift_status(const cJSON *drift)
{
    const cJSON *changes = lp_json_get(drift, "changes");

    LP_JSON_EACH (change, changes)
        if (!lp_is(change, "change", "unmeasured"))
            return 1;
    if (lp_json_first(lp_json_get(drift, "inputs")) != NULL ||
        lp_json_first(lp_json_get(drift, "findings")) != NULL)
        return 1;
    return lp_changes_status(changes);
}
