/* What `fix` shows in a terminal. */
#pragma once

#include "reports/screen.h"

void lp_show_patch(LpScreen *screen, const char *patch);

/* All but the patch. Without `all`, long lists are cut short. */
void lp_show_fix(LpScreen *screen, const cJSON *result, bool all);
