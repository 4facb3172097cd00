#include "client/prompts.h"

/* With hooks switched off, no PermissionRequest hook starts however long we wait. */
#define HOOK_START_PATIENCE ((gint64)2 * G_USEC_PER_SEC)

static void
answer(const LpPrompts *prompts, const char *request_id, const cJSON *approved_input)
{
    g_autofree char *input = approved_input != NULL ? lp_json_print(approved_input) : NULL;

    fprintf(prompts->client,
            "{\"type\":\"control_response\",\"response\":{\"subtype\":\"success\","
            "\"request_id\":\"%s\",\"response\":{%s%s}}}\n",
            request_id,
            input != NULL ? "\"behavior\":\"allow\",\"updatedInput\":"
                          : "\"behavior\":\"deny\",\"message\":\"Declined.\"",
            input != NULL ? input : "");
    fflush(prompts->client);
}

void
lp_prompts_on_request(LpPrompts *prompts, const GPtrArray *steps, const cJSON *line)
{
    const cJSON *request = lp_json_get(line, "request");
    const char *id = lp_json_string(line, "request_id");
    LpStep *step = lp_step_named(steps, request);

    if (id == NULL)
        return;
    if (step == NULL) {
        /* The sandbox asks about a host under an id that is no call's. */
        if (steps != NULL && steps->len == 1)
            lp_json_keep(&((LpStep *)steps->pdata[0])->prompt, request);
        answer(prompts, id, NULL);
        return;
    }
    lp_json_keep(&step->prompt, request);
    g_free(step->waiting);
    step->waiting = g_strdup(id);
    prompts->prompted_at = g_get_monotonic_time();
}

void
lp_prompts_on_event(LpPrompts *prompts, const cJSON *line)
{
    const char *subtype = lp_json_string(line, "subtype");
    const char *printed = lp_json_string(line, "stdout");

    if (!lp_equal(lp_json_string(line, "hook_event"), "PermissionRequest"))
        return;
    prompts->hooks_running +=
        lp_equal(subtype, "hook_started") - lp_equal(subtype, "hook_response");
    prompts->prompted_at = 0;
    prompts->hooks_spoke |=
        lp_json_int(line, "exit_code", 0) != 0 || (printed != NULL && *printed != 0);
}

void
lp_prompts_withdraw(const GPtrArray *steps, const char *request_id)
{
    if (steps != NULL && request_id != NULL)
        LP_EACH (LpStep, step, steps)
            if (lp_equal(step->waiting, request_id)) {
                g_clear_pointer(&step->waiting, g_free);
                g_clear_pointer(&step->prompt, cJSON_Delete);
                return;
            }
}

static bool
any_waiting(const GPtrArray *steps)
{
    if (steps != NULL)
        LP_EACH (const LpStep, step, steps)
            if (step->waiting != NULL)
                return true;
    return false;
}

gint64
lp_prompts_due(const LpPrompts *prompts, const GPtrArray *steps)
{
    if (!any_waiting(steps) || prompts->hooks_running > 0)
        return 0;
    if (!prompts->hooks_race)
        return 1;
    if (prompts->prompted_at != 0)
        return prompts->prompted_at + HOOK_START_PATIENCE;
    return prompts->hooks_spoke ? g_get_monotonic_time() + G_USEC_PER_SEC / 10 : 1;
}

void
lp_prompts_answer(LpPrompts *prompts, const GPtrArray *steps)
{
    prompts->hooks_race &= prompts->prompted_at == 0;
    prompts->hooks_spoke = false;
    LP_EACH (LpStep, step, steps)
        if (step->waiting != NULL) {
            answer(prompts, step->waiting,
                   prompts->approve ? lp_json_get(step->prompt, "input") : NULL);
            g_clear_pointer(&step->waiting, g_free);
        }
}
