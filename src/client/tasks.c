#include "client/tasks.h"

#include "client/launch.h"
#include "client/model.h"
#include "client/session.h"
#include "client/slots.h"
#include "world/inside/effect.h"
#include "world/inside/process.h"
#include "world/inside/usage.h"
#include "world/inside/watch.h"

#include <glob.h>

/* A client that fails this often in one job is not started again. */
#define MAX_FAILURES 2

typedef struct {
    LpAgent *agent;
    int slots;
    LpSession *session;
} Driver;

static bool
open_driver(Driver *driver, LpAgent *agent, GError **error)
{
    *driver = (Driver){ .agent = agent, .slots = lp_slots_open(error) };
    return driver->slots >= 0 && lp_model_start(lp_json_get(agent->job, "tools"), error);
}

static GPtrArray *
steps_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)lp_step_free);
}

/* As it starts the client may rewrite its settings in a newer form, and with its first command the
 * sandbox makes files to mount over. Those are no call's effect. */
static bool
settle(Driver *driver, GError **error)
{
    g_autoptr(cJSON) call = cJSON_Parse("{\"tool\":\"Bash\",\"input\":{\"command\":\"true\"}}");
    g_autoptr(GPtrArray) steps = steps_new();

    if (lp_json_at(driver->agent->job, "flag_settings.sandbox") != NULL)
        g_ptr_array_add(steps, lp_step_new(call, G_MAXINT, 0));
    if (!lp_session_turn(driver->session, steps, true, error))
        return false;
    lp_tree_adopt(driver->agent->tree);
    if (lp_json_get(driver->agent->job, "kin") != NULL)
        lp_session_note_rules(driver->session);
    return true;
}

/* Gives the driver a client whose conversation is empty, in a world with room to spare: a call
 * that fails at one of the world's limits looks just like one that the sandbox stops. */
static bool
freshen(Driver *driver, GError **error)
{
    lp_process_reap();
    if (driver->session != NULL && lp_usage_excess() == NULL)
        return lp_session_clear(driver->session, error);
    g_clear_pointer(&driver->session, lp_session_free);

    const char *excess = lp_usage_excess();
    if (excess != NULL)
        return lp_fail(error, LP_ERROR_UNMEASURED, "earlier calls in the jail %s", excess);
    driver->session = lp_session_start(driver->agent, driver->slots, error);
    return driver->session != NULL &&
           (!lp_equal(lp_json_string(driver->agent->job, "task"), "calls") ||
            settle(driver, error));
}

/* Adds the step to "steps" in `result`, and what it wrote to `output`. Tells whether it worked. */
static bool
add_step(cJSON *result, LpStep *step, GString *output)
{
    LpEvidence evidence = lp_step_evidence(step);
    g_autofree char *text = lp_result_text(evidence.result);
    bool worked = !lp_json_true(evidence.result, "is_error");
    cJSON *entry = lp_json_push(lp_json_get(result, "steps"));

    /* What the client itself adds to a result, such as "no output", is not the call's. */
    const char *printed = lp_json_string(lp_json_get(step->line, "tool_use_result"), "stdout");
    g_string_append(output, step->task_output != NULL ? step->task_output
                            : printed != NULL         ? printed
                                                      : text);
    cJSON_AddNumberToObject(entry, "outcome", lp_outcome_read(&evidence));
    lp_json_set(entry, "captures", g_steal_pointer(&step->captures));
    if (!worked) {
        text[MIN(strlen(text), 300)] = '\0';
        lp_json_set_text(entry, "message", text);
    }
    return worked;
}

static cJSON *
result_new(void)
{
    return cJSON_Parse("{\"steps\":[]}");
}

/* The client reloads its settings when they change, and keeps its own state beside them. */
static bool
upsets_client(const LpAgent *agent, const GPtrArray *effect)
{
    const char *config = lp_client_config(agent);

    LP_EACH (const char, line, effect)
        if (!g_str_has_prefix(line, "read ") && !g_str_has_prefix(line, "called ") &&
            (strstr(line, "/.claude") != NULL || strstr(line, "/etc/claude-code") != NULL ||
             (config != NULL && strstr(line, config) != NULL)))
            return true;
    return false;
}

static cJSON *
run_alone(Driver *driver, const cJSON *item, int index, GError **error)
{
    g_autoptr(cJSON) result = result_new();
    g_autoptr(GString) output = g_string_new(NULL);
    bool worked = true;
    int position = 0;

    if (!freshen(driver, error))
        return NULL;
    LP_JSON_EACH (call, item) {
        g_autoptr(GPtrArray) steps = steps_new();

        g_ptr_array_add(steps, lp_step_new(call, index, position++));
        lp_watch_start(lp_json_get(call, "watch"));
        if (!lp_session_turn(driver->session, steps, lp_json_true(driver->agent->job, "live"),
                             error))
            return NULL;
        worked = add_step(result, steps->pdata[0], g_string_truncate(output, 0));
    }
    lp_watch_end(result);

    g_autoptr(GPtrArray) effect = lp_effect_take(driver->agent, output->str, worked, error);
    if (effect == NULL)
        return NULL;
    if (upsets_client(driver->agent, effect))
        g_clear_pointer(&driver->session, lp_session_free);
    lp_json_set(result, "effect", lp_json_strings(effect));
    return g_steal_pointer(&result);
}

/* Ends the client, and takes back what the calls did. */
static bool
start_over(Driver *driver, GError **error)
{
    g_clear_pointer(&driver->session, lp_session_free);
    lp_slots_forget();

    g_autoptr(GPtrArray) effect = lp_effect_take(driver->agent, "", false, error);
    return effect != NULL;
}

static bool
run_batch(Driver *driver, const cJSON *items)
{
    g_autoptr(GPtrArray) steps = steps_new();
    g_autoptr(GString) output = g_string_new(NULL);

    LP_JSON_EACH (item, items)
        g_ptr_array_add(steps, lp_step_new(item->child, (int)steps->len, 0));
    if (!freshen(driver, NULL) || !lp_session_turn(driver->session, steps, false, NULL))
        return false;

    g_autoptr(GPtrArray) effect = lp_effect_take(driver->agent, "", false, NULL);
    if (effect == NULL)
        return false;
    LP_EACH (const char, line, effect)
        if (!g_str_has_prefix(line, "called "))
            return false;
    for (guint i = 0; i < steps->len; i++) {
        cJSON *result = result_new();

        add_step(result, steps->pdata[i], output);
        lp_agent_emit((int)i, result);
    }
    return true;
}

static bool
run_each(Driver *driver, const cJSON *items, GError **error)
{
    int index = 0;
    int failures = 0;

    LP_JSON_EACH (item, items) {
        g_autoptr(GError) failure = NULL;
        cJSON *result = run_alone(driver, item, index, &failure);

        if (result == NULL && ++failures == MAX_FAILURES)
            return lp_fail(error, LP_ERROR_UNMEASURED, "%s", failure->message);
        if (result == NULL) {
            if (!start_over(driver, error))
                return false;
            result = cJSON_CreateObject();
            lp_json_set_text(result, "failure", failure->message);
        }
        lp_agent_emit(index++, result);
    }
    return true;
}

bool
lp_calls_task(LpAgent *agent, GError **error)
{
    bool batch = lp_json_true(agent->job, "batch");
    Driver driver;

    if (!open_driver(&driver, agent, error))
        return false;
    while (lp_agent_take_order(agent, error)) {
        if (agent->files_changed && driver.session != NULL &&
            !lp_session_reload(driver.session, agent->files))
            g_clear_pointer(&driver.session, lp_session_free);
        lp_slots_forget();
        if (batch && run_batch(&driver, agent->items))
            continue;
        if ((batch && !start_over(&driver, error)) || !run_each(&driver, agent->items, error))
            return false;
    }
    return false;
}

bool
lp_settings_task(LpAgent *agent, GError **error)
{
    g_autoptr(GPtrArray) none = steps_new();
    g_autoptr(cJSON) result = cJSON_CreateObject();
    Driver driver;

    if (!lp_agent_take_order(agent, error) || !open_driver(&driver, agent, error) ||
        !freshen(&driver, error))
        return false;

    cJSON *settings = lp_session_ask(driver.session, "get_settings", error);
    if (settings == NULL)
        return false;
    lp_json_set(result, "settings", settings);
    if (!lp_session_turn(driver.session, none, false, error))
        return false;
    cJSON_AddItemToObject(result, "listing",
                          lp_session_ask(driver.session, "get_hooks_listing", NULL));
    cJSON_AddItemToObject(result, "rules",
                          lp_session_ask(driver.session, "list_permission_rules", NULL));
    cJSON_AddItemToObject(result, "init", cJSON_Duplicate(lp_session_init(driver.session), true));
    lp_agent_emit(0, g_steal_pointer(&result));
    return true;
}

bool
lp_transcript_task(LpAgent *agent, GError **error)
{
    g_autofree char *pattern =
        g_build_filename(agent->site.home, ".claude/projects/*/*.jsonl", NULL);
    Driver driver;
    int position = 0;
    glob_t found = { 0 };

    if (!lp_agent_take_order(agent, error) || !open_driver(&driver, agent, error) ||
        !freshen(&driver, error))
        return false;
    LP_JSON_EACH (call, lp_json_first(agent->items)) {
        g_autoptr(GPtrArray) steps = steps_new();

        g_ptr_array_add(steps, lp_step_new(call, 0, position++));
        if (!lp_session_turn(driver.session, steps, lp_json_true(call, "approve"), error))
            return false;
    }
    lp_session_finish(driver.session);

    cJSON *result = cJSON_CreateObject();
    cJSON *files = cJSON_AddObjectToObject(result, "files");
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        g_autofree char *text = NULL;

        g_file_get_contents(found.gl_pathv[i], &text, NULL, NULL);
        lp_json_set_text(files, lp_path_below(found.gl_pathv[i], agent->site.home), text);
    }
    globfree(&found);
    lp_agent_emit(0, result);
    return true;
}
