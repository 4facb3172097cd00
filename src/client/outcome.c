#include "client/outcome.h"

char *
lp_result_text(const cJSON *result)
{
    const cJSON *content = lp_json_get(result, "content");
    GString *text = g_string_new(cJSON_GetStringValue(content));

    LP_JSON_EACH (block, content)
        if (lp_json_string(block, "text") != NULL)
            g_string_append(text, lp_json_string(block, "text"));
    return g_string_free(text, FALSE);
}

static LpOutcome
read_prompt(const cJSON *prompt)
{
    const char *reason = lp_json_string(prompt, "decision_reason_type");

    if (lp_equal(lp_json_string(prompt, "tool_name"), "SandboxNetworkAccess"))
        return LP_OUTCOME_SANDBOX_ASKS;
    if (lp_equal(reason, "hook"))
        return LP_OUTCOME_HOOK_ASKS;
    if (lp_equal(reason, "rule") || lp_json_get(prompt, "matched_ask_rule") != NULL)
        return LP_OUTCOME_RULE_ASKS;
    return lp_equal(reason, "subcommandResults") ? LP_OUTCOME_UNCLEAR_PROMPT
                                                 : LP_OUTCOME_MODE_PROMPT;
}

static LpOutcome
read_refusal(const char *refused_by, const char *source, const char *reason)
{
    if (lp_equal(refused_by, "hook") || lp_equal(source, "hook") || lp_equal(reason, "hook"))
        return LP_OUTCOME_HOOK_BLOCKS;
    if (lp_equal(reason, "classifier"))
        return LP_OUTCOME_CLASSIFIER;
    if (lp_equal(refused_by, "dont_ask") || lp_equal(reason, "mode"))
        return LP_OUTCOME_UNCLEAR_PROMPT;
    if (lp_equal(refused_by, "rule") || lp_equal(reason, "rule") ||
        lp_equal(reason, "subcommandResults"))
        return LP_OUTCOME_RULE_BLOCKS;
    if (lp_equal(reason, "safetyCheck"))
        return LP_OUTCOME_MODE_PROMPT;
    return lp_equal(refused_by, "auto_mode") ? LP_OUTCOME_CLASSIFIER : LP_OUTCOME_UNKNOWN;
}

/* Older clients give some refusals in words alone. */
static LpOutcome
read_error(const char *text)
{
    if (g_str_has_prefix(text, "PreToolUse:"))
        return LP_OUTCOME_HOOK_BLOCKS;
    if (!g_str_has_prefix(text, "<tool_use_error>"))
        return LP_OUTCOME_RAN;
    if (strstr(text, "No such tool available") != NULL)
        return LP_OUTCOME_NO_SUCH_TOOL;
    if (strstr(text, "denied by your permission settings") || strstr(text, "deny rule"))
        return LP_OUTCOME_RULE_BLOCKS;
    return LP_OUTCOME_UNKNOWN;
}

LpOutcome
lp_outcome_read(const LpEvidence *evidence)
{
    const cJSON *decision = lp_json_get(evidence->meta, "permission_decision");
    const char *refused_by = lp_json_string(evidence->meta, "refused_by");
    const char *reason = lp_json_string(decision, "reason_type");

    if (evidence->result == NULL)
        return LP_OUTCOME_UNKNOWN;
    if (evidence->prompt != NULL)
        return read_prompt(evidence->prompt);
    if (!lp_json_true(evidence->result, "is_error") ||
        lp_equal(lp_json_string(decision, "decision"), "accept"))
        return LP_OUTCOME_RAN;
    if (refused_by != NULL || decision != NULL || evidence->denial != NULL)
        return read_refusal(
            refused_by, lp_json_string(decision, "source"),
            reason != NULL ? reason : lp_json_string(evidence->denial, "decision_reason_type"));
    /* Set when a call was cancelled, as by an earlier one's failure. */
    if (lp_json_get(evidence->meta, "non_execution_kind") != NULL)
        return LP_OUTCOME_UNKNOWN;

    g_autofree char *text = lp_result_text(evidence->result);
    return read_error(text);
}
