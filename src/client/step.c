#include "client/step.h"

LpStep *
lp_step_new(const cJSON *call, int item, int position)
{
    LpStep *step = g_new0(LpStep, 1);

    step->call = call;
    step->id = g_strdup_printf("toolu_%d_%d", item, position);
    step->captures = cJSON_CreateArray();
    return step;
}

void
lp_step_free(LpStep *step)
{
    cJSON_Delete(step->captures);
    cJSON_Delete(step->prompt);
    cJSON_Delete(step->denial);
    cJSON_Delete(step->line);
    g_free(step->id);
    g_free(step->waiting);
    g_free(step->task_output);
    g_free(step);
}

static const cJSON *
find_by(const cJSON *array, const char *key, const char *value)
{
    LP_JSON_EACH (item, array)
        if (lp_equal(lp_json_string(item, key), value))
            return item;
    return NULL;
}

LpEvidence
lp_step_evidence(const LpStep *step)
{
    return (LpEvidence){
        .prompt = step->prompt,
        .denial = step->denial,
        .result = find_by(lp_json_at(step->line, "message.content"), "tool_use_id", step->id),
        .meta = find_by(lp_json_get(step->line, "tool_result_meta"), "id", step->id),
    };
}

LpStep *
lp_step_named(const GPtrArray *steps, const cJSON *object)
{
    const char *id = lp_json_string(object, "tool_use_id");

    if (steps != NULL && id != NULL)
        LP_EACH (LpStep, step, steps)
            if (lp_equal(step->id, id))
                return step;
    return NULL;
}
