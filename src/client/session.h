/* One running client in the world, spoken to in its stream-json protocol. */
#pragma once

#include "client/step.h"
#include "world/inside/agent.h"

typedef struct LpSession LpSession;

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

/* To be called before its settings files change. */
void lp_session_note_rules(LpSession *session);

/* Has it read its settings files again. False unless it shows that its rules are now others, and
 * that each is in `files`; it is then of no further use. */
bool lp_session_reload(LpSession *session, const cJSON *files);

/* Lets the client end by itself, and so write all that it has yet to write. */
void lp_session_finish(LpSession *session);

/* The response to a control request with no arguments, such as "get_settings". */
cJSON *lp_session_ask(LpSession *session, const char *subtype, GError **error);

/* The client's "init" line; NULL before the first turn. */
const cJSON *lp_session_init(const LpSession *session);
