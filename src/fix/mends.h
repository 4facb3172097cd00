/* Repairs that follow from a report with no search. Each appends LpChanges. */
#pragma once

#include "fix/change.h"

/* `setup` is the one that `report` is of. */
void lp_mend_files(const LpSetup *setup, const cJSON *report, GPtrArray *changes);
void lp_mend_rules(const LpSetup *setup, const cJSON *report, GPtrArray *changes);
void lp_mend_hooks(const LpSetup *setup, const cJSON *report, GPtrArray *changes);

/* A change's `helped`, for one that has a "rule": whether the audit saw that stop something. */
bool lp_rule_lives(const LpChange *change, const cJSON *before, const cJSON *after);
