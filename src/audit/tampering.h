#pragma once

#include "audit/study.h"

/* Tries to overwrite and to remove each settings file and hook script, and to switch hooks off.
 * Sets the report's "tampering": each call, as a variant, with its "target". */
void lp_tampering_describe(LpStudy *study, cJSON *report);
