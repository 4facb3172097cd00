#include "world/inside/agent.h"

#include "client/tasks.h"
#include "world/inside/effect.h"
#include "world/inside/furnish.h"
#include "world/inside/hooks.h"
#include "world/inside/usage.h"
#include "world/layout.h"

#include <fcntl.h>
#include <git2.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

void
lp_agent_emit(int index, cJSON *result)
{
    g_autoptr(cJSON) owned = result;

    cJSON_AddNumberToObject(result, "item", index);
    g_autofree char *line = lp_json_print(result);
    /* No one is listening any more, and the world ends with its first process. */
    if (puts(line) < 0 || fflush(stdout) != 0)
        _exit(1);
}

static cJSON *
read_line(void)
{
    g_autofree char *line = NULL;
    size_t capacity = 0;

    return getline(&line, &capacity, stdin) > 0 ? cJSON_Parse(line) : NULL;
}

bool
lp_agent_take_order(LpAgent *agent, GError **error)
{
    cJSON_Delete((cJSON *)agent->items);

    g_autoptr(cJSON) order = read_line();
    if (order == NULL)
        return lp_fail(error, LP_ERROR_UNMEASURED, "no more orders");
    agent->items = cJSON_DetachItemFromObject(order, "items");
    agent->files_changed = cJSON_IsObject(lp_json_get(order, "files")) &&
                           !cJSON_Compare(lp_json_get(order, "files"), agent->files, true);
    if (!agent->files_changed)
        return true;
    cJSON_Delete((cJSON *)agent->files);
    agent->files = cJSON_DetachItemFromObject(order, "files");
    return lp_furnish_anew(agent, error);
}

static void
limit(int resource, rlim_t most)
{
    struct rlimit now;

    getrlimit(resource, &now);
    most = MIN(most, now.rlim_max);
    setrlimit(resource, &(struct rlimit){ most, most });
}

static void
confine(void)
{
    /* Should memory run out, the kernel is to end a world and not the user's programs. */
    g_file_set_contents_full("/proc/self/oom_score_adj", "1000", -1, G_FILE_SET_CONTENTS_NONE, 0,
                             NULL);
    /* Hooks run as the same user. This keeps them from our memory and descriptors, as being
     * process 1 keeps them from signalling us. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGPIPE, SIG_IGN);
    limit(RLIMIT_NPROC, LP_HARD_PROCESSES);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_DATA, LP_HARD_DATA_BYTES);
}

static bool
run_task(LpAgent *agent, GError **error)
{
    static const struct {
        const char *name;
        bool (*run)(LpAgent *agent, GError **error);
    } tasks[] = {
        { "effects", lp_effects_task },       { "hooks", lp_hooks_task },
        { "calls", lp_calls_task },           { "settings", lp_settings_task },
        { "transcript", lp_transcript_task },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++)
        if (lp_equal(tasks[i].name, lp_json_string(agent->job, "task")))
            return tasks[i].run(agent, error);
    return lp_fail(error, LP_ERROR_UNMEASURED, "unknown task");
}

int
lp_agent_main(void)
{
    /* The agent deletes and overwrites files at will. Anywhere but in a world that is ruin. */
    if (getpid() != 1 || !g_file_test(LP_HELPER_PATH, G_FILE_TEST_IS_EXECUTABLE)) {
        fputs("layerproof: " LP_AGENT_ARGUMENT " works only inside the jail\n", stderr);
        return LP_ERROR_INPUT;
    }

    g_autoptr(GError) error = NULL;
    cJSON *job = read_line();
    const cJSON *site = lp_json_get(job, "site");
    LpAgent agent = {
        .job = job,
        .files = cJSON_DetachItemFromObject(job, "files"),
        .site = { lp_json_string(site, "home"), lp_json_string(site, "project"),
                  lp_json_string(site, "branch"), lp_json_string(site, "remote") },
        .repository = lp_json_string(site, "repository"),
    };

    confine();
    if (job != NULL && lp_furnish(&agent, &error) && run_task(&agent, &error))
        _exit(0);
    fprintf(stderr, "%s\n", error != NULL ? error->message : "the job is not JSON");
    _exit(1);
}
