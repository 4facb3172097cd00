#pragma once

#include "audit/audit.h"

/* Tries the jail, the client and the client's sandbox on a set-up of its own. Gives {"checks"}:
 * each has "name", "ok", "detail" and, if it failed, "remedy". */
cJSON *lp_doctor(const LpMeasureOptions *options);
