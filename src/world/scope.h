/* How much of its job a cached result depends on. A hook's answer outlives a change to settings
 * files that it did not open, and to decoys that it did not come near. */
#pragma once

#include "base/json.h"

typedef enum {
    LP_DEPENDS_ON_NEITHER,
    LP_DEPENDS_ON_DECOYS,
    LP_DEPENDS_ON_BOTH,
    LP_DEPENDENCES,
} LpDependence;

/* A digest of all members of `job` but those named in `left_out`, which ends with NULL. */
char *lp_job_digest(const cJSON *job, const char *const *left_out);

/* A digest of what such a result of `job` depends on. */
char *lp_scope_digest(const cJSON *job, LpDependence dependence);

/* Whether a decoy of `job` could have made a difference to a run that used `paths`: see trace.h. */
bool lp_scope_meets_decoys(const cJSON *job, const cJSON *paths);
