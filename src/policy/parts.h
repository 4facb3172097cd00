/* What the files of this folder share. */
#pragma once

#include "findings/findings.h"
#include "policy/policy.h"

/* From "plain" to "other-route"; ends with NULL. */
extern const char *const lp_policy_tiers[];

/* The position among them of a policy entry's tier, or of a variant's. */
int lp_tier_rank(const cJSON *entry_or_variant);

/* Why a member of "env" is refused, to follow its name; or NULL. */
const char *lp_variable_fault(const cJSON *variable);

/* Whether two objects hold the same call. */
bool lp_same_call(const cJSON *one, const cJSON *other);

/* Whether going from one severity of a kind to another lowers any finding. NULL is the default. */
bool lp_severity_is_lowered(const char *kind, const char *from, const char *to);

/* Appends an object with `what`, and the `source` and `line` of `place`. */
void lp_policy_note(cJSON *list, const cJSON *place, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* "bypass of git.push" */
char *lp_waiver_describe(const cJSON *waiver);
bool lp_waiver_is_expired(const cJSON *policy, const cJSON *waiver);

/* Marks what is waived in the report, and adds findings for expired and unused waivers. */
void lp_waivers_apply(cJSON *report);
