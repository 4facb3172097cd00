#include "cli/cli.h"

#include "findings/findings.h"
#include "policy/policy.h"
#include "reports/terminal.h"

#include <errno.h>

static bool
write_policy(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_mkdir_with_parents(folder, 0777) != 0)
        return lp_fail(error, LP_ERROR_INPUT, "%s: %s", folder, g_strerror(errno));
    return g_file_set_contents(path, text, -1, error);
}

static void
show(const cJSON *result, const cJSON *report)
{
    LpScreen screen = lp_screen_open();

    lp_screen_flow(&screen, LP_BOLD, 0, "Wrote %s from what holds today: %d to block, %d to allow.",
                   lp_json_string(result, "path"), lp_json_int(result, "block", 0),
                   lp_json_int(result, "allow", 0));
    lp_screen_flow(
        &screen, LP_PLAIN, 0,
        "It waives nothing: `layerproof audit` still shows the holes. Read it and commit it.");
    lp_show_unmeasured(&screen, report, G_MAXINT);
    lp_screen_print(&screen);
}

static bool
is_free(const char *path, GError **error)
{
    return lp_overlay_mode(NULL, path, NULL) == 0 ||
           lp_fail(error, LP_ERROR_INPUT, "%s exists. Move it away to start afresh", path);
}

static int
run(const LpInvocation *invocation, GError **error)
{
    g_autofree char *path =
        g_build_filename(invocation->audit.places.project, LP_POLICY_FILE, NULL);
    g_autoptr(cJSON) report =
        is_free(path, error) ? lp_policy_audit(&invocation->audit, error) : NULL;
    const cJSON *no_client = lp_find(lp_json_get(report, "not_measured"), "what", "client");

    if (no_client != NULL)
        lp_fail(error, LP_ERROR_UNMEASURED, "no policy was written: %s",
                lp_json_string(no_client, "reason"));
    if (report == NULL || no_client != NULL)
        return LP_ERROR_INPUT;

    int blocked = 0;
    int allowed = 0;
    g_autofree char *text = lp_policy_first(report, &blocked, &allowed);
    g_autoptr(cJSON) result = cJSON_CreateObject();
    /* An audit takes long enough for someone to write the file meanwhile. */
    if (!is_free(path, error) || !write_policy(path, text, error))
        return LP_ERROR_INPUT;
    lp_json_set_text(result, "path", path);
    cJSON_AddNumberToObject(result, "block", blocked);
    cJSON_AddNumberToObject(result, "allow", allowed);
    lp_json_set(result, "not_measured", cJSON_Duplicate(lp_json_get(report, "not_measured"), true));
    if (invocation->json)
        lp_print_json(result);
    else
        show(result, report);
    return lp_json_first(lp_json_get(result, "not_measured")) != NULL ? LP_ERROR_UNMEASURED : 0;
}

const LpCommand lp_init_command = {
    .name = "init",
    .summary = "Write a first policy, " LP_POLICY_FILE ", from what holds today.",
    .examples = "Examples:\n"
                "  layerproof init\n"
                "  layerproof init --project-only     what holds without your own settings\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE | LP_OPTIONS_VARIANTS | LP_OPTIONS_ACTIONS,
    .run = run,
};
