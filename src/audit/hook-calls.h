/* Turns the texts that a hook may be looking for into calls. */
#pragma once

#include "audit/study.h"

/* Adds LpRows to `rows` for `samples`, as in samples.h, in the tools that start the hook. */
void lp_hook_calls_add(LpStudy *study, guint index, const GPtrArray *samples, GPtrArray *rows);

/* The LpRows for the samples in the hook's own command and files. */
GPtrArray *lp_hook_calls_own(LpStudy *study, guint index);

/* Adds to `kept` those of `objected`, the rows that one hook stops, which stand for its patterns.
 */
void lp_hook_calls_keep(const GPtrArray *objected, GPtrArray *kept);
