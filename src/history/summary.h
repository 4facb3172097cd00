/* A history as the JSON document that docs/history.md describes. All text in it is masked. */
#pragma once

#include "history/history.h"

/* With `list`, it has every denied call. `secrets` holds known values, and may be NULL. */
cJSON *lp_history_summary(const LpHistory *history, bool list, const GPtrArray *secrets);
