/* The agent's tasks that need the client. */
#pragma once

#include "world/inside/agent.h"

/* Each item is a list of calls, made in order. A result has "steps", with each call's "outcome",
 * "message" and "captures"; in a live job, the "effect" of them all; or else a "failure".
 *
 * With "batch" set, where each item is one call, they are all made in one turn and no prompt is
 * approved. If any of them changed a file even so, they are made again one at a time. */
bool lp_calls_task(LpAgent *agent, GError **error);

/* One result: "init", "settings", "listing" and "rules", as the client gives them. */
bool lp_settings_task(LpAgent *agent, GError **error);

/* One conversation, of which the client keeps a transcript. The one item is a list of calls, and
 * only the prompts of those with "approve" set are approved. The result has each file's text, by
 * its path below home. This is how the tests get real transcripts. */
bool lp_transcript_task(LpAgent *agent, GError **error);
