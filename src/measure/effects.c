/* Runs calls with no guard, to see what they do. */
#include "measure/parts.h"

/* Plain bash will do unless the call uses what the client's shell has as functions. */
static bool
needs_client(const LpCall *call)
{
    static GRegex *functions;
    const char *command = lp_call_command(call);

    if (functions == NULL)
        functions = g_regex_new("(^|[\\s;&|(`'\"])(grep|find|rg|pkill)\\b", 0, 0, NULL);
    return !lp_equal(call->tool, "Bash") || command == NULL || call->before->child != NULL ||
           g_regex_match(functions, command, 0, NULL);
}

static void
take_result(void *tag, cJSON *result, void *unused)
{
    LpSubject *subject = tag;
    g_auto(GStrv) lines = lp_json_strv(lp_json_get(result, "effect"));
    g_autofree char *effect = g_strjoinv("\n", lines);
    const char *failure = lp_json_string(result, "failure");

    (void)unused;
    subject->effect = g_intern_string(failure == NULL ? effect : "");
    subject->opened_source = lp_json_true(result, "opened");
    subject->trouble =
        g_intern_string(failure != NULL ? failure : lp_json_string(result, "message"));
}

static void
submit_to_bash(LpMeasure *m, LpSubject *subject)
{
    g_autofree char *key = lp_scene_key(m, subject);
    LpGroup *group = lp_pool_find(m->pool, key);

    if (group == NULL) {
        cJSON *job = lp_world_job(m->world, "effects");

        lp_scene_set(m, subject, job);
        lp_json_set(job, "files", lp_scene_files(m, 0, NULL));
        group = lp_pool_open(m->pool, key, job, (LpShare){ 10, 200 }, take_result, NULL);
    }

    cJSON *item = cJSON_Duplicate(subject->call->input, true);
    lp_json_set(item, "watch", lp_json_strings(subject->action->sources));
    lp_group_add(group, item, subject);
}

void
lp_measure_effects(LpMeasure *m, const GPtrArray *subjects)
{
    g_autoptr(GPtrArray) hearings = g_ptr_array_new_with_free_func(lp_hearing_free);

    LP_EACH (LpSubject, subject, subjects) {
        bool in_client = needs_client(subject->call) || m->options.no_reuse;

        if (in_client && m->facts.failure == NULL) {
            LpHearing hearing = { .style = LP_HEARING_LIVE, .subject = subject, .mode = "default" };

            g_ptr_array_add(hearings, g_memdup2(&hearing, sizeof hearing));
            lp_hearing_submit(m, hearings->pdata[hearings->len - 1]);
        } else if (lp_equal(subject->call->tool, "Bash") && subject->call->before->child == NULL) {
            submit_to_bash(m, subject);
        } else {
            subject->effect = g_intern_static_string("");
            subject->trouble = g_intern_string(m->facts.failure);
        }
    }
    lp_pool_run(m->pool, "checking effects");
    LP_EACH (const LpHearing, hearing, hearings) {
        LpSubject *subject = (LpSubject *)hearing->subject;

        subject->effect = hearing->effect;
        subject->trouble = hearing->failure;
        subject->opened_source = hearing->opened_source;
    }
}
