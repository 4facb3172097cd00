/* Gives the entries of the sandbox's lists their actions, as rules have theirs. */
#pragma once

#include "audit/study.h"

/* Adds an action for each entry that shuts something. One that opens something gets one only in a
 * comparison, and only if the other set-up lacks it. Returns the set-up's entries for the report.
 */
cJSON *lp_sandbox_entries_gather(const LpStudy *study, LpActions *actions);
