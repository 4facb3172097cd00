/* Writes what was measured into the report. */
#pragma once

#include "audit/matrix.h"

/* Sets the call and all that was measured on `object`. */
void lp_describe_row(LpMeasure *measure, const LpRow *row, cJSON *object);

/* A new report with "format", "client", "mode", "scope", "sources", "layers" and "not_measured". */
cJSON *lp_describe_setup(LpMeasure *measure, const LpWorld *world);

/* Sets "source" and "line" on `object`. */
void lp_describe_place(cJSON *object, const LpSource *source, int line);

/* Adds an entry to the report's "not_measured", unless it has that one. */
void lp_describe_unmeasured(cJSON *report, const char *what, const char *reason);

/* Masks credentials in all of the report but the calls, which were made from masked rules. */
void lp_describe_mask(cJSON *report, const LpSetup *setup);

/* `path` as seen from the project and home of a report's "scope". */
char *lp_scope_label(const cJSON *scope, const char *path);

/* A number, or null for LP_NO_DEPTH. */
cJSON *lp_describe_depth(int depth);
