#pragma once

#include "world/inside/agent.h"

/* Makes the files that the job describes, checks the stand-ins, and fills in the rest of `agent`.
 */
bool lp_furnish(LpAgent *agent, GError **error);

/* Writes the agent's `files` over those that it had, which must have had the same paths. */
bool lp_furnish_anew(LpAgent *agent, GError **error);
