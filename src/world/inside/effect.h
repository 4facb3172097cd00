/* What a call did in the world, as lines such as "removed PATH" or "called PROGRAM ARGUMENTS". */
#pragma once

#include "world/inside/agent.h"

#define LP_MARKER_PREFIX "lpdecoy"
#define LP_MARKER_DIGITS 12

/* The effect since the last time, sorted, of a call that wrote `output` and, if `worked`, ended
 * well. The world is then as it was at the start. NULL if it can't be put back. */
GPtrArray *lp_effect_take(LpAgent *agent, const char *output, bool worked, GError **error);

/* What stand-ins have recorded since the last time. */
GPtrArray *lp_effect_records(const LpAgent *agent);

/* Items are {"command", "watch"}, each run in bash; results are {"effect", "opened", "message"}. */
bool lp_effects_task(LpAgent *agent, GError **error);
