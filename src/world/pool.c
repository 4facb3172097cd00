#include "world/pool.h"

#include "base/stream.h"
#include "world/cache.h"
#include "world/jail.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* The agent has shorter limits for all that it runs. These are for a world that is broken. */
#define SILENCE ((gint64)300 * G_USEC_PER_SEC)
#define MAX_LINE (64 << 20)

struct LpGroup {
    cJSON *job;
    LpShare share;
    LpTakeResult take;
    void *data;
    GPtrArray *items; /* As text. */
    GPtrArray *tags;
    char *abandoned;
    LpShelf *shelf; /* NULL if its results are not cached. */
    char *files;    /* A digest of the settings files. */
};

/* Some of a group's items, and the world that is running them. */
typedef struct {
    LpPool *pool;
    LpGroup *group;
    guint first;
    guint count;
    guint done;
    LpJail jail;
    GString *unread;
    GString *complaint;
    GString *pending; /* For the cache, once the run is whole. */
    gint64 heard;
} Run;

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
    g_free(group->files);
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
    return pool;
}

void
lp_pool_free(LpPool *pool)
{
    g_ptr_array_unref(pool->groups);
    g_hash_table_unref(pool->by_key);
    g_clear_pointer(&pool->cache, lp_cache_free);
    g_free(pool);
}

void
lp_pool_use_cache(LpPool *pool)
{
    pool->cache = lp_cache_open();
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
        (LpGroup){ job, share, take, data, lp_strings_new(), g_ptr_array_new(), NULL, NULL, NULL };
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
    deliver(run, result);

    const char *keep = lp_json_string(result, "keep");
    if (group->shelf == NULL)
        return;
    if (lp_json_get(result, "failure") == NULL && !lp_equal(keep, "never"))
        lp_cache_note_result(run->pending, lp_equal(keep, "any-files") ? NULL : group->files, item,
                             line);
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

static GString *
job_text(const Run *run)
{
    g_autofree char *job = lp_json_print(run->group->job);
    GString *text = g_string_new_len(job, (gssize)strlen(job) - 1);

    for (guint i = 0; i < run->count; i++) {
        g_string_append(text, i == 0 ? ",\"items\":[" : ",");
        g_string_append(text, run->group->items->pdata[run->first + i]);
    }
    return g_string_append(text, "]}");
}

static bool
start(Run *run)
{
    if (run->group->abandoned != NULL) {
        fail_rest(run, run->group->abandoned);
        return false;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = job_text(run);
    int input = lp_memory_file(text->str, text->len);
    bool started = lp_jail_start(run->group->job, input, &run->jail, &error);
    close(input);
    if (!started) {
        fail_rest(run, error->message);
        return false;
    }
    run->unread = g_string_new(NULL);
    run->complaint = g_string_new(NULL);
    run->pending = g_string_new(NULL);
    run->heard = g_get_monotonic_time();
    return true;
}

static void
finish(Run *run)
{
    kill(run->jail.pid, SIGKILL);
    waitpid(run->jail.pid, NULL, 0);
    while (run->done < run->count && run->complaint->len < 1000 &&
           lp_read_more(run->jail.errors, run->complaint))
        ;
    close(run->jail.output);
    close(run->jail.errors);
    fail_rest(run, g_strstrip(g_string_truncate(run->complaint, 1000)->str));
    g_string_free(run->unread, TRUE);
    g_string_free(run->complaint, TRUE);
    g_string_free(run->pending, TRUE);
}

/* Waits until a world has something to say, and takes those that are over out of `running`. */
static void
attend(GPtrArray *running)
{
    g_autofree struct pollfd *watches = g_new(struct pollfd, running->len);

    for (guint i = 0; i < running->len; i++)
        watches[i] = (struct pollfd){ ((Run *)running->pdata[i])->jail.output, POLLIN, 0 };
    lp_poll_until(watches, running->len, g_get_monotonic_time() + G_USEC_PER_SEC);
    for (guint i = running->len; i-- > 0;) {
        Run *run = running->pdata[i];
        bool open = g_get_monotonic_time() - run->heard < SILENCE;

        if (watches[i].revents != 0) {
            open = lp_read_more(run->jail.output, run->unread) && run->unread->len < MAX_LINE;
            run->heard = g_get_monotonic_time();
            lp_take_lines(run->unread, on_line, run);
        }
        if (!open || run->done == run->count) {
            finish(run);
            g_ptr_array_remove_index(running, i);
        }
    }
}

/* Gives the results that the cache has, and leaves the group with the other items. */
static void
recall(LpPool *pool, LpGroup *group)
{
    g_autofree char *files = lp_json_print(lp_json_get(group->job, "files"));
    g_autoptr(GPtrArray) items = g_steal_pointer(&group->items);
    g_autoptr(GPtrArray) tags = g_steal_pointer(&group->tags);

    group->shelf = lp_cache_shelf(pool->cache, group->job);
    group->files = lp_short_digest(files != NULL ? files : "", 32);
    group->items = lp_strings_new();
    group->tags = g_ptr_array_new();
    for (guint i = 0; i < items->len; i++) {
        g_autoptr(cJSON) result = lp_shelf_find(group->shelf, group->files, items->pdata[i]);

        if (result != NULL) {
            group->take(tags->pdata[i], result, group->data);
        } else {
            g_ptr_array_add(group->items, g_steal_pointer(&items->pdata[i]));
            g_ptr_array_add(group->tags, tags->pdata[i]);
        }
    }
}

/* Equal shares, in a number that keeps every core busy to the end if the group is all there is. */
static void
split(LpPool *pool, LpGroup *group, GArray *runs)
{
    guint total = group->items->len;
    guint needed = (total + group->share.most - 1) / group->share.most;
    guint even = (needed + pool->jobs - 1) / pool->jobs * pool->jobs;
    guint parts = MAX(needed, MIN(even, total / group->share.least));

    for (guint part = 0, first = 0; part < parts; part++) {
        Run run = { .pool = pool, .group = group, .first = first };

        run.count = (total - first) / (parts - part);
        first += run.count;
        g_array_append_val(runs, run);
    }
    pool->total += total;
}

static int
longest_first(const void *a, const void *b)
{
    const Run *one = a;
    const Run *other = b;

    return (int)(other->count * 1000 / other->group->share.most) -
           (int)(one->count * 1000 / one->group->share.most);
}

void
lp_pool_run(LpPool *pool, const char *stage)
{
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(Run));
    g_autoptr(GPtrArray) running = g_ptr_array_new();

    pool->stage = stage;
    pool->done = pool->total = 0;
    LP_EACH (LpGroup, group, pool->groups) {
        if (pool->cache != NULL && !lp_json_true(group->job, "uncached"))
            recall(pool, group);
        split(pool, group, runs);
    }
    /* The long ones go first, so that no core idles at the end. */
    g_array_sort(runs, longest_first);
    if (pool->progress != NULL && pool->total > 0)
        pool->progress(stage, 0, pool->total);
    for (guint next = 0; next < runs->len || running->len > 0;) {
        if (next == runs->len || running->len == pool->jobs)
            attend(running);
        else if (start(&g_array_index(runs, Run, next++)))
            g_ptr_array_add(running, &g_array_index(runs, Run, next - 1));
    }
    g_hash_table_remove_all(pool->by_key);
    g_ptr_array_set_size(pool->groups, 0);
}
