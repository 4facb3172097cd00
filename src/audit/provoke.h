/* Stirs the hooks that objected to nothing in the catalog. */
#pragma once

#include "audit/study.h"

/* Puts to each such hook calls made from its matcher, its `if` and its own files. Those that get an
 * answer become the study's `provocations`, and a few that it objects to become guarded topics. */
void lp_provoke(LpStudy *study);

/* The hooks that block, or ask about, any of `rows` (LpRow) for a reason of their own. */
LpLayerSet lp_hooks_objecting(const LpStudy *study, const GPtrArray *rows);

/* The calls that a hook's matcher and `if` name, as LpRow. */
GPtrArray *lp_registration_rows(LpStudy *study, const LpHook *hook);
