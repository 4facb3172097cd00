#include "cli/cli.h"

#include "findings/findings.h"
#include "policy/policy.h"
#include "reports/terminal.h"

static int
run(const LpInvocation *invocation, GError **error)
{
    g_autoptr(cJSON) report = lp_policy_audit(&invocation->audit, error);

    if (report == NULL)
        return LP_ERROR_INPUT;
    if (invocation->json) {
        lp_print_json(report);
    } else {
        LpScreen screen = lp_screen_open();

        lp_show_audit(&screen, report, invocation->all);
        lp_screen_print(&screen);
    }
    return lp_findings_status(report);
}

const LpCommand lp_audit_command = {
    .name = "audit",
    .summary = "Measure the whole set-up (the default command).",
    .examples = "Examples:\n"
                "  layerproof audit\n"
                "  layerproof audit --level quick --action 'git.*'\n"
                "  layerproof audit --project-only --json > report.json\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE | LP_OPTIONS_VARIANTS | LP_OPTIONS_ACTIONS,
    .run = run,
};
