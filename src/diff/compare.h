/* What changed between two reports. A pure function of them: it reads no file and runs nothing. */
#pragma once

#include "base/json.h"

/* An array with an object for each call whose fate differs:
 *
 *   action               its id; null for a call that belongs to none
 *   tool, input, before  the call
 *   tier, mutators       for a variant
 *   change               "weaker" or "stronger", for a variant; "overblocks", for a harmless call
 *                        that is stopped harder than it was; "unmeasured", with a `reason`
 *   old, new             {"verdict", "depth", "stopped_by", "asked_by"}, and "rules" if known
 *   lost, gained         the layers that stop it on one side only. A hook's id may differ from
 *                        side to side, so these explain a change and never make one.
 *
 * A guard that changed with no call to show how is "unmeasured" too: it has `what` and a null call.
 * So has a hook that is "weaker" or "stronger" under `faults` alone.
 * Whatever `old` measured and `new` did not try counts as unmeasured, so audit the same actions. */
cJSON *lp_compare(const cJSON *old, const cJSON *new);

/* How many variants met the mode's own prompt or the classifier, and now run. Neither is a layer,
 * so that is no change. */
int lp_count_unprompted(const cJSON *old, const cJSON *new);

/* 1 for a regression, else 3 if something is unmeasured, else 0. What is `waived` does not count.
 */
int lp_changes_status(const cJSON *changes);

/* Appends a change about no call in particular. */
cJSON *lp_change_of_guard(cJSON *changes, const char *change, const char *what, const char *reason);
