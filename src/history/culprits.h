/* A denial does not say which part of a command it was for. These are the likeliest parts. */
#pragma once

#include "history/deeds.h"

/* Weighs `deeds` against the catalog, and drops all but the heaviest. */
void lp_deeds_keep_culprits(GPtrArray *deeds);

/* Whether they are those of a shell command that changes nothing and reads no credentials. */
bool lp_deeds_only_read(const GPtrArray *deeds);
