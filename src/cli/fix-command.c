#include "cli/cli.h"

#include "fix/fix.h"
#include "reports/fix-terminal.h"

#include <unistd.h>

static gboolean write_files;

static int
run(const LpInvocation *invocation, GError **error)
{
    g_autoptr(cJSON) result = lp_fix(&invocation->audit, write_files, error);

    if (result == NULL)
        return LP_ERROR_INPUT;
    if (invocation->json) {
        lp_print_json(result);
    } else {
        LpScreen screen = lp_screen_open();

        /* Only a terminal acts on escapes, and `git apply` needs every byte. */
        if (isatty(STDOUT_FILENO))
            lp_show_patch(&screen, lp_json_string(result, "patch"));
        else
            g_string_append(screen.text, lp_json_string(result, "patch"));
        lp_show_fix(&screen, result, invocation->all);
        lp_screen_print(&screen);
    }
    return lp_json_int(result, "status", 0);
}

const LpCommand lp_fix_command = {
    .name = "fix",
    .summary = "Print a patch in which every change has been tested; --write applies it.",
    .examples = "Examples:\n"
                "  layerproof fix --level quick\n"
                "  layerproof fix --action 'git.*' --write\n"
                "  layerproof fix > guards.patch; git apply guards.patch\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE | LP_OPTIONS_VARIANTS | LP_OPTIONS_ACTIONS,
    .own_options =
        (const GOptionEntry[]){
            { "write", 0, 0, G_OPTION_ARG_NONE, &write_files, "Apply the patch", NULL }, { 0 } },
    .run = run,
};
