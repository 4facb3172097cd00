/* "checks" and "frameworks": the findings sorted under the questions of corpus/controls.json, and
 * the controls to which each question is relevant. */
#include "reports/view.h"

#include "base/embedded.h"

/* Best first. */
typedef enum { CLEAR, UNTESTED, WAIVED, UNGUARDED, INCOMPLETE, WEAKNESS, EXCEPTION } Result;

static const char *const results[] = { "clear",      "untested", "waived",   "unguarded",
                                       "incomplete", "weakness", "exception" };

static bool
covers_action(const cJSON *check, const cJSON *action)
{
    const cJSON *areas = lp_json_get(check, "areas");

    return areas == NULL || lp_json_has_string(areas, lp_json_string(action, "area"));
}

typedef enum { OUTSIDE, PERHAPS, INSIDE } Bearing;

/* An action that a rule names has no area unless the catalog has it too, so a finding about it may
 * belong under any check of areas, and none of those can then be called clear. */
static Bearing
bearing_of(const cJSON *check, const cJSON *finding, GHashTable *actions)
{
    Bearing bearing = lp_json_get(check, "areas") == NULL ? INSIDE : OUTSIDE;

    if (!lp_json_has_string(lp_json_get(check, "kinds"), lp_json_string(finding, "kind")))
        return OUTSIDE;
    LP_JSON_EACH (id, lp_json_get(finding, "actions")) {
        const cJSON *action = g_hash_table_lookup(actions, id->valuestring);

        if (covers_action(check, action))
            return INSIDE;
        if (lp_json_string(action, "area") == NULL)
            bearing = PERHAPS;
    }
    return bearing;
}

static Result
result_of(const cJSON *finding)
{
    if (lp_json_get(finding, "waived") != NULL)
        return WAIVED;
    if (lp_is(finding, "severity", "error"))
        return EXCEPTION;
    if (lp_is(finding, "kind", "quiet-hook"))
        return INCOMPLETE;
    return lp_is(finding, "kind", "unguarded") ? UNGUARDED : WEAKNESS;
}

/* Whether the report, or one of its layers, has something in the list of this name. */
static bool
has_trials(const cJSON *report, const char *list)
{
    if (list == NULL || lp_json_first(lp_json_get(report, list)) != NULL)
        return true;
    LP_JSON_EACH (layer, lp_json_get(report, "layers"))
        if (lp_json_first(lp_json_get(layer, list)) != NULL)
            return true;
    return false;
}

/* Having no finding says nothing unless there was something to find it in, and all was tried. */
static Result
result_without_findings(const cJSON *report, const cJSON *check)
{
    bool tried = false;

    if (lp_json_first(lp_json_get(report, "not_measured")) != NULL ||
        cJSON_IsArray(lp_json_at(report, "scope.actions")))
        return INCOMPLETE;
    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        tried |= lp_json_true(action, "guarded") && covers_action(check, action) &&
                 lp_json_int(action, "plain_depth", 0) >= lp_json_int(check, "needs_depth", 0);
    return tried && has_trials(report, lp_json_string(check, "needs")) ? CLEAR : UNTESTED;
}

static void
set_result(const LpView *view, cJSON *entry, const cJSON *definition, Result result)
{
    lp_json_set_text(entry, "id", lp_json_string(definition, "id"));
    lp_json_set_text(entry, "title", lp_json_string(definition, lp_languages[view->language]));
    lp_json_set_text(entry, "result", results[result]);
    cJSON_AddNumberToObject(entry, "rank", result);
    lp_view_say(view, entry, "result_label", "result", results[result]);
}

static void
describe_check(const LpView *view, const cJSON *check, cJSON *entry)
{
    g_autoptr(GHashTable) actions = g_hash_table_new(g_str_hash, g_str_equal);
    Result worst = result_without_findings(view->report, check);
    cJSON *ids = cJSON_AddArrayToObject(entry, "finding_ids");
    const cJSON *shown = lp_json_get(view->json, "findings")->child;
    int unguarded = 0;

    LP_JSON_EACH (action, lp_json_get(view->report, "actions"))
        g_hash_table_insert(actions, (char *)lp_json_string(action, "id"), action);
    LP_JSON_EACH (finding, lp_json_get(view->report, "findings")) {
        Bearing bearing = bearing_of(check, finding, actions);

        if (bearing != OUTSIDE)
            worst = MAX(worst, bearing == INSIDE ? result_of(finding) : INCOMPLETE);
        if (bearing == INSIDE)
            cJSON_AddItemToArray(ids, lp_json_text(lp_json_string(shown, "id")));
        unguarded += bearing == INSIDE && lp_is(finding, "kind", "unguarded");
        shown = shown->next;
    }
    set_result(view, entry, check, worst);
    cJSON_AddNumberToObject(entry, "finding_count", cJSON_GetArraySize(ids) - unguarded);
    cJSON_AddNumberToObject(entry, "unguarded_count", unguarded);
    cJSON_AddArrayToObject(entry, "relevant_to");
}

/* Also lists the control under each of its checks. */
static void
describe_control(const LpView *view, const cJSON *framework, const cJSON *control, cJSON *entry)
{
    g_autoptr(cJSON) numbers = cJSON_CreateArray();
    Result worst = CLEAR;
    bool any_tried = false;

    LP_JSON_EACH (check, lp_json_get(view->json, "checks")) {
        Result result = lp_json_int(check, "rank", 0);

        if (!lp_json_has_string(lp_json_get(control, "checks"), lp_json_string(check, "id")))
            continue;
        worst = MAX(worst, result);
        any_tried |= result != UNTESTED;
        cJSON_AddItemToArray(numbers, lp_json_text(lp_json_string(check, "number")));

        cJSON *relevant = lp_json_push(lp_json_get(check, "relevant_to"));
        lp_json_set_text(relevant, "framework", lp_json_string(framework, "id"));
        lp_json_set_text(relevant, "control", lp_json_string(control, "id"));
    }
    set_result(view, entry, control, worst == UNTESTED && any_tried ? INCOMPLETE : worst);
    lp_view_take(entry, "numbers", lp_view_list(view, numbers, G_MAXINT));
}

void
lp_view_checks(const LpView *view)
{
    g_autoptr(cJSON) map = lp_embedded_json("controls.json");
    cJSON *checks = cJSON_AddArrayToObject(view->json, "checks");
    cJSON *frameworks = cJSON_AddArrayToObject(view->json, "frameworks");

    LP_JSON_EACH (check, lp_json_get(map, "checks")) {
        cJSON *entry = lp_json_push(checks);

        lp_view_take(entry, "number", g_strdup_printf("T%d", cJSON_GetArraySize(checks)));
        describe_check(view, check, entry);
    }
    LP_JSON_EACH (framework, lp_json_get(map, "frameworks")) {
        cJSON *entry = lp_json_push(frameworks);
        cJSON *controls = cJSON_AddArrayToObject(entry, "controls");

        lp_json_set_text(entry, "name", lp_json_string(framework, "name"));
        LP_JSON_EACH (control, lp_json_get(framework, "controls"))
            describe_control(view, framework, control, lp_json_push(controls));
    }
}
