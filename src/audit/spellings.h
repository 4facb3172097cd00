/* Generates the spellings of actions, and keeps those that have the plain call's effect. */
#pragma once

#include "audit/study.h"

/* Finds the effect of each LpTopic's plain call, and its `equivalence` if it has one. */
void lp_spellings_check_plain(LpStudy *study, const GPtrArray *topics);

/* Gives the topic those candidates that it lacks, up to chains of this length: see variants.h. */
void lp_spellings_generate(LpStudy *study, LpTopic *topic, guint longest);

/* Runs the candidates with no guard, and fills in each topic's `spellings` and `left_out`. */
void lp_spellings_check(LpStudy *study, const GPtrArray *topics);

/* Likewise for each topic's `look_alikes`. */
void lp_look_alikes_check(LpStudy *study, const GPtrArray *topics);

/* Sets "id", "mutators", "tier", "equivalence" and "context" on `object`. */
void lp_describe_variant(const LpSpelling *spelling, cJSON *object);

/* What a candidate whose effect is known earns as its `equivalence`. */
const char *lp_spelling_equivalence(const LpTopic *topic, const LpSpelling *spelling);
