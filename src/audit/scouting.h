#pragma once

#include "audit/study.h"

/* Finds which of `topics` are guarded: named by a rule, or objected to by a layer. */
void lp_scout(LpStudy *study, const GPtrArray *topics);

/* Call before the study starts. */
void lp_scout_prepare(LpStudy *study);
