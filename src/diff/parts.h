/* What the files of this folder share. */
#pragma once

#include "diff/compare.h"
#include "findings/findings.h"

/* guards.c. Adds the changes to hooks and rules whose outcome no call shows. */
void lp_compare_guards(const cJSON *old, const cJSON *new, cJSON *changes);

/* The path of a file that both of these hook layers used, and that differs; or NULL. */
const char *lp_changed_hook_file(const cJSON *report, const cJSON *hook, const cJSON *other);

/* Whether `report` has this entry of another report's "rules", in the same list. */
bool lp_has_rule(const cJSON *report, const cJSON *rule);
