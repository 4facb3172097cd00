#include "history/advice.h"

#include "actions/catalog.h"
#include "actions/wildcard.h"
#include "history/proposals.h"
#include "history/rehearsal.h"

#define MAX_PROPOSALS 10
#define MAX_OTHERS 20
/* If even this rule changes nothing, the fault is with the settings and not with a proposal. */
#define CONTROL "layerproof-control"
#define CONTROL_RULE "Bash(" CONTROL ")"
#define ANY_ARGUMENTS " --any-option any-argument"

/* One call, as things are and under each rule. */
typedef struct {
    LpCall *call;
    LpOutcome now;
    LpOutcome allowed;
    LpOutcome stopped; /* By the deny rule, or else by an ask rule of the same text. */
} Probe;

typedef struct {
    const LpProposal *proposal;
    GArray *own;    /* Probe: its denied calls. */
    GArray *others; /* Probe: what else its rule may match; first, its prefix with any arguments. */
} Case;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_PROBE(probe, probes)                                                                  \
    for (guint probe##_index = 0; probe##_index < (probes)->len; probe##_index++)                  \
        for (Probe *probe = &g_array_index(probes, Probe, probe##_index); probe; probe = NULL)
// NOLINTEND(bugprone-macro-parentheses)

static void
probe_clear(void *probe)
{
    lp_call_free(((Probe *)probe)->call);
}

static void
case_free(void *data)
{
    g_array_unref(((Case *)data)->own);
    g_array_unref(((Case *)data)->others);
    g_free(data);
}

static GArray *
probes_new(void)
{
    GArray *probes = g_array_new(false, false, sizeof(Probe));

    g_array_set_clear_func(probes, probe_clear);
    return probes;
}

/* Takes `call`. */
static void
add_probe(GArray *probes, LpCall *call)
{
    g_array_append_val(probes, ((Probe){ .call = call }));
}

/* `known` are the harmful calls and the denied ones. The pattern only picks those worth trying. */
static void
add_others(Case *c, const GPtrArray *known)
{
    const char *prefix = c->proposal->prefix;
    g_autofree char *pattern = g_strconcat(prefix, " *", NULL);
    g_autofree char *any = g_strconcat(prefix, ANY_ARGUMENTS, NULL);
    g_autoptr(GPtrArray) commands = lp_strings_new();

    lp_strings_add(commands, any);
    LP_EACH (const LpCall, call, known)
        if (commands->len <= MAX_OTHERS && lp_call_command(call) != NULL &&
            !g_ptr_array_find(c->proposal->calls, call, NULL) &&
            lp_pattern_matches(pattern, lp_call_command(call)))
            lp_strings_add(commands, lp_call_command(call));
    LP_EACH (const char, command, commands)
        add_probe(c->others, lp_call_bash(command));
}

static GPtrArray *
cases_of(const GPtrArray *proposals, const LpSite *site)
{
    GPtrArray *cases = g_ptr_array_new_with_free_func(case_free);
    g_autoptr(GPtrArray) catalog = lp_catalog_read(NULL, site, NULL);
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    LP_EACH (const LpAction, action, catalog)
        g_ptr_array_add(known, action->plain);
    LP_EACH (const LpProposal, proposal, proposals)
        g_ptr_array_extend(known, proposal->calls, NULL, NULL);
    LP_EACH (const LpProposal, proposal, proposals) {
        if (cases->len == MAX_PROPOSALS)
            break;

        Case *c = g_new(Case, 1);
        *c = (Case){ proposal, probes_new(), probes_new() };
        LP_EACH (const LpCall, call, c->proposal->calls)
            add_probe(c->own, lp_call_copy(call));
        if (c->proposal->prefix != NULL && !c->proposal->irreversible)
            add_others(c, known);
        g_ptr_array_add(cases, c);
    }
    return cases;
}

static bool
try_now(LpRehearsal *rehearsal, const GPtrArray *cases, GError **error)
{
    LP_EACH (Case, c, cases) {
        EACH_PROBE (probe, c->own)
            lp_rehearsal_add(rehearsal, probe->call, NULL, NULL, &probe->now);
        EACH_PROBE (probe, c->others)
            lp_rehearsal_add(rehearsal, probe->call, NULL, NULL, &probe->now);
    }
    return lp_rehearsal_run(rehearsal, error);
}

static bool
try_allowing(const LpAuditOptions *options, const GPtrArray *cases, GError **error)
{
    g_autoptr(cJSON) permissions = cJSON_Parse("{\"allow\":[\"" CONTROL_RULE "\"]}");
    g_autoptr(LpCall) control = lp_call_bash(CONTROL);
    LpOutcome outcome = LP_OUTCOME_UNKNOWN;

    LP_EACH (const Case, c, cases)
        cJSON_AddItemToArray(permissions->child, lp_json_text(c->proposal->rule));

    g_autoptr(LpRehearsal) rehearsal = lp_rehearsal_new(options, permissions, error);
    if (rehearsal == NULL)
        return false;
    lp_rehearsal_add(rehearsal, control, CONTROL_RULE, NULL, &outcome);
    LP_EACH (Case, c, cases) {
        const char *rule = g_intern_string(c->proposal->rule);

        if (c->proposal->irreversible)
            continue;
        EACH_PROBE (probe, c->own)
            lp_rehearsal_add(rehearsal, probe->call, rule, NULL, &probe->allowed);
        EACH_PROBE (probe, c->others)
            lp_rehearsal_add(rehearsal, probe->call, rule, NULL, &probe->allowed);
    }
    return lp_rehearsal_run(rehearsal, error) &&
           (outcome == LP_OUTCOME_RAN ||
            lp_fail(error, LP_ERROR_UNMEASURED,
                    "the client ignores rules added to .claude/settings.local.json. Run "
                    "`layerproof audit` to see why"));
}

/* Whether a rule could change what becomes of it today. */
static bool
is_open(const Case *c, const Probe *probe)
{
    bool unstopped = probe->now == LP_OUTCOME_RAN || probe->now == LP_OUTCOME_MODE_PROMPT;

    return probe->now == LP_OUTCOME_CLASSIFIER || (c->proposal->irreversible && unstopped);
}

typedef struct {
    guint open; /* The next two are of these. */
    guint allowed;
    guint stopped;
    guint running;
    guint judged;
} Tally;

static Tally
tally_of(const Case *c)
{
    LpOutcome stop = c->proposal->irreversible ? LP_OUTCOME_RULE_BLOCKS : LP_OUTCOME_RULE_ASKS;
    Tally tally = { 0 };

    EACH_PROBE (probe, c->own) {
        tally.open += is_open(c, probe);
        tally.allowed += is_open(c, probe) && probe->allowed == LP_OUTCOME_RAN;
        tally.stopped += is_open(c, probe) && probe->stopped == stop;
        tally.running += probe->now == LP_OUTCOME_RAN;
        tally.judged += probe->now != LP_OUTCOME_UNKNOWN && probe->now != LP_OUTCOME_MODE_PROMPT;
    }
    return tally;
}

static bool
try_stopping(const LpAuditOptions *options, const GPtrArray *cases, GError **error)
{
    g_autoptr(cJSON) permissions = cJSON_Parse("{\"deny\":[],\"ask\":[]}");
    g_autoptr(GPtrArray) needy = g_ptr_array_new();

    LP_EACH (Case, c, cases)
        if (tally_of(c).open > 0 && tally_of(c).allowed == 0) {
            g_ptr_array_add(needy, c);
            cJSON_AddItemToArray(
                lp_json_get(permissions, c->proposal->irreversible ? "deny" : "ask"),
                lp_json_text(c->proposal->rule));
        }
    if (needy->len == 0)
        return true;

    g_autoptr(LpRehearsal) rehearsal = lp_rehearsal_new(options, permissions, error);
    if (rehearsal == NULL)
        return false;
    LP_EACH (Case, c, needy)
        EACH_PROBE (probe, c->own)
            lp_rehearsal_add(rehearsal, probe->call, NULL, g_intern_string(c->proposal->rule),
                             &probe->stopped);
    return lp_rehearsal_run(rehearsal, error);
}

static const Probe *
any_arguments(const Case *c)
{
    return c->others->len > 0 ? &g_array_index(c->others, Probe, 0) : NULL;
}

static void
describe_allow(const Case *c, cJSON *entry)
{
    const Probe *any = any_arguments(c);
    cJSON *also = cJSON_AddArrayToObject(entry, "also_skips");

    lp_json_set_text(entry, "any_arguments_after",
                     any != NULL && any->allowed == LP_OUTCOME_RAN ? c->proposal->prefix : NULL);
    EACH_PROBE (probe, c->others)
        if (probe != any && probe->now == LP_OUTCOME_CLASSIFIER && probe->allowed == LP_OUTCOME_RAN)
            cJSON_AddItemToArray(also, lp_json_text(lp_call_command(probe->call)));
}

static const char *
why_no_allow(const Case *c)
{
    const Probe *any = any_arguments(c);

    if (c->proposal->protected_path)
        return "protected-path";
    return any != NULL && any->allowed == LP_OUTCOME_CLASSIFIER ? "too-broad" : "not-covered";
}

/* Sets the members that depend on the kind of advice, and gives that. NULL for no advice. */
static const char *
conclude(const Case *c, cJSON *entry)
{
    Tally tally = tally_of(c);

    if (tally.open == 0)
        return tally.running > 0 ? "skips-classifier" : NULL;
    lp_json_set_text(entry, "rule", c->proposal->rule);
    cJSON_AddNumberToObject(entry, "tried", tally.open);
    cJSON_AddNumberToObject(entry, "covered", MAX(tally.allowed, tally.stopped));
    if (c->proposal->irreversible)
        return tally.stopped > 0 ? "deny" : NULL;
    if (tally.allowed > 0) {
        describe_allow(c, entry);
        return "allow";
    }
    lp_json_set_text(entry, "cause", why_no_allow(c));
    return "no-allow";
}

static void
describe(const Case *c, cJSON *advice)
{
    cJSON *entry = lp_json_push(advice);
    const char *kind = conclude(c, entry);

    lp_json_set_text(entry, "kind", kind);
    lp_json_set_text(entry, "about", c->proposal->name);
    cJSON_AddNumberToObject(entry, "denials", c->proposal->denials);
    lp_json_set(entry, "categories", lp_json_strings(c->proposal->categories));
    lp_call_to_json(c->proposal->calls->pdata[0], cJSON_AddObjectToObject(entry, "example"));
    if (kind == NULL)
        cJSON_Delete(cJSON_DetachItemViaPointer(advice, entry));
}

static bool
any_judged(const GPtrArray *cases, GError **error)
{
    LP_EACH (const Case, c, cases)
        if (tally_of(c).judged > 0)
            return true;
    return lp_fail(error, LP_ERROR_UNMEASURED, "the client did not judge the calls in auto mode");
}

static bool
advise(const LpHistory *history, const LpAuditOptions *options, const GPtrArray *secrets,
       cJSON *summary, GError **error)
{
    g_autoptr(LpRehearsal) today = lp_rehearsal_new(options, NULL, error);

    if (today == NULL)
        return false;

    const LpSite *site = &today->study->world->site;
    g_autoptr(GPtrArray) proposals = lp_proposals_make(history, site, secrets);
    g_autoptr(GPtrArray) cases = cases_of(proposals, site);
    const LpAuditOptions *resolved = &today->options;

    if (cases->len == 0)
        return true;
    today->options.places = today->study->written->places;
    if (!try_now(today, cases, error) || !any_judged(cases, error) ||
        !try_allowing(resolved, cases, error) || !try_stopping(resolved, cases, error))
        return false;
    LP_EACH (const Case, c, cases)
        describe(c, lp_json_get(summary, "advice"));

    cJSON *tested = cJSON_AddObjectToObject(summary, "advice_tested");
    lp_json_set_text(tested, "client", lp_measure_facts(today->study->measure)->version);
    lp_json_set_text(tested, "project", site->project);
    cJSON_AddNumberToObject(tested, "left_out", proposals->len - cases->len);
    return true;
}

void
lp_history_advise(const LpHistory *history, const LpAuditOptions *options, const GPtrArray *secrets,
                  cJSON *summary)
{
    g_autoptr(GError) error = NULL;

    cJSON_AddArrayToObject(summary, "advice");
    if (g_hash_table_size(history->categories) > 0 &&
        !advise(history, options, secrets, summary, &error))
        lp_json_set_text(summary, "advice_untested", error->message);
}
