/* Results of earlier runs. A job holds all of a world that can differ between runs: its files, its
 * environment and the hook's kit. So a result is known by its job and its item, together with this
 * program, the client, and the files of the system that the job was seen to use. */
#pragma once

#include "base/json.h"

typedef struct LpCache LpCache;

/* The results of one job, whatever its settings files hold and whichever decoys it has. */
typedef struct LpShelf LpShelf;

/* NULL if there is no folder that is safe to use. */
LpCache *lp_cache_open(void);
/* One that reads nothing of earlier runs, and remembers this run's results for a command that
 * measures more than once. With `store`, later runs get them too. */
LpCache *lp_cache_open_fresh(bool store);
void lp_cache_free(LpCache *cache);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpCache, lp_cache_free)

/* Not a job that is "uncached"; and one whose results are "perishable" only if it is fresh. */
bool lp_cache_admits(const LpCache *cache, const cJSON *job);

/* The cache owns it. */
LpShelf *lp_cache_shelf(LpCache *cache, const cJSON *job);

/* `scope` is from lp_scope_digest. */
cJSON *lp_shelf_find(const LpShelf *shelf, const char *scope, const char *item);

/* Each adds a line to `pending`, for lp_shelf_write to store all at once. */
void lp_cache_note_result(GString *pending, const char *scope, const char *item,
                          const char *result);
void lp_cache_note_system_files(GString *pending, const cJSON *paths);
void lp_shelf_write(const LpShelf *shelf, GString *pending);
