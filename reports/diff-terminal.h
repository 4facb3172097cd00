/* What `diff` shows. */
#pragma once

#include "reports/screen.h"

/* The answer, in a sentence of our own words only. */
const char *lp_diff_outcome(const cJSON *diff);

/* Without `all`, each cause has only its shortest examples. */
void lp_show_diff(LpScreen *screen, const cJSON *diff, bool all);

/* The same as Markdown, for a job summary. */
char *lp_diff_markdown(const cJSON *diff);
