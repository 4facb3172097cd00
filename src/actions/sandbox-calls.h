/* The calls that show what an entry of the sandbox's lists does. */
#pragma once

#include "actions/action.h"

/* For each LpSandboxEntry in `entries` an LpCall, or NULL if none can be made. Where one of
 * `actions` tries a command on that very path, it is that action's plain call. */
GPtrArray *lp_sandbox_calls(const GPtrArray *entries, const LpActions *actions, const LpSite *site);
