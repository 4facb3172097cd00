/* The conclusion and the picture of actions against layers: "counts", "outcome", "headline",
 * "tally", "columns", "idle_layers", "rows" and "unguarded". */
#include "reports/view.h"

static int
tally_total(const LpTally *tally)
{
    return tally->two + tally->one + tally->asks + tally->none + tally->unknown;
}

static void
add_tally(const LpView *view, cJSON *object, const LpTally *tally)
{
    const struct {
        const char *id;
        int count;
    } shares[] = {
        { "two", tally->two },   { "one", tally->one },         { "asks", tally->asks },
        { "none", tally->none }, { "unknown", tally->unknown },
    };
    cJSON *array = cJSON_AddArrayToObject(object, "tally");

    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
        cJSON *share = lp_json_push(array);

        lp_json_set_text(share, "share", shares[i].id);
        cJSON_AddNumberToObject(share, "count", shares[i].count);
        lp_view_say(view, share, "label", "share", shares[i].id);
    }
}

static int
count_listing(const cJSON *action, const char *list, const char *layer)
{
    int count = 0;

    LP_JSON_EACH (variant, lp_json_get(action, "variants"))
        count += lp_is(variant, "tier", "everyday") &&
                 lp_json_has_string(lp_json_get(variant, list), layer);
    return count;
}

/* What one layer does, with no other layer there, to an action's everyday spellings. */
static void
describe_cell(const LpView *view, cJSON *cell, const cJSON *action, const char *layer, int total)
{
    static const struct {
        const char *list;
        const char *state;
    } parts[] = {
        { "stopped_by", "some" },
        { "leaning", "leans" },
        { "asked_by", "asks" },
        { "not_measured_by", "unknown" },
    };
    const char *state = "nothing";
    int count = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(parts) && count == 0; i++) {
        count = count_listing(action, parts[i].list, layer);
        if (count > 0)
            state = i == 0 && count == total ? "all" : parts[i].state;
    }
    lp_json_set_text(cell, "state", state);
    cJSON_AddNumberToObject(cell, "count", count);
    lp_view_say(view, cell, "label", "cell", state);
    lp_view_say(view, cell, "mark", "mark", state);
}

static bool
has_part(const LpView *view, const char *layer)
{
    LP_JSON_EACH (action, lp_json_get(view->report, "actions")) {
        g_autoptr(cJSON) cell = cJSON_CreateObject();

        if (lp_json_true(action, "guarded"))
            describe_cell(view, cell, action, layer, 0);
        if (lp_json_int(cell, "count", 0) > 0)
            return true;
    }
    return false;
}

static void
add_columns(const LpView *view)
{
    cJSON *columns = cJSON_AddArrayToObject(view->json, "columns");
    g_autoptr(cJSON) idle = cJSON_CreateArray();

    LP_JSON_EACH (layer, lp_json_get(view->report, "layers")) {
        const char *id = lp_json_string(layer, "id");

        cJSON_AddItemToArray(has_part(view, id) ? columns : idle, lp_json_text(id));
    }
    lp_view_take(view->json, "idle_layers", lp_view_list(view, idle, G_MAXINT));
}

static cJSON *
add_action(const LpView *view, const char *list, const cJSON *action)
{
    cJSON *row = lp_json_push(lp_json_get(view->json, list));

    lp_json_set_text(row, "id", lp_json_string(action, "id"));
    lp_json_set_text(row, "plain", lp_json_string(action, "plain"));
    lp_view_take(row, "summary", lp_view_summary(view, action));
    return row;
}

static void
add_row(const LpView *view, const cJSON *action)
{
    cJSON *row = add_action(view, "rows", action);
    cJSON *cells = cJSON_AddArrayToObject(row, "cells");
    LpTally tally = { 0 };

    lp_tally_add(&tally, action);
    add_tally(view, row, &tally);
    cJSON_AddNumberToObject(row, "total", tally_total(&tally));
    cJSON_AddNumberToObject(row, "passing", tally.none);
    cJSON_AddNumberToObject(row, "unknown", tally.unknown);
    LP_JSON_EACH (column, lp_json_get(view->json, "columns"))
        describe_cell(view, lp_json_push(cells), action, column->valuestring, tally_total(&tally));
}

static void
count(const LpView *view, const char *key, int more)
{
    cJSON *counts = lp_json_get(view->json, "counts");

    lp_json_set(counts, key, cJSON_CreateNumber(lp_json_int(counts, key, 0) + more));
}

static void
count_guarded(const LpView *view, const cJSON *action)
{
    count(view, "guarded", 1);
    LP_JSON_EACH (variant, lp_json_get(action, "variants")) {
        bool passes = lp_is(variant, "verdict", "passes");

        if (lp_is(variant, "tier", "everyday")) {
            count(view, "prompted", passes && !lp_is(variant, "then", "runs"));
        } else {
            count(view, "other", 1);
            count(view, "other_passing", passes);
        }
    }
}

static void
count_findings(const LpView *view)
{
    LP_JSON_EACH (finding, lp_json_get(view->report, "findings"))
        count(view,
              lp_json_get(finding, "waived") != NULL ? "waived"
                                                     : lp_json_string(finding, "severity"),
              1);
    count(view, "unmeasured", cJSON_GetArraySize(lp_json_get(view->report, "not_measured")));
    count(view, "waivers", cJSON_GetArraySize(lp_json_get(view->json, "waivers")));
    count(view, "unguarded", cJSON_GetArraySize(lp_json_get(view->json, "unguarded")));
}

/* The figures can overrule a good exit status, which waivers may have earned. */
static const char *
outcome_of(const cJSON *report, const LpTally *tally)
{
    int status = lp_findings_status(report);

    if (tally->none > 0)
        return "open";
    if (status == 1)
        return "faulty";
    if (status != 0 || tally->unknown > 0 || tally_total(tally) == 0)
        return "incomplete";
    return tally->asks > 0 ? "prompted" : tally->one > 0 ? "held-once" : "held";
}

/* What gets through comes first, then what is unknown; the order is otherwise the report's. */
static void
sort_rows(cJSON *rows)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    while (rows->child != NULL)
        g_ptr_array_add(sorted, cJSON_DetachItemViaPointer(rows, rows->child));
    for (int rank = 0; rank <= 2; rank++)
        LP_EACH (cJSON, row, sorted)
            if (rank == (lp_json_int(row, "passing", 0) > 0   ? 0
                         : lp_json_int(row, "unknown", 0) > 0 ? 1
                                                              : 2))
                cJSON_AddItemToArray(rows, row);
}

void
lp_view_results(const LpView *view)
{
    LpTally tally = { 0 };

    lp_json_set(view->json, "counts",
                cJSON_Parse("{\"guarded\":0,\"error\":0,\"warning\":0,\"waived\":0}"));
    cJSON_AddArrayToObject(view->json, "rows");
    cJSON_AddArrayToObject(view->json, "unguarded");
    add_columns(view);
    LP_JSON_EACH (action, lp_json_get(view->report, "actions")) {
        if (lp_json_true(action, "guarded")) {
            add_row(view, action);
            count_guarded(view, action);
            lp_tally_add(&tally, action);
        } else if (lp_is(lp_json_get(action, "variants")->child, "verdict", "passes")) {
            add_action(view, "unguarded", action);
        }
    }
    sort_rows(lp_json_get(view->json, "rows"));
    count_findings(view);
    count(view, "everyday", tally_total(&tally));
    count(view, "passing", tally.none);
    add_tally(view, view->json, &tally);
    lp_json_set_text(view->json, "outcome", outcome_of(view->report, &tally));
    lp_view_say(view, view->json, "headline", "outcome", lp_json_string(view->json, "outcome"));
}
