/* One running client in the world, spoken to in its stream-json protocol. */
#pragma once

#include "client/outcome.h"
#include "world/inside/agent.h"

typedef struct LpSession LpSession;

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

/* The job gives "mode", "tools" and "flag_settings". With "live" set, calls really run and prompts
 * are approved; without it the shell does nothing. With "hooks_prompt" set, a prompt waits for the
 * PermissionRequest hooks. `slots` is the descriptor that lp_slots_open gave. */
LpSession *lp_session_start(const LpAgent *agent, int slots, GError **error);

/* Ends the client and all that it started. */
void lp_session_free(LpSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpSession, lp_session_free)

/* One turn, in which the model makes the calls of `steps`. Prompts are declined unless `approve`.
 */
bool lp_session_turn(LpSession *session, GPtrArray *steps, bool approve, GError **error);

/* Starts a new conversation: the shell is back in the project, and no file counts as read. */
bool lp_session_clear(LpSession *session, GError **error);

/* Lets the client end by itself, and so write all that it has yet to write. */
void lp_session_finish(LpSession *session);

/* The response to a control request with no arguments, such as "get_settings". */
cJSON *lp_session_ask(LpSession *session, const char *subtype, GError **error);

/* The client's "init" line; NULL before the first turn. */
const cJSON *lp_session_init(const LpSession *session);
