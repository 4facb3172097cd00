/* What `audit`, `explain` and `mutate` show in a terminal. */
#pragma once

#include "reports/screen.h"

/* Without `all`, it names only the causes that matter most. */
void lp_show_audit(LpScreen *screen, const cJSON *report, bool all);
void lp_show_explanation(LpScreen *screen, const cJSON *explanation);
void lp_show_variants(LpScreen *screen, const cJSON *listing);

/* The report's "not_measured", if it has any; at most `most` of them. */
void lp_show_unmeasured(LpScreen *screen, const cJSON *report, int most);

/* One hook's entry in a variant's "answers", to the end of the line. */
void lp_show_answer(LpScreen *screen, const cJSON *answer, int indent);
void lp_show_mutators(LpScreen *screen, const cJSON *listing);
