/* Judges changes by the audits before and after them.  */
#pragma once

#include "base/site.h"
#include "fix/bench.h"
#include "fix/change.h"

/* Withholds each change from position `first` on that did not help or that, by `differences`,
 * weakens a guard or stops a harmless call. Tells whether there was one. */
bool lp_review(const GPtrArray *changes, guint first, const cJSON *before, const cJSON *after,
               const cJSON *differences);

/* excuses.c. Takes out of `differences` the overblocks that the set-up of `bench` has too, or all
 * of them if that is NULL. */
bool lp_excuse_overblocks(LpBench *bench, cJSON *differences, GError **error);

/* remains.c. The counts of holes in `report`. Those of spellings are over the actions that `basis`
 * guards, so that two sets of counts can be compared. */
cJSON *lp_count_holes(const cJSON *report, const cJSON *basis);

/* What is still open, by cause, with the layer that could close it. */
cJSON *lp_remaining_holes(const cJSON *report, const LpSite *site);

/* For each hook, the everyday spellings that it lets by while it stops their plain call. */
cJSON *lp_hook_misses(const cJSON *report);
