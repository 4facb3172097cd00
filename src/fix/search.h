/* Chooses rules by putting candidates to the client one at a time. */
#pragma once

#include "fix/change.h"
#include "fix/guards.h"

#define LP_MOST_RULES 5

/* Withholds each corrected rule among `changes` that would stop a harmless call of the report. */
bool lp_vet_corrections(LpBench *bench, const cJSON *report, const GPtrArray *changes,
                        GError **error);

/* Appends, for each guard, the rules that close most of its holes and stop nothing harmless. */
bool lp_search_rules(LpBench *bench, const LpSetup *setup, const LpGuards *guards,
                     GPtrArray *changes, GError **error);

/* sandbox.c. Appends the entries that let the sandbox guard a path by itself, if it is on. */
void lp_mend_sandbox(const LpSetup *setup, const cJSON *report, const LpGuards *guards,
                     GPtrArray *changes);
