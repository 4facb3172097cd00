#pragma once

#include "world/inside/agent.h"

/* Runs one hook, which the job gives as "argv", "variables" and "seconds", on each item: a list of
 * {"folder", "input"} that share one state of the world. A result has "answers", one for each, and
 * what the hook used: "paths", "programs", "network" and "called". */
bool lp_hooks_task(LpAgent *agent, GError **error);
