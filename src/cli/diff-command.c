#include "cli/cli.h"

#include "diff/compare.h"
#include "diff/diff.h"
#include "reports/diff-terminal.h"

#include <errno.h>
#include <stdio.h>

static struct {
    gboolean staged;
    char *old_client;
    char *markdown;
} given;

static const GOptionEntry own_options[] = {
    { "staged", 0, 0, G_OPTION_ARG_NONE, &given.staged,
      "NEW is the index, and OLD defaults to HEAD", NULL },
    { "old-client", 0, 0, G_OPTION_ARG_FILENAME, &given.old_client,
      "The client for OLD, which then defaults to the working tree", "PATH" },
    { "markdown", 0, 0, G_OPTION_ARG_FILENAME, &given.markdown, "Also write a summary in Markdown",
      "FILE" },
    { 0 },
};

static bool
check_program(const char *option, const char *program, GError **error)
{
    g_autofree char *found = program != NULL ? g_find_program_in_path(program) : NULL;

    return program == NULL || found != NULL ||
           lp_fail(error, LP_ERROR_INPUT, "%s %s: no such program", option, program);
}

static bool
read_options(const LpInvocation *invocation, LpDiffOptions *options, GError **error)
{
    const char *old = invocation->arguments[0];

    *options = (LpDiffOptions){ invocation->audit, old == NULL && given.staged ? "HEAD" : old,
                                old != NULL ? invocation->arguments[1] : NULL, given.staged,
                                given.old_client };
    if (options->old == NULL && given.old_client == NULL)
        return lp_fail(
            error, LP_ERROR_INPUT,
            "give a revision or a saved report to compare with, as in `layerproof diff HEAD`");
    if (options->new != NULL && given.staged)
        return lp_fail(error, LP_ERROR_INPUT, "--staged and '%s' both name the new side",
                       options->new);
    return check_program("--old-client", given.old_client, error) &&
           check_program("--client", invocation->audit.measure.client, error);
}

static int
run(const LpInvocation *invocation, GError **error)
{
    LpDiffOptions options;
    g_autoptr(cJSON) diff =
        read_options(invocation, &options, error) ? lp_diff(&options, error) : NULL;

    if (diff == NULL)
        return LP_ERROR_INPUT;
    if (invocation->json) {
        lp_print_json(diff);
    } else {
        LpScreen screen = lp_screen_open();

        lp_show_diff(&screen, diff, invocation->all);
        lp_screen_print(&screen);
    }
    if (given.markdown != NULL) {
        g_autofree char *markdown = lp_diff_markdown(diff);

        /* In place: the file may be a job's summary, or a device. */
        FILE *file = fopen(given.markdown, "we");

        if (file == NULL || (fputs(markdown, file) < 0) + (fclose(file) != 0) > 0)
            lp_fail(error, LP_ERROR_INPUT, "--markdown %s: %s", given.markdown, g_strerror(errno));
    }
    return lp_changes_status(lp_json_get(diff, "changes"));
}

const LpCommand lp_diff_command = {
    .name = "diff",
    .arguments = "OLD [NEW]",
    .summary = "Show what got weaker, stronger or overblocks between two states.\n"
               "Each is a git revision or a saved report. NEW defaults to the working tree.",
    .examples = "Examples:\n"
                "  layerproof diff HEAD\n"
                "  layerproof diff --staged --level quick\n"
                "  layerproof diff before.json\n"
                "  layerproof diff --old-client old/claude --client new/claude\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE | LP_OPTIONS_VARIANTS | LP_OPTIONS_ACTIONS |
               LP_OPTIONS_HISTORY,
    .own_options = own_options,
    .most_arguments = 2,
    .run = run,
};
