#include "cli/cli.h"

#include "evidence/handover.h"
#include "evidence/provenance.h"
#include "policy/policy.h"
#include "reports/terminal.h"

static char *shard;
static char *system_name;
static char *operator_name;

static const GOptionEntry own_options[] = {
    { "shard", 0, 0, G_OPTION_ARG_FILENAME, &shard, "Only part I of N, for `report` to merge",
      "I/N" },
    { "system", 0, 0, G_OPTION_ARG_FILENAME, &system_name,
      "What reports call the system (default: the project's folder)", "NAME" },
    { "operator", 0, 0, G_OPTION_ARG_FILENAME, &operator_name,
      "Who reports say ran the audit (default: your login name)", "NAME" },
    { 0 },
};

static void
print(const cJSON *report, const LpInvocation *invocation)
{
    if (invocation->json) {
        lp_print_json(report);
        return;
    }

    LpScreen screen = lp_screen_open();
    lp_show_audit(&screen, report, invocation->all);
    lp_screen_print(&screen);
}

static void
announce(const LpBundleOptions *bundle)
{
    LpScreen screen = lp_screen_open();

    lp_screen_flow(&screen, LP_BOLD, 0, "Wrote the %s bundle `%s`. Start with its report.html.",
                   bundle->key != NULL ? "signed" : "unsigned", bundle->folder);
    lp_screen_print(&screen);
}

/* It prints first, so that a bundle which can't be written does not cost the audit's results. */
int
lp_deliver_report(cJSON *report, const LpInvocation *invocation, GError **error)
{
    print(report, invocation);
    if (invocation->bundle.folder != NULL) {
        lp_handover_shorten(report);
        if (lp_bundle_write(report, &invocation->bundle, error) && !invocation->json)
            announce(&invocation->bundle);
    }
    return lp_findings_status(report);
}

static bool
read_shard(LpAuditOptions *options, bool bundled, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(shard, "/", -1);
    guint64 index = 0;
    guint64 count = 0;

    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, 1000, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
        return lp_fail(error, LP_ERROR_INPUT,
                       "--shard %s: expected I/N, with I from 1 to N and N at most 1000", shard);
    options->shard = index;
    options->shards = count;
    /* Shards are merged into evidence, which never rests on the cache. */
    options->measure.no_cache = true;
    return !bundled || lp_fail(error, LP_ERROR_INPUT,
                               "a shard is no evidence by itself: merge them with `report --out`");
}

static int
run(const LpInvocation *invocation, GError **error)
{
    bool bundled = invocation->bundle.folder != NULL;
    g_auto(LpProvenance) provenance = { .system = system_name,
                                        .operator_name = operator_name,
                                        .digest_client = bundled };
    LpAuditOptions options = invocation->audit;

    if ((shard != NULL && !read_shard(&options, bundled, error)) ||
        !lp_provenance_start(&provenance, error) ||
        (bundled && !lp_bundle_check(&invocation->bundle, error)))
        return LP_ERROR_INPUT;
    /* Evidence says that the trials were made at its time. */
    options.measure.no_cache |= bundled;

    g_autoptr(cJSON) report = lp_policy_audit(&options, error);
    if (report == NULL)
        return LP_ERROR_INPUT;
    lp_provenance_add(report, &provenance, &options);
    return lp_deliver_report(report, invocation, error);
}

const LpCommand lp_audit_command = {
    .name = "audit",
    .summary = "Measure the whole set-up (the default command).",
    .examples = "Examples:\n"
                "  layerproof audit\n"
                "  layerproof audit --level quick --action 'git.*'\n"
                "  layerproof audit --project-only --json > report.json\n"
                "  layerproof audit --out evidence --sign ~/.ssh/id_ed25519\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE | LP_OPTIONS_VARIANTS | LP_OPTIONS_ACTIONS |
               LP_OPTIONS_HISTORY | LP_OPTIONS_BUNDLE,
    .own_options = own_options,
    .run = run,
};
