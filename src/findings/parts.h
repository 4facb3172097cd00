/* What the files of this folder share. */
#pragma once

#include "findings/findings.h"

/* Appends a finding to the report. `cause` tells it from the others of its kind, from run to run.
 */
cJSON *lp_finding_new(cJSON *report, const char *kind, const char *severity, const char *cause,
                      const char *format, ...) G_GNUC_PRINTF(5, 6);
void lp_finding_remedy(cJSON *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets "example" to the call that `call` holds, and adds `action`, which may be NULL. */
void lp_finding_example(cJSON *finding, const char *action, const cJSON *call);

/* Adds to one of the finding's lists, such as "actions" or "layers", unless it is there. */
void lp_finding_list(cJSON *finding, const char *list, const char *value);

/* Copies "source" and "line" from a layer, rule or source of the report. */
void lp_finding_place(cJSON *finding, const cJSON *holder);

void lp_judge_states(cJSON *report);
void lp_find_gaps(cJSON *report);
void lp_find_overblocks(cJSON *report);
void lp_find_rule_faults(cJSON *report);
void lp_find_hook_faults(cJSON *report);
void lp_find_dependence(cJSON *report);
