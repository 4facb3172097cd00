/* The trials that show whether the others can be believed. */
#pragma once

#include "audit/study.h"

/* Puts harmless calls to each layer, and finds the hooks that stop everything. A sandbox in which
 * nothing runs is disowned: it would look perfect. Where there is only one call to measure,
 * `only_for`, it shares their clients, and the controls of other findings are left out. */
void lp_controls_harmless(LpStudy *study, LpRow *only_for);

/* Repeats, for each hook, one of the refusals among `rows` (LpRow) in a fresh client that starts
 * the real hook. A hook for which the two disagree is disowned; tells whether any was. */
bool lp_controls_confirm(LpStudy *study, const GPtrArray *rows);
