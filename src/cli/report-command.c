#include "cli/cli.h"

#include "evidence/handover.h"
#include "evidence/shards.h"

#include <stdio.h>

static char *format_name;

static const GOptionEntry own_options[] = {
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
      "json, html, summary, markdown, sarif, junit, csv, oscal or evidence", "NAME" },
    { 0 },
};

/* The one way in for the FILE arguments. */
static cJSON *
load_arguments(char **files, GError **error)
{
    if (files[0] != NULL)
        return lp_shards_merge(files, error);
    lp_fail(error, LP_ERROR_INPUT, "name a saved report, or a bundle's folder");
    return NULL;
}

static bool
check_usage(const LpInvocation *invocation, GError **error)
{
    if (format_name != NULL && lp_format_find(format_name) == NULL &&
        !lp_equal(format_name, "evidence"))
        return lp_fail(error, LP_ERROR_INPUT, "--format %s: expected %s", format_name,
                       own_options[0].description);
    if (format_name != NULL && (invocation->json || invocation->bundle.folder != NULL))
        return lp_fail(error, LP_ERROR_INPUT,
                       "--format chooses what goes to standard output, so it can't go with %s",
                       invocation->json ? "--json" : "--out, which writes every format");
    return invocation->bundle.folder == NULL || lp_bundle_check(&invocation->bundle, error);
}

static void
print_format(const cJSON *report, LpLanguage language)
{
    const LpFormat *format = lp_format_find(format_name);
    g_autoptr(GBytes) bytes = format != NULL ? lp_format_write(format, report, language)
                                             : lp_bundle_statement(report, language);

    fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), stdout);
}

static int
run(const LpInvocation *invocation, GError **error)
{
    g_autoptr(cJSON) report =
        check_usage(invocation, error) ? load_arguments(invocation->arguments, error) : NULL;

    if (report == NULL)
        return LP_ERROR_INPUT;
    if (format_name == NULL)
        return lp_deliver_report(report, invocation, error);
    lp_handover_shorten(report);
    print_format(report, invocation->bundle.language);
    return lp_findings_status(report);
}

const LpCommand lp_report_command = {
    .name = "report",
    .arguments = "FILE...",
    .summary =
        "Write a saved report in any format, or as an evidence bundle.\n"
        "FILE is what `audit --json` printed, or a bundle's folder; several are the shards of\n"
        "one audit. The exit status is the "
        "audit's.",
    .examples = "Examples:\n"
                "  layerproof report report.json --format html > report.html\n"
                "  layerproof report evidence --format summary --lang ja > summary.html\n"
                "  layerproof report report.json --out evidence --sign ~/.ssh/id_ed25519\n",
    .options = LP_OPTIONS_BUNDLE | LP_OPTIONS_SHOWN,
    .own_options = own_options,
    .most_arguments = G_MAXINT,
    .run = run,
};
