/* A shelf is a file of lines, "CHECKSUM KEY JSON", to which runs only append. One that is damaged,
 * too large, or made with a system file that has since changed is removed whole. */
#include "world/cache.h"

#include "base/site.h"
#include "base/stream.h"
#include "world/scope.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHECKSUM_DIGITS 16
#define KEY_DIGITS 32
#define JSON_OFFSET (CHECKSUM_DIGITS + KEY_DIGITS + 2)
#define SYSTEM_FILES_KEY "--------------------------------"

#define MAX_SHELF_BYTES (64 << 20)
#define MAX_CACHE_BYTES (512 << 20)
#define MAX_AGE_SECONDS ((time_t)30 * 24 * 3600)

struct LpCache {
    char *folder; /* NULL if nothing is stored. */
    bool is_fresh;
    char *machine;
    GHashTable *shelves;
};

struct LpShelf {
    char *path;          /* NULL if its results are not stored. */
    GHashTable *places;  /* Key to Place, for what earlier runs stored. */
    GHashTable *results; /* Key to text, for what this run measured; only in a fresh cache. */
};

typedef struct {
    off_t start;
    size_t length;
} Place;

/* No write to a file leaves its change time as it was. */
static void
append_identity(GString *text, const char *path)
{
    struct stat status = { 0 };

    stat(path, &status);
    g_string_append_printf(text, "%lu %ld %ld.%ld", (unsigned long)status.st_ino,
                           (long)status.st_size, (long)status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec);
}

static bool
is_ours_alone(const char *folder)
{
    struct stat status;

    return g_mkdir_with_parents(folder, 0700) == 0 && lstat(folder, &status) == 0 &&
           S_ISDIR(status.st_mode) && status.st_uid == getuid() && (status.st_mode & 077) == 0;
}

typedef struct {
    char *path;
    time_t used;
    off_t size;
} Stored;

static int
newest_first(const void *a, const void *b)
{
    return (((const Stored *)b)->used > ((const Stored *)a)->used) -
           (((const Stored *)b)->used < ((const Stored *)a)->used);
}

static void
prune(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(Stored));
    struct stat status;
    off_t total = 0;

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_str_has_suffix(name, ".shelf") && lstat(path, &status) == 0)
            g_array_append_val(files,
                               ((Stored){ g_strdup(path), status.st_mtime, status.st_size }));
    }
    g_array_sort(files, newest_first);
    for (guint i = 0; i < files->len; i++) {
        const Stored *file = &g_array_index(files, Stored, i);

        total += file->size;
        if (total > MAX_CACHE_BYTES || file->size > MAX_SHELF_BYTES ||
            time(NULL) - file->used > MAX_AGE_SECONDS)
            unlink(file->path);
        g_free(file->path);
    }
}

static void
free_shelf(void *data)
{
    LpShelf *shelf = data;

    g_hash_table_unref(shelf->places);
    g_clear_pointer(&shelf->results, g_hash_table_unref);
    g_free(shelf->path);
    g_free(shelf);
}

/* NULL if there is none that is safe to use. */
static char *
open_folder(void)
{
    const char *chosen = g_getenv("XDG_CACHE_HOME");
    /* Not ~/.cache: home is one of the folders that an audit promises to leave as it is. */
    g_autofree char *folder = chosen != NULL && g_path_is_absolute(chosen)
                                  ? g_build_filename(chosen, "layerproof", NULL)
                                  : g_strdup_printf("/var/tmp/layerproof-%u", getuid());

    if (!is_ours_alone(folder))
        return NULL;
    prune(folder);
    return g_steal_pointer(&folder);
}

/* Takes `folder`. */
static LpCache *
cache_new(char *folder, bool is_fresh)
{
    /* Installing or upgrading a program changes its folder. */
    GString *machine = g_string_new(NULL);
    append_identity(machine, "/proc/self/exe");
    append_identity(machine, "/etc/ld.so.cache");
    for (const char *const *programs = lp_system_folders; *programs != NULL; programs++)
        append_identity(machine, *programs);

    LpCache cache = { folder, is_fresh, g_string_free(machine, FALSE),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_shelf) };
    return g_memdup2(&cache, sizeof cache);
}

LpCache *
lp_cache_open(void)
{
    char *folder = open_folder();

    return folder != NULL ? cache_new(folder, false) : NULL;
}

LpCache *
lp_cache_open_fresh(bool store)
{
    return cache_new(store ? open_folder() : NULL, true);
}

bool
lp_cache_admits(const LpCache *cache, const cJSON *job)
{
    return !lp_json_true(job, "uncached") && (cache->is_fresh || !lp_json_true(job, "perishable"));
}

void
lp_cache_free(LpCache *cache)
{
    g_hash_table_unref(cache->shelves);
    g_free(cache->machine);
    g_free(cache->folder);
    g_free(cache);
}

static bool
system_is_unchanged(const char *json)
{
    g_autoptr(cJSON) files = cJSON_Parse(json);

    LP_JSON_EACH (file, files) {
        g_autoptr(GString) identity = g_string_new(NULL);

        append_identity(identity, file->string);
        if (!lp_equal(identity->str, cJSON_GetStringValue(file)))
            return false;
    }
    return files != NULL;
}

static bool
take_line(LpShelf *shelf, char *line, size_t length, off_t start)
{
    if (length <= JSON_OFFSET || line[length - 1] != '\n')
        return false;
    line[length - 1] = '\0';

    const char *key = line + CHECKSUM_DIGITS + 1;
    g_autofree char *checksum = lp_short_digest(key, CHECKSUM_DIGITS);
    if (!g_str_has_prefix(line, checksum))
        return false;
    if (g_str_has_prefix(key, SYSTEM_FILES_KEY))
        return system_is_unchanged(line + JSON_OFFSET);
    g_hash_table_insert(shelf->places, g_strndup(key, KEY_DIGITS),
                        g_memdup2(&(Place){ start, length }, sizeof(Place)));
    return true;
}

static void
load(LpShelf *shelf)
{
    FILE *file = fopen(shelf->path, "re");
    g_autofree char *line = NULL;
    size_t capacity = 0;
    off_t start = 0;
    bool sound = true;

    if (file == NULL)
        return;
    for (ssize_t length; sound && (length = getline(&line, &capacity, file)) > 0; start += length)
        sound = take_line(shelf, line, length, start);
    fclose(file);
    if (sound) {
        utimensat(AT_FDCWD, shelf->path, NULL, 0);
    } else {
        g_hash_table_remove_all(shelf->places);
        unlink(shelf->path);
    }
}

LpShelf *
lp_cache_shelf(LpCache *cache, const cJSON *job)
{
    g_autofree char *rest = lp_job_digest(job, (const char *[]){ "files", "decoys", NULL });
    g_autoptr(GString) identity = g_string_append(g_string_new(cache->machine), rest);

    LP_JSON_EACH (file, lp_json_get(job, "files"))
        g_string_append(identity, file->string);
    if (lp_json_string(job, "client") != NULL)
        append_identity(identity, lp_json_string(job, "client"));

    g_autofree char *name = lp_short_digest(identity->str, KEY_DIGITS);
    LpShelf *shelf = g_hash_table_lookup(cache->shelves, name);
    if (shelf != NULL)
        return shelf;
    shelf = g_new(LpShelf, 1);
    *shelf = (LpShelf){ .places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };
    if (cache->folder != NULL && !lp_json_true(job, "perishable"))
        shelf->path = g_strconcat(cache->folder, "/", name, ".shelf", NULL);
    if (cache->is_fresh)
        shelf->results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    else
        load(shelf);
    g_hash_table_insert(cache->shelves, g_steal_pointer(&name), shelf);
    return shelf;
}

static char *
key_for(const char *scope, const char *item)
{
    g_autofree char *text = g_strconcat(scope, item, NULL);

    return lp_short_digest(text, KEY_DIGITS);
}

cJSON *
lp_shelf_find(const LpShelf *shelf, const char *scope, const char *item)
{
    if (shelf->results == NULL && g_hash_table_size(shelf->places) == 0)
        return NULL;

    g_autofree char *key = key_for(scope, item);
    if (shelf->results != NULL)
        return cJSON_Parse(g_hash_table_lookup(shelf->results, key));

    const Place *place = g_hash_table_lookup(shelf->places, key);
    if (place == NULL)
        return NULL;

    /* Another run may have replaced the file since it was read. Then the key is not there. */
    g_autofree char *line = g_malloc0(place->length + 1);
    int fd = open(shelf->path, O_RDONLY | O_CLOEXEC);
    bool whole = pread(fd, line, place->length, place->start) == (ssize_t)place->length;
    close(fd);
    return whole && g_str_has_prefix(line + CHECKSUM_DIGITS + 1, key)
               ? cJSON_Parse(line + JSON_OFFSET)
               : NULL;
}

static void
note(GString *pending, const char *key, const char *json)
{
    g_autofree char *body = g_strconcat(key, " ", json, NULL);
    g_autofree char *checksum = lp_short_digest(body, CHECKSUM_DIGITS);

    g_string_append_printf(pending, "%s %s\n", checksum, body);
}

void
lp_cache_note_result(GString *pending, const char *scope, const char *item, const char *result)
{
    g_autofree char *key = key_for(scope, item);

    note(pending, key, result);
}

void
lp_cache_note_system_files(GString *pending, const cJSON *paths)
{
    g_autoptr(cJSON) files = cJSON_CreateObject();
    g_autoptr(GString) line = g_string_new(NULL);

    LP_JSON_EACH (path, paths) {
        g_autoptr(GString) identity = g_string_new(NULL);

        append_identity(identity, path->valuestring);
        cJSON_AddStringToObject(files, path->valuestring, identity->str);
    }

    /* Before the results, so that a write which is cut short leaves none without it. */
    g_autofree char *json = lp_json_print(files);
    note(line, SYSTEM_FILES_KEY, json);
    g_string_prepend(pending, line->str);
}

static void
remember(const char *line, void *results)
{
    g_hash_table_insert(results, g_strndup(line + CHECKSUM_DIGITS + 1, KEY_DIGITS),
                        g_strdup(line + JSON_OFFSET));
}

void
lp_shelf_write(const LpShelf *shelf, GString *pending)
{
    int fd = shelf->path != NULL
                 ? open(shelf->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600)
                 : -1;

    if (fd >= 0 && write(fd, pending->str, pending->len) != (ssize_t)pending->len)
        unlink(shelf->path);
    if (fd >= 0)
        close(fd);
    if (shelf->results != NULL)
        lp_take_lines(pending, remember, shelf->results);
}
