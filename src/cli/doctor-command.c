#include "cli/cli.h"

#include "audit/doctor.h"

static void
show(const cJSON *result)
{
    LpScreen screen = lp_screen_open();

    LP_JSON_EACH (check, lp_json_get(result, "checks")) {
        const char *remedy = lp_json_string(check, "remedy");
        g_auto(GStrv) lines = g_strsplit(remedy != NULL ? remedy : "", "\n", -1);

        lp_screen_cell(&screen, lp_json_true(check, "ok") ? LP_GOOD : LP_BAD, 6,
                       lp_json_true(check, "ok") ? "ok" : "FAILED");
        lp_screen_put(&screen, LP_BOLD, "%s: ", lp_json_string(check, "name"));
        lp_screen_flow(&screen, LP_PLAIN, 8, "%s",
                       lp_json_string(check, "detail") ? lp_json_string(check, "detail") : "");
        for (char **line = lines; *line != NULL; line++) {
            lp_screen_put(&screen, LP_PLAIN, "        %s", *line);
            lp_screen_end_line(&screen);
        }
    }
    lp_screen_print(&screen);
}

static int
run(const LpInvocation *invocation, GError **error)
{
    g_autoptr(cJSON) result = lp_doctor(&invocation->audit.measure);

    (void)error;
    if (invocation->json)
        lp_print_json(result);
    else
        show(result);
    LP_JSON_EACH (check, lp_json_get(result, "checks"))
        if (!lp_json_true(check, "ok"))
            return LP_ERROR_UNMEASURED;
    return 0;
}

const LpCommand lp_doctor_command = {
    .name = "doctor",
    .summary = "Check that the jail and the client work on this machine.",
    .examples = "Example:\n  layerproof doctor --client ~/.local/bin/claude\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE,
    .run = run,
};
