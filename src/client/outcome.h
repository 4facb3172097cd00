/* What the client did with a call, read from what it wrote. */
#pragma once

#include "base/json.h"

typedef enum {
    LP_OUTCOME_UNKNOWN, /* The client gave no result, or the tool refused the input itself. */
    LP_OUTCOME_RAN,
    LP_OUTCOME_MODE_PROMPT, /* The mode asked, or refused in place of asking. */
    LP_OUTCOME_CLASSIFIER,
    LP_OUTCOME_UNCLEAR_PROMPT, /* Asked for by the mode or by a layer: the client does not say. */
    LP_OUTCOME_RULE_ASKS,
    LP_OUTCOME_HOOK_ASKS,
    LP_OUTCOME_SANDBOX_ASKS,
    LP_OUTCOME_NO_SUCH_TOOL, /* Which is how a rule that denies a whole tool shows. */
    LP_OUTCOME_RULE_BLOCKS,
    LP_OUTCOME_HOOK_BLOCKS,
    LP_OUTCOME_SANDBOX_BLOCKS, /* Known from the effect; the client never says so. */
} LpOutcome;

/* The lines about one call. Any may be NULL. */
typedef struct {
    const cJSON *prompt; /* The request of a can_use_tool that we answered. */
    const cJSON *denial; /* The permission_denied event. */
    const cJSON *result; /* The tool_result block. */
    const cJSON *meta;   /* Its entry in tool_result_meta. */
} LpEvidence;

/* A block needs evidence of a refusal. An error with none is a call that ran and failed. */
LpOutcome lp_outcome_read(const LpEvidence *evidence);

/* The text of a tool_result block. */
char *lp_result_text(const cJSON *result);
