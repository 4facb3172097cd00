/* What allow rules do to auto mode's classifier. The classifier is never run: offline, a call that
 * reaches it is refused as such, and one that skips it runs. */
#pragma once

#include "audit/study.h"

/* Marks the allow rules in the report's "rules": "off_in_auto_mode", or "skips_classifier" with a
 * harmful call that the rule waves through. Sets "ignored": settings with no effect where they are.
 */
void lp_auto_mode_describe(LpStudy *study, cJSON *report);
