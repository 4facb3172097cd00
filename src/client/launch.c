#include "client/launch.h"

#include "client/model.h"
#include "setup/setup.h"
#include "world/inside/process.h"

#include <errno.h>
#include <unistd.h>

static GStrv
arguments(const cJSON *job)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_auto(GStrv) tools = lp_json_strv(lp_json_get(job, "tools"));
    g_autofree char *tool_list = g_strjoinv(",", tools);
    g_autofree char *servers = lp_model_mcp_config(lp_json_get(job, "tools"));
    g_autofree char *settings = lp_json_print(lp_json_get(job, "flag_settings"));

    g_strv_builder_add_many(argv, LP_CLIENT_PATH, "-p", "--input-format", "stream-json",
                            "--output-format", "stream-json", "--verbose",
                            "--permission-prompt-tool", "stdio", "--strict-mcp-config",
                            "--mcp-config", servers, "--tools", tool_list, NULL);
    if (!lp_equal(lp_json_string(job, "task"), "transcript"))
        g_strv_builder_add(argv, "--no-session-persistence");
    if (lp_json_string(job, "mode") != NULL)
        g_strv_builder_add_many(argv, "--permission-mode", lp_json_string(job, "mode"), NULL);
    if (settings != NULL)
        g_strv_builder_add_many(argv, "--settings", settings, NULL);
    /* What is said to the model, and its closing words, are no part of any decision. */
    if (lp_json_true(job, "terse"))
        g_strv_builder_add_many(argv, "--system-prompt", "None.", "--max-turns", "1", NULL);
    if (lp_json_true(job, "hooks_prompt"))
        g_strv_builder_add(argv, "--include-hook-events");
    return g_strv_builder_end(argv);
}

static GStrv
environment(const LpAgent *agent)
{
    static const struct {
        const char *name;
        const char *live;
        const char *idle;
    } variables[] = {
        { "ANTHROPIC_BASE_URL", LP_MODEL_URL, LP_MODEL_URL },
        { "ANTHROPIC_API_KEY", "placeholder", "placeholder" },
        { "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1", "1" },
        { "CLAUDE_CODE_TMPDIR", LP_CLIENT_TMP, LP_CLIENT_TMP },
        { "CLAUDE_CODE_SHELL", NULL, LP_IDLE_SHELL },
        { "HTTP_PROXY", LP_MODEL_URL, NULL },
        { "HTTPS_PROXY", LP_MODEL_URL, NULL },
        { "NO_PROXY", "127.0.0.1", NULL },
    };
    GStrv result = g_strdupv(agent->environment);

    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *value =
            lp_json_true(agent->job, "live") ? variables[i].live : variables[i].idle;

        if (value != NULL)
            result = g_environ_setenv(result, variables[i].name, value, true);
    }
    return result;
}

const char *
lp_client_config(const LpAgent *agent)
{
    return g_environ_getenv(agent->environment, LP_CONFIG_VARIABLE);
}

/* The project is trusted, as it is once its user has accepted the first dialog. */
static bool
write_state(const LpAgent *agent, GError **error)
{
    const char *config = lp_client_config(agent);
    g_autofree char *path =
        g_build_filename(config != NULL ? config : agent->site.home, ".claude.json", NULL);
    g_autoptr(cJSON) state = cJSON_Parse("{\"hasCompletedOnboarding\":true}");
    cJSON *projects = cJSON_AddObjectToObject(state, "projects");
    const char *const trusted[] = { agent->site.project, agent->repository };

    for (size_t i = 0; i < G_N_ELEMENTS(trusted); i++)
        lp_json_set(projects, trusted[i], cJSON_Parse("{\"hasTrustDialogAccepted\":true}"));

    /* A client that we ended may have left its lock, which the next would wait for. */
    g_autofree char *lock = g_strconcat(path, ".lock", NULL);
    rmdir(lock);

    g_autofree char *text = lp_json_print(state);
    return lp_tree_write(path, text, -1, 0600, error);
}

bool
lp_client_launch(const LpAgent *agent, const int stdio[3], GError **error)
{
    static const char *const clients_own[] = { ".claude/", ".claude.json", ".cache" };
    g_auto(GStrv) argv = arguments(agent->job);
    g_auto(GStrv) variables = environment(agent);

    for (size_t i = 0; i < G_N_ELEMENTS(clients_own); i++) {
        g_autofree char *prefix = g_build_filename(agent->site.home, clients_own[i], NULL);

        lp_tree_overlook(agent->tree, prefix);
    }
    if (lp_client_config(agent) != NULL) {
        g_autofree char *prefix = g_strconcat(lp_client_config(agent), "/", NULL);

        lp_tree_overlook(agent->tree, prefix);
    }
    lp_tree_overlook(agent->tree, "/tmp/cc-");
    lp_tree_overlook(agent->tree, "/tmp/claude");
    lp_tree_overlook(agent->tree, "/tmp/srt-");
    return write_state(agent, error) &&
           (lp_process_start(&(LpProgram){ argv, variables, agent->site.project, NULL, false },
                             stdio) >= 0 ||
            lp_fail(error, LP_ERROR_UNMEASURED, "the client can't start: %s", g_strerror(errno)));
}
