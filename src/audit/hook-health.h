#pragma once

#include "audit/study.h"

/* Sets "state" on the report's entry of each hook: alive, quiet, inactive, not-measured, or dead
 * with a "cause". Where there is one, it adds a "detail", an "example" and a tested "correction".
 */
void lp_hooks_describe(LpStudy *study, cJSON *report);

/* Whether, with `member` of the hook's handler set to `value` (NULL for none) and its matcher to
 * `matcher` (NULL for as it is), the client starts it for one of `rows` (LpRow); and whether it
 * then stops one. */
typedef struct {
    bool starts;
    bool stops;
} LpRepair;

LpRepair lp_hook_try_repair(LpStudy *study, const LpHook *hook, const char *matcher,
                            const char *member, const char *value, const GPtrArray *rows);
