/* Puts the reports of `audit --shard I/N` together. Every shard measures the plain calls, the hooks
 * and the controls; each has the variants of every Nth guarded action. */
#pragma once

#include "base/json.h"

/* The report that a single run would have given. It fails unless `paths`, which ends with NULL,
 * holds each shard of one audit once. One path that is no shard is just loaded. */
cJSON *lp_shards_merge(char **paths, GError **error);
