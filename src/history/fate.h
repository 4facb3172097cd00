/* What a result line says became of its call. */
#pragma once

#include "history/line.h"
#include "history/past-call.h"

/* Sets the call's fate, and what goes with that. */
void lp_fate_read(LpPastCall *call, const LpLine *line, const LpBlock *result);
