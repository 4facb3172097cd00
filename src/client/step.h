#pragma once

#include "client/outcome.h"

/* One call, and what is learnt of it. */
typedef struct {
    const cJSON *call; /* {"tool", "input"}, with "answers" for the slots: see slots.h. */
    char *id;
    cJSON *captures; /* See slots.h. */
    cJSON *prompt;
    cJSON *denial;
    cJSON *line;        /* The line that holds its result. */
    char *waiting;      /* The id of a prompt that we have yet to answer. */
    bool in_background; /* It started a task that has not ended. */
    char *task_output;
} LpStep;

LpStep *lp_step_new(const cJSON *call, int item, int position);
void lp_step_free(LpStep *step);
LpEvidence lp_step_evidence(const LpStep *step);

/* The one of `steps`, which may be NULL, that the "tool_use_id" of `object` names. */
LpStep *lp_step_named(const GPtrArray *steps, const cJSON *object);
