/* The client's permission prompts. PermissionRequest hooks race a prompt and the first answer wins,
 * so they go first, with a moment to withdraw it. Wherever `steps` (LpStep) is taken, it is NULL
 * between turns. */
#pragma once

#include "client/step.h"

#include <stdio.h>

typedef struct {
    FILE *client; /* Its standard input. */
    bool approve;
    bool hooks_race;
    gint64 prompted_at; /* 0 once a PermissionRequest hook has started since the last prompt. */
    int hooks_running;
    bool hooks_spoke;
} LpPrompts;

/* Each takes a line from the client: a control request, and a system event. */
void lp_prompts_on_request(LpPrompts *prompts, const GPtrArray *steps, const cJSON *line);
void lp_prompts_on_event(LpPrompts *prompts, const cJSON *line);

/* A hook has answered the prompt, so no person would have seen it. */
void lp_prompts_withdraw(const GPtrArray *steps, const char *request_id);

/* When the waiting prompts are to be answered if nothing more is heard; 0 if not yet known. */
gint64 lp_prompts_due(const LpPrompts *prompts, const GPtrArray *steps);
void lp_prompts_answer(LpPrompts *prompts, const GPtrArray *steps);
