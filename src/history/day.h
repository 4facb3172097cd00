/* Days, counted from 1970 in the local time zone. */
#pragma once

#include "base/base.h"

#define LP_NO_DAY G_MININT

/* Reads "2027-01-31", or "7d" for seven days before today. */
bool lp_day_parse(const char *text, int *day);
char *lp_day_name(int day);
int lp_day_of(gint64 milliseconds);
