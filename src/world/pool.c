#include "world/pool.h"

#include "base/stream.h"
#include "world/cache.h"
#include "world/scope.h"
#include "world/worker.h"

/* Enough for the kinds of world that one step of an audit goes back and forth between. */
#define SPARE_WORLDS 8

struct LpGroup {
    cJSON *job;
    LpShare share;
    LpTakeResult take;
    void *data;
    GPtrArray *items; /* As text. */
    GPtrArray *tags;
    guint given; /* How many of them have gone to a world. */
    char *abandoned;
    LpShelf *shelf; /* NULL if its results are not cached. */
    char *scopes[LP_DEPENDENCES];
    char *world; /* Equal for groups that one world can serve. */
};

/* Some of a group's items, and the world that is running them. */
typedef struct {
    LpPool *pool;
    LpGroup *group;
    guint first;
    guint count;
    guint done;
    LpWorker *worker;
    GString *pending; /* For the cache, once the run is whole. */
} Run;

static guint pools;

struct LpPool {
    guint jobs;
    LpProgress progress;
    LpCache *cache;
    GPtrArray *groups;
    GHashTable *by_key;
    const char *stage;
    guint done;
    guint total;
};

static void
free_group(void *data)
{
    LpGroup *group = data;

    cJSON_Delete(group->job);
    g_ptr_array_unref(group->items);
    g_ptr_array_unref(group->tags);
    g_free(group->abandoned);
    for (int i = 0; i < LP_DEPENDENCES; i++)
        g_free(group->scopes[i]);
    g_free(group->world);
    g_free(group);
}

LpPool *
lp_pool_new(guint jobs, LpProgress progress)
{
    LpPool *pool = g_new(LpPool, 1);

    *pool = (LpPool){
        .jobs = jobs > 0 ? jobs : g_get_num_processors(),
        .progress = progress,
        .groups = g_ptr_array_new_with_free_func(free_group),
        .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    pools++;
    return pool;
}

void
lp_pool_free(LpPool *pool)
{
    g_ptr_array_unref(pool->groups);
    g_hash_table_unref(pool->by_key);
    g_free(pool);
    if (--pools == 0)
        lp_workers_end_idle();
}

void
lp_pool_use_cache(LpPool *pool, LpCache *cache)
{
    pool->cache = cache;
}

LpGroup *
lp_pool_find(const LpPool *pool, const char *key)
{
    return g_hash_table_lookup(pool->by_key, key);
}

LpGroup *
lp_pool_open(LpPool *pool, const char *key, cJSON *job, LpShare share, LpTakeResult take,
             void *data)
{
    LpGroup *group = g_new(LpGroup, 1);

    *group =
        (LpGroup){ job, share, take, data, .items = lp_strings_new(), .tags = g_ptr_array_new() };
    g_ptr_array_add(pool->groups, group);
    g_hash_table_insert(pool->by_key, g_strdup(key), group);
    return group;
}

void
lp_group_add(LpGroup *group, cJSON *item, void *tag)
{
    g_ptr_array_add(group->items, lp_json_print(item));
    g_ptr_array_add(group->tags, tag);
    cJSON_Delete(item);
}

void
lp_group_abandon(LpGroup *group, const char *reason)
{
    if (group->abandoned == NULL)
        group->abandoned = g_strdup(reason);
}

static void
deliver(Run *run, cJSON *result)
{
    LpPool *pool = run->pool;

    run->group->take(run->group->tags->pdata[run->first + run->done++], result, run->group->data);
    if (pool->progress != NULL)
        pool->progress(pool->stage, ++pool->done, pool->total);
}

static void
on_line(const char *line, void *data)
{
    Run *run = data;
    g_autoptr(cJSON) result = cJSON_Parse(line);

    if (run->done == run->count || lp_json_int(result, "item", -1) != (int)run->done)
        return;

    const LpGroup *group = run->group;
    const char *item = group->items->pdata[run->first + run->done];
    /* Before the result is taken, and its paths with it. */
    bool apart = group->shelf != NULL && lp_json_get(result, "paths") != NULL &&
                 !lp_scope_meets_decoys(group->job, lp_json_get(result, "paths"));
    deliver(run, result);

    const char *keep = lp_json_string(result, "keep");
    LpDependence dependence = !lp_equal(keep, "any-files") ? LP_DEPENDS_ON_BOTH
                              : apart                      ? LP_DEPENDS_ON_NEITHER
                                                           : LP_DEPENDS_ON_DECOYS;
    if (group->shelf == NULL)
        return;
    if (lp_json_get(result, "failure") == NULL && !lp_equal(keep, "never"))
        lp_cache_note_result(run->pending, group->scopes[dependence], item, line);
    if (lp_json_get(result, "system_files") != NULL)
        lp_cache_note_system_files(run->pending, lp_json_get(result, "system_files"));
    if (run->done == run->count)
        lp_shelf_write(group->shelf, run->pending);
}

static void
fail_rest(Run *run, const char *reason)
{
    g_autoptr(cJSON) result = cJSON_CreateObject();

    lp_json_set_text(result, "failure", *reason != '\0' ? reason : "the world ended too early");
    while (run->done < run->count)
        deliver(run, result);
}

static char *
order_text(const Run *run)
{
    const cJSON *files = lp_json_get(run->group->job, "files");
    g_autofree char *printed = lp_json_get(run->group->job, "kin") ? lp_json_print(files) : NULL;
    GString *text = g_string_new(NULL);

    g_string_printf(text, "{\"files\":%s,\"items\":[", printed != NULL ? printed : "null");
    for (guint i = 0; i < run->count; i++) {
        g_string_append(text, i > 0 ? "," : "");
        g_string_append(text, run->group->items->pdata[run->first + i]);
    }
    return g_string_free(g_string_append(text, "]}"), FALSE);
}

/* The work that has not gone to a world, in largest shares. */
static double
backlog(const LpGroup *group)
{
    return (double)(group->items->len - group->given) / group->share.most;
}

/* Shares shrink as the work runs out, so that all cores finish together. */
static guint
next_share(const LpPool *pool, const LpGroup *group)
{
    guint left = group->items->len - group->given;
    double all = 0;

    LP_EACH (const LpGroup, other, pool->groups)
        all += backlog(other);

    guint count = (guint)(group->share.most * MIN(1, all / (2 * pool->jobs)));
    count = MAX(count, group->share.least);
    return left < count + group->share.least ? left : count;
}

/* Takes `worker`, which may be NULL. */
static void
start(LpPool *pool, LpGroup *group, LpWorker *worker, GPtrArray *running)
{
    g_autoptr(GError) error = NULL;
    Run run = { pool, group, group->given, next_share(pool, group), 0, worker, NULL };

    group->given += run.count;
    if (run.worker == NULL && group->abandoned == NULL)
        run.worker = lp_worker_start(group->job, group->world, &error);
    if (run.worker == NULL) {
        fail_rest(&run, error != NULL ? error->message : group->abandoned);
        return;
    }

    g_autofree char *order = order_text(&run);
    lp_worker_send(run.worker, order);
    run.pending = g_string_new(NULL);
    g_ptr_array_add(running, g_memdup2(&run, sizeof run));
}

static bool
has_world(const LpGroup *group, const GPtrArray *running)
{
    LP_EACH (const Run, run, running)
        if (lp_equal(run->group->world, group->world))
            return true;
    return false;
}

static bool
is_worth_another_world(const LpPool *pool, const LpGroup *group)
{
    guint left = 0;

    LP_EACH (const LpGroup, other, pool->groups)
        left += lp_equal(other->world, group->world) ? other->items->len - other->given : 0;
    return left >= group->share.least;
}

/* First what an idle world can do, then what no world is doing. False if nothing was started. */
static bool
start_next(LpPool *pool, GPtrArray *running)
{
    LpGroup *unserved = NULL;
    LpGroup *largest = NULL;

    LP_EACH (LpGroup, group, pool->groups) {
        if (group->given == group->items->len)
            continue;

        LpWorker *worker = group->abandoned == NULL ? lp_worker_idle(group->world) : NULL;
        if (worker != NULL) {
            start(pool, group, worker, running);
            return true;
        }
        if (unserved == NULL && !has_world(group, running))
            unserved = group;
        if (largest == NULL || backlog(group) > backlog(largest))
            largest = group;
    }
    if (unserved == NULL && (largest == NULL || !is_worth_another_world(pool, largest)))
        return false;
    start(pool, unserved != NULL ? unserved : largest, NULL, running);
    return true;
}

static void
finish(Run *run)
{
    g_autofree char *complaint = NULL;

    if (run->done == run->count && run->group->share.most > 1)
        lp_worker_rest(run->worker, run->pool->jobs + SPARE_WORLDS);
    else
        lp_worker_end(run->worker, run->done < run->count ? &complaint : NULL);
    if (complaint != NULL)
        fail_rest(run, complaint);
    g_string_free(run->pending, TRUE);
}

/* Waits until a world has something to say, and takes the runs that are over out of `running`. */
static void
attend(GPtrArray *running)
{
    g_autofree struct pollfd(*watches)[LP_WORKER_WATCHES] =
        g_malloc_n(running->len, sizeof *watches);

    for (guint i = 0; i < running->len; i++)
        lp_worker_watch(((Run *)running->pdata[i])->worker, watches[i]);
    lp_poll_until(watches[0], (nfds_t)running->len * LP_WORKER_WATCHES,
                  g_get_monotonic_time() + G_USEC_PER_SEC);
    for (guint i = running->len; i-- > 0;) {
        Run *run = running->pdata[i];

        if (!lp_worker_attend(run->worker, watches[i], on_line, run) || run->done == run->count) {
            finish(run);
            g_ptr_array_remove_index(running, i);
        }
    }
}

static cJSON *
find_result(const LpGroup *group, const char *item)
{
    for (int i = 0; i < LP_DEPENDENCES; i++) {
        g_autoptr(cJSON) result = lp_shelf_find(group->shelf, group->scopes[i], item);

        if (result != NULL && (i != LP_DEPENDS_ON_NEITHER ||
                               !lp_scope_meets_decoys(group->job, lp_json_get(result, "paths"))))
            return g_steal_pointer(&result);
    }
    return NULL;
}

/* Gives the results that the cache has, and leaves the group with the other items. */
static void
recall(LpPool *pool, LpGroup *group)
{
    g_autoptr(GPtrArray) items = g_steal_pointer(&group->items);
    g_autoptr(GPtrArray) tags = g_steal_pointer(&group->tags);

    group->shelf = lp_cache_shelf(pool->cache, group->job);
    for (int i = 0; i < LP_DEPENDENCES; i++)
        group->scopes[i] = lp_scope_digest(group->job, i);
    group->items = lp_strings_new();
    group->tags = g_ptr_array_new();
    for (guint i = 0; i < items->len; i++) {
        g_autoptr(cJSON) result = find_result(group, items->pdata[i]);

        if (result != NULL) {
            group->take(tags->pdata[i], result, group->data);
        } else {
            g_ptr_array_add(group->items, g_steal_pointer(&items->pdata[i]));
            g_ptr_array_add(group->tags, tags->pdata[i]);
        }
    }
}

/* A job with kin has files that its world can exchange. */
static char *
world_key(const cJSON *job)
{
    return lp_job_digest(
        job, (const char *[]){ lp_json_get(job, "kin") != NULL ? "files" : NULL, NULL });
}

static int
largest_first(const void *a, const void *b)
{
    double one = backlog(*(LpGroup *const *)a);
    double other = backlog(*(LpGroup *const *)b);

    return (one < other) - (one > other);
}

void
lp_pool_run(LpPool *pool, const char *stage)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func(g_free);

    pool->stage = stage;
    pool->done = pool->total = 0;
    LP_EACH (LpGroup, group, pool->groups) {
        if (pool->cache != NULL && lp_cache_admits(pool->cache, group->job))
            recall(pool, group);
        group->world = group->items->len > 0 ? world_key(group->job) : NULL;
        pool->total += group->items->len;
    }
    g_ptr_array_sort(pool->groups, largest_first);
    if (pool->progress != NULL && pool->total > 0)
        pool->progress(stage, 0, pool->total);
    for (;;) {
        if (running->len < pool->jobs && start_next(pool, running))
            continue;
        if (running->len == 0)
            break;
        attend(running);
    }
    g_hash_table_remove_all(pool->by_key);
    g_ptr_array_set_size(pool->groups, 0);
}
