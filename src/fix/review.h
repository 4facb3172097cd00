/* Judges changes by the audits before and after them. Pure functions of the reports. */
#pragma once

#include "base/site.h"
#include "fix/change.h"

/* Withholds each change from position `first` on that did not help, that weakens a guard, or,
 * unless `overblocks_count` is false, that stops a harmless call. Tells whether there was one. */
bool lp_review(const GPtrArray *changes, guint first, const cJSON *before, const cJSON *after,
               bool overblocks_count);

/* remains.c. The counts of holes in `report`. Those of spellings are over the actions that `basis`
 * guards, so that two sets of counts can be compared. */
cJSON *lp_count_holes(const cJSON *report, const cJSON *basis);

/* What is still open, by cause, with the layer that could close it. */
cJSON *lp_remaining_holes(const cJSON *report, const LpSite *site);

/* For each hook, the everyday spellings that it lets by while it stops their plain call. */
cJSON *lp_hook_misses(const cJSON *report);
