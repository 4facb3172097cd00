#include "world/inside/hooks.h"

#include "world/inside/effect.h"
#include "world/inside/process.h"
#include "world/inside/trace.h"

/* After this many in a row that hang or pass a limit, the job's other items are not tried. */
#define MAX_RUNAWAYS 2

static cJSON *
answer(const LpAgent *agent, const cJSON *run, bool *runaway)
{
    g_auto(GStrv) argv = lp_json_strv(lp_json_get(agent->job, "argv"));
    g_auto(GStrv) variables = lp_json_strv(lp_json_get(agent->job, "variables"));
    LpProgram program = { argv, variables, lp_json_string(run, "folder"),
                          lp_json_string(run, "input"), true };
    g_auto(LpEnding) ending =
        lp_process_run(&program, cJSON_GetNumberValue(lp_json_get(agent->job, "seconds")));
    cJSON *result = cJSON_CreateObject();

    if (lp_trace_take_refused_memory() && ending.excess == NULL)
        ending.excess = "asked for 4 GiB of memory or more";
    *runaway |= ending.timed_out || ending.excess != NULL;
    cJSON_AddNumberToObject(result, "status", ending.status);
    lp_json_set_text(result, "out", ending.excess != NULL ? "" : ending.out->str);
    lp_json_set_text(result, "err", g_string_truncate(ending.err, 2000)->str);
    if (ending.timed_out)
        cJSON_AddTrueToObject(result, "timed_out");
    if (ending.excess != NULL)
        lp_json_set_text(result, "excess", ending.excess);
    if (ending.left_children)
        cJSON_AddTrueToObject(result, "left_children");
    return result;
}

static bool
run_items(LpAgent *agent, GError **error)
{
    int index = 0;
    int runaways = 0;

    LP_JSON_EACH (item, agent->items) {
        if (runaways == MAX_RUNAWAYS)
            return lp_fail(error, LP_ERROR_UNMEASURED,
                           "it hung or passed a limit of the jail on the calls before");

        cJSON *result = cJSON_CreateObject();
        cJSON *answers = cJSON_AddArrayToObject(result, "answers");
        bool runaway = false;
        LP_JSON_EACH (run, item)
            cJSON_AddItemToArray(answers, answer(agent, run, &runaway));
        runaways = runaway ? runaways + 1 : 0;

        LpTrace trace = lp_trace_take();
        g_autoptr(GPtrArray) called = lp_effect_records(agent);
        lp_json_set(result, "paths", trace.paths);
        lp_json_set(result, "programs", trace.programs);
        cJSON_AddBoolToObject(result, "network", trace.network);
        lp_json_set(result, "called", lp_json_strings(called));
        if (item->next == NULL)
            lp_json_set(result, "system_files", lp_trace_system_files());
        lp_agent_emit(index++, result);

        g_autoptr(GPtrArray) changes = trace.wrote ? lp_tree_changes(agent->tree) : NULL;
        if (changes != NULL && !lp_tree_undo(agent->tree, changes, error))
            return false;
    }
    return true;
}

bool
lp_hooks_task(LpAgent *agent, GError **error)
{
    if (lp_trace_start(agent->job, error))
        while (lp_agent_take_order(agent, error) && run_items(agent, error))
            ;
    return false;
}
