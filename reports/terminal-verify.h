/* What `verify` shows. */
#pragma once

#include "reports/screen.h"

/* `result` is lp_verify's, with lp_drift's as its "drift" if the trials were repeated. */
void lp_show_verification(LpScreen *screen, const cJSON *result, bool all);
