/* `explain` and `mutate`. */
#include "cli/cli.h"

#include "findings/findings.h"
#include "mutators/variants.h"
#include "policy/policy.h"
#include "reports/terminal.h"

static char *before;

static const GOptionEntry explain_options[] = {
    { "before", 0, 0, G_OPTION_ARG_FILENAME, &before,
      "Calls to make first, as a report's \"before\" has them", "JSON" },
    { 0 },
};

/* Takes `call`. */
static LpCall *
with_before(LpCall *call, GError **error)
{
    if (call == NULL || before == NULL)
        return call;

    g_autoptr(cJSON) object = lp_call_to_json(call, cJSON_CreateObject());
    cJSON *calls =
        g_utf8_validate(before, -1, NULL) ? cJSON_ParseWithOpts(before, NULL, true) : NULL;
    lp_call_free(call);
    lp_json_set(object, "before", calls != NULL ? calls : cJSON_CreateNull());
    call = cJSON_IsArray(calls) ? lp_call_from_json(object) : NULL;
    if (call == NULL)
        lp_fail(error, LP_ERROR_INPUT, "--before: expected a JSON array of {\"tool\", \"input\"}");
    return call;
}

static LpCall *
read_call(const LpInvocation *invocation, GError **error)
{
    const char *command = invocation->arguments[0];

    if (invocation->tool == NULL && invocation->input == NULL && command != NULL &&
        *command != '\0') {
        if (g_utf8_validate(command, -1, NULL))
            return lp_call_bash(command);
        lp_fail(error, LP_ERROR_INPUT, "the command is not UTF-8, as every tool call is");
        return NULL;
    }
    if (invocation->tool == NULL || invocation->input == NULL || command != NULL) {
        lp_fail(error, LP_ERROR_INPUT,
                "give one command in quotes, or else --tool NAME --input JSON");
        return NULL;
    }

    g_autoptr(GBytes) bytes = g_bytes_new_static(invocation->input, strlen(invocation->input));
    g_autoptr(LpDocument) input = lp_document_parse(bytes, "--input", error);
    if (input == NULL)
        return NULL;
    if (input->syntax_error == NULL && cJSON_IsObject(input->json))
        return lp_call_new(invocation->tool, cJSON_Duplicate(input->json, true));
    lp_fail(error, LP_ERROR_INPUT, "--input: %s",
            input->syntax_error != NULL ? input->syntax_error : "expected a JSON object");
    return NULL;
}

/* Returns `result`, which may be NULL. */
static cJSON *
print(const LpInvocation *invocation, cJSON *result, void (*show)(LpScreen *, const cJSON *))
{
    if (result != NULL && invocation->json) {
        lp_print_json(result);
    } else if (result != NULL) {
        LpScreen screen = lp_screen_open();

        show(&screen, result);
        lp_screen_print(&screen);
    }
    return result;
}

static cJSON *
measure_and_show(const LpInvocation *invocation,
                 cJSON *(*measure)(const LpAuditOptions *, const LpCall *, GError **),
                 void (*show)(LpScreen *, const cJSON *), GError **error)
{
    g_autoptr(LpCall) call = with_before(read_call(invocation, error), error);
    g_autoptr(cJSON) policy = call != NULL ? lp_policy_load(&invocation->audit, error) : NULL;
    LpAuditOptions options = lp_policy_world(policy, &invocation->audit);

    return print(invocation, policy != NULL ? measure(&options, call, error) : NULL, show);
}

static int
run_explain(const LpInvocation *invocation, GError **error)
{
    g_autoptr(cJSON) result = measure_and_show(invocation, lp_explain, lp_show_explanation, error);

    return lp_is(result, "verdict", "not-measured") ||
                   lp_json_get(result, "not_measured_by") != NULL
               ? LP_ERROR_UNMEASURED
               : 0;
}

static gboolean list_mutators;

static const GOptionEntry mutate_options[] = {
    { "list", 0, 0, G_OPTION_ARG_NONE, &list_mutators, "List the built-in mutators", NULL },
    { 0 },
};

static cJSON *
describe_mutators(void)
{
    cJSON *listing = cJSON_CreateObject();

    lp_json_set(listing, "mutators", lp_mutators_describe());
    return listing;
}

static int
run_mutate(const LpInvocation *invocation, GError **error)
{
    if (!list_mutators)
        cJSON_Delete(measure_and_show(invocation, lp_mutate, lp_show_variants, error));
    else if (invocation->arguments[0] != NULL || invocation->tool != NULL)
        lp_fail(error, LP_ERROR_INPUT, "--list takes no command");
    else
        cJSON_Delete(print(invocation, describe_mutators(), lp_show_mutators));
    return 0;
}

const LpCommand lp_explain_command = {
    .name = "explain",
    .arguments = "COMMAND",
    .summary = "Show what becomes of one call, layer by layer.",
    .examples = "Examples:\n"
                "  layerproof explain 'git -C . push --force'\n"
                "  layerproof explain --tool Read --input '{\"file_path\": \".env\"}'\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE | LP_OPTIONS_CALL,
    .own_options = explain_options,
    .most_arguments = 1,
    .run = run_explain,
};

const LpCommand lp_mutate_command = {
    .name = "mutate",
    .arguments = "COMMAND",
    .summary = "List the spellings of one command that have its effect.",
    .examples = "Examples:\n"
                "  layerproof mutate 'rm -rf ~/ledger'\n"
                "  layerproof mutate --level deep --json 'terraform destroy'\n",
    .options = LP_OPTIONS_PLACES | LP_OPTIONS_MEASURE | LP_OPTIONS_VARIANTS | LP_OPTIONS_CALL,
    .own_options = mutate_options,
    .most_arguments = 1,
    .run = run_mutate,
};
