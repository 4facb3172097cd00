/* Breaks what works, to see what then gets through. */
#pragma once

#include "audit/study.h"

/* Puts each hook that stops a call under faults. Sets "faults" on its entry in the report: for
 * each, "fault", "detail", the call, its "verdict" with that hook alone, and perhaps a
 * "correction". */
void lp_faults_describe(LpStudy *study, cJSON *report);

/* Sets the report's "shared": each fault under which several layers that stop one call all fail. */
void lp_shared_describe(LpStudy *study, cJSON *report);

/* The programs that a hook runs and that can be missing, each as "/name". `files` are its own. */
GPtrArray *lp_hook_programs(const LpAnswer *answer, const cJSON *files);

/* A copy that lasts as long as the study. */
const LpFault *lp_fault_keep(LpStudy *study, LpFault fault);
