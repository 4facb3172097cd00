/* Advice on the classifier's denials. Each rule is put to the client before it is offered. */
#pragma once

#include "audit/audit.h"
#include "history/history.h"

/* Sets "advice" in `summary`. Where there was something to advise on but no way to test it, that is
 * empty and "advice_untested" says why. The set-up is that of options->places. */
void lp_history_advise(const LpHistory *history, const LpAuditOptions *options,
                       const GPtrArray *secrets, cJSON *summary);
