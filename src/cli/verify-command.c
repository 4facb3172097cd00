#include "cli/cli.h"

#include "evidence/drift.h"
#include "evidence/handover.h"
#include "evidence/saved.h"
#include "evidence/verify.h"
#include "policy/policy.h"
#include "reports/terminal-verify.h"

static char *signers;
static gboolean rerun;

static const GOptionEntry own_options[] = {
    { "signers", 0, 0, G_OPTION_ARG_FILENAME, &signers,
      "Require a signature by one of these allowed signers", "FILE" },
    { "rerun", 0, 0, G_OPTION_ARG_NONE, &rerun, "Repeat the trials, and show what has drifted",
      NULL },
    { 0 },
};

static cJSON *
measure_drift(GBytes *saved, const LpInvocation *invocation, GError **error)
{
    g_autofree char *name = g_build_filename(invocation->arguments[0], "report.json", NULL);
    g_autoptr(cJSON) then = lp_report_parse(saved, name, error);
    LpAuditOptions options = invocation->audit;

    if (then == NULL)
        return NULL;
    lp_drift_options(then, &options);

    g_auto(GStrv) globs = options.action_globs;
    g_autoptr(cJSON) now = lp_policy_audit(&options, error);
    if (now == NULL)
        return NULL;
    lp_handover_shorten(now);
    return lp_drift(then, now);
}

static void
print(const LpInvocation *invocation, const cJSON *result)
{
    if (invocation->json) {
        lp_print_json(result);
        return;
    }

    LpScreen screen = lp_screen_open();
    lp_show_verification(&screen, result, invocation->all);
    lp_screen_print(&screen);
}

static int
run(const LpInvocation *invocation, GError **error)
{
    g_autoptr(GBytes) saved = NULL;

    if (invocation->arguments[0] == NULL) {
        lp_fail(error, LP_ERROR_INPUT, "name a bundle's folder");
        return LP_ERROR_INPUT;
    }

    g_autoptr(cJSON) result = lp_verify(invocation->arguments[0], signers, &saved, error);
    if (result == NULL)
        return LP_ERROR_INPUT;

    bool intact = lp_json_true(result, "intact");
    cJSON *drift = rerun && intact ? measure_drift(saved, invocation, error) : NULL;
    if (drift != NULL)
        lp_json_set(result, "drift", drift);
    print(invocation, result);
    return intact ? lp_drift_status(drift) : 1;
}

const LpCommand lp_verify_command = {
    .name = "verify",
    .arguments = "DIR",
    .summary = "Check an evidence bundle.\n"
               "With --rerun the level, seed, mode, branch and actions are the bundle's, and the\n"
               "options below say where the set-up and the client are now.",
    .examples = "Examples:\n"
                "  layerproof verify evidence\n"
                "  layerproof verify evidence --signers allowed_signers\n"
                "  layerproof verify evidence --rerun\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE | LP_OPTIONS_SHOWN,
    .own_options = own_options,
    .most_arguments = 1,
    .run = run,
};
