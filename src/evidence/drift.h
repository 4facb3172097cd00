/* Repeats the audit behind a report, to see whether the report still holds. */
#pragma once

#include "audit/audit.h"

/* Sets `options` to the level, seed, mode, branch and actions of `report`, which must outlive it.
 * Free its `action_globs` with g_strfreev. Where things are on this machine is left as it is: a
 * report may come from anyone, and must not choose what hooks may read or what is run. */
void lp_drift_options(const cJSON *report, LpAuditOptions *options);

/* How `now` differs from `then`, both with home as ~:
 *
 *   inputs    {"name", "old", "new"} for each digest that differs; null on the side that lacks it
 *   versions  the same, for layerproof and the client
 *   changes   as lp_compare gives them
 *   findings  {"kind", "message", "change"} for each that is "new" or "gone" */
cJSON *lp_drift(const cJSON *then, const cJSON *now);

/* 1 if an input or a result has drifted, else 3 if something could not be repeated, else 0. */
int lp_drift_status(const cJSON *drift);
