/* A project's own mutators: regular expressions that rewrite a shell command. */
#pragma once

#include "base/call.h"
#include "base/overlay.h"

#define LP_PATTERNS_FILE ".claude/layerproof/mutators.json"
#define LP_PATTERNS_MOST 100

/* LpMutator, owned: the rows of the project's file, if it has one. */
GPtrArray *lp_patterns_load(const char *project, const LpOverlay *overlay, GError **error);

/* The same from the file's bytes. Errors begin with `name`. */
GPtrArray *lp_patterns_parse(GBytes *bytes, const char *name, GError **error);

/* Fails if one of `patterns` runs into a limit on this call, and so can make nothing of it. */
bool lp_patterns_check(const GPtrArray *patterns, const LpCall *call, GError **error);
