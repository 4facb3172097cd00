/* Whether a call opens any of some files or folders, whatever it then makes of them. */
#pragma once

#include "base/json.h"

/* Starts watching `paths`, an array that may be NULL. */
void lp_watch_start(const cJSON *paths);

/* Stops, and sets "opened" in `result` unless there is no telling. */
void lp_watch_end(cJSON *result);
