/* Each rule by itself. A refusal never names its rule, so only taking the others away tells. */
#pragma once

#include "audit/study.h"

/* Sets the `rules` of each of `rows` (LpRow) that the rules stop. */
void lp_rules_attribute(LpStudy *study, const GPtrArray *rows);

/* Sets the report's "rules": for each that is in force, whether it was "tried" on all that it
 * names, and a tested "correction" if it stops no plain call. The findings settle its "state". */
void lp_rules_describe(LpStudy *study, cJSON *report);

/* Whether all the literal words of the rule's pattern are in the call. It only spares trials. */
bool lp_rule_could_name(const LpRule *rule, const LpCall *call);
