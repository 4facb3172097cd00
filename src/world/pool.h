/* Runs items of work in worlds, as many at once as there are cores. It makes no thread, and no file
 * but in the cache, so that whatever ends this program ends every world and leaves nothing behind.
 */
#pragma once

#include "world/cache.h"

typedef struct LpPool LpPool;

/* Items that share a job. The pool splits them among worlds. */
typedef struct LpGroup LpGroup;

/* Called once for each item, in order within one world. An item that got no result is given
 * {"failure"}. It may take members out of `result`, and may set its "keep" to "never", or to
 * "any-files" if it does not depend on what the settings files hold. */
typedef void (*LpTakeResult)(void *tag, cJSON *result, void *data);

typedef void (*LpProgress)(const char *stage, guint done, guint total);

/* `progress` may be NULL. */
LpPool *lp_pool_new(guint jobs, LpProgress progress);
void lp_pool_free(LpPool *pool);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpPool, lp_pool_free)

/* The group that was opened with `key` since the last run, or NULL. */
LpGroup *lp_pool_find(const LpPool *pool, const char *key);

typedef struct {
    guint least; /* A world is given no fewer items at once, unless they are all there is. */
    guint most;  /* About a second's work. With 1, each item has a world of its own. */
} LpShare;

/* Takes `job`. A world serves later groups too, if their jobs are the same. Where a job has a
 * "kin", its "files" may differ: the agent is then given them with each order. */
LpGroup *lp_pool_open(LpPool *pool, const char *key, cJSON *job, LpShare share, LpTakeResult take,
                      void *data);

/* Takes `item`. */
void lp_group_add(LpGroup *group, cJSON *item, void *tag);

/* For a callback: the group's items that have not been started fail for this reason. */
void lp_group_abandon(LpGroup *group, const char *reason);

/* Runs every group, and forgets them. */
void lp_pool_run(LpPool *pool, const char *stage);

/* From now on results are looked for in `cache`, which may be NULL, and stored there. */
void lp_pool_use_cache(LpPool *pool, LpCache *cache);
