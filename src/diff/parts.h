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

/* The layer of `other` that a hook layer of `report` has become, or NULL. */
const cJSON *lp_hook_successor(const cJSON *report, const cJSON *hook, const cJSON *other);

/* faults.c. Adds the hooks that have begun, or ceased, to fail open. */
void lp_compare_faults(const cJSON *old, const cJSON *new, cJSON *changes);

/* sandbox.c. Adds the changes to the sandbox's entries whose outcome no call shows. */
void lp_compare_sandboxes(const cJSON *old, const cJSON *new, cJSON *changes);

/* A report's entries, or NULL if it has no sandbox; and whether it has one of another report's. */
const cJSON *lp_sandbox_entries(const cJSON *report);
bool lp_has_sandbox_entry(const cJSON *report, const cJSON *sought);
