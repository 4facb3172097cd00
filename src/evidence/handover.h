/* Makes a report fit to leave the machine. Credentials never enter one: see lp_describe_mask. */
#pragma once

#include "base/json.h"

/* Writes home as ~, but for calls and rules: to a layer, `cat /home/me/x` and `cat ~/x` are two
 * spellings. Doing it again changes nothing. */
void lp_handover_shorten(cJSON *report);
