/* Finds what hooks stop beyond the catalog. */
#pragma once

#include "audit/study.h"

/* Puts to each hook calls made from its own files. Those that it stops become the study's
 * `hook_patterns`. A hook that objected to nothing in the catalog gets calls made from its matcher
 * and its `if` too: those that get an answer become `provocations`, and a few guarded topics. */
void lp_provoke(LpStudy *study);

/* The hooks that block, or ask about, any of `rows` (LpRow) for a reason of their own. */
LpLayerSet lp_hooks_objecting(const LpStudy *study, const GPtrArray *rows);

/* The calls that a hook's matcher and `if` name, as LpRow. */
GPtrArray *lp_registration_rows(LpStudy *study, const LpHook *hook);
