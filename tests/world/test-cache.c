/* What goes from one run to the next through the cache. */
#include "world/cache.h"

#include "tests/setup/fixture.h"

#define JOB "{\"task\":\"hooks\"}"
#define PERISHABLE_JOB "{\"task\":\"hooks\",\"perishable\":true}"

static LpShelf *
shelf_for(LpCache *cache, const char *text)
{
    g_autoptr(cJSON) job = cJSON_Parse(text);

    return lp_cache_shelf(cache, job);
}

static void
store(LpCache *cache, const char *job, const char *result)
{
    g_autoptr(GString) pending = g_string_new(NULL);

    lp_cache_note_result(pending, "scope", "item", result);
    lp_shelf_write(shelf_for(cache, job), pending);
}

/* 0 if there is none. */
static int
found(LpCache *cache, const char *job)
{
    g_autoptr(cJSON) result = lp_shelf_find(shelf_for(cache, job), "scope", "item");

    return result != NULL ? result->valueint : 0;
}

static int
found_by_next_run(const char *job)
{
    g_autoptr(LpCache) cache = lp_cache_open();

    return found(cache, job);
}

static LpCache *
open_fresh(bool storing)
{
    g_setenv("XDG_CACHE_HOME", fixture_path("home"), true);
    return lp_cache_open_fresh(storing);
}

static void
test_fresh_cache_stores_and_never_reads(G_GNUC_UNUSED void **state)
{
    g_autoptr(LpCache) first = open_fresh(true);

    store(first, JOB, "1");
    assert_int_equal(found(first, JOB), 1);
    assert_int_equal(found_by_next_run(JOB), 1);

    g_autoptr(LpCache) second = open_fresh(true);
    assert_int_equal(found(second, JOB), 0);
}

static void
test_some_results_last_only_for_the_run(G_GNUC_UNUSED void **state)
{
    g_autoptr(LpCache) storing = open_fresh(true);
    g_autoptr(LpCache) not_storing = open_fresh(false);

    store(storing, PERISHABLE_JOB, "1");
    store(not_storing, JOB, "2");
    assert_int_equal(found(storing, PERISHABLE_JOB), 1);
    assert_int_equal(found(not_storing, JOB), 2);
    assert_int_equal(found_by_next_run(JOB), 0);

    g_autoptr(GDir) folder = g_dir_open(fixture_path("home/layerproof"), 0, NULL);
    assert_non_null(folder);
    assert_null(g_dir_read_name(folder));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(test_fresh_cache_stores_and_never_reads),
        FIXTURE_TEST(test_some_results_last_only_for_the_run),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
