#include "history/history.h"

#include "setup/setup.h"

#include "history/culprits.h"
#include "history/retries.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A denial is "just before" a call if it is among this many before it. */
#define JUST_BEFORE 3
#define MAX_DEPTH 8

typedef struct {
    LpHistory *history;
    GHashTable *seen;       /* The keys of the calls that have a result. */
    GHashTable *denials;    /* By key. */
    GHashTable *unanswered; /* LpPastCall by key. A fork may yet have the result. */
    LpWatch *watch;         /* Of the conversation that is being read. */
    bool again;             /* Its file has been counted already. */
    guint since_denial;     /* These two are of that file. */
    gint64 last_run;
} Reading;

static bool
is_wanted(const LpHistoryOptions *options, const LpPastCall *call, int day)
{
    if (options->since != LP_NO_DAY && day < options->since)
        return false;
    if (options->until != LP_NO_DAY && (day > options->until || day == LP_NO_DAY))
        return false;
    return options->project == NULL || lp_path_below(call->project, options->project) != NULL;
}

static void
add_to(LpCount *count, const LpPastCall *call)
{
    count->calls++;
    count->denied += call->fate == LP_FATE_DENIED;
}

static LpCount *
count_of(GHashTable *table, const void *key)
{
    LpCount *count = g_hash_table_lookup(table, key);

    if (count == NULL)
        g_hash_table_insert(table, (void *)key, count = g_new0(LpCount, 1));
    return count;
}

/* False if the options leave it out. */
static bool
count(LpHistory *history, const LpPastCall *call)
{
    int day = lp_day_of(call->time);

    if (!is_wanted(&history->options, call, day))
        return false;
    add_to(&history->total, call);
    add_to(count_of(history->tools, call->tool), call);
    add_to(count_of(history->projects, call->project), call);
    add_to(count_of(history->days, GINT_TO_POINTER(day)), call);
    if (call->layer != NULL)
        add_to(count_of(history->layers, call->layer), call);
    if (call->category != NULL)
        add_to(count_of(history->categories, call->category), call);
    if (call->fate == LP_FATE_RAN && history->options.ran != NULL)
        history->options.ran(call, history->options.data);
    return true;
}

static void
take_denial(Reading *reading, const LpPastCall *past, bool counted)
{
    void *key = GSIZE_TO_POINTER(past->key);
    LpDenial *denial = counted ? g_new0(LpDenial, 1) : g_hash_table_lookup(reading->denials, key);

    if (denial == NULL || denial->retry != NULL)
        return;

    g_autoptr(LpCall) call = lp_past_call_open(past);
    GPtrArray *deeds = lp_past_call_deeds(past, call, reading->history->options.home);
    if (counted) {
        *denial = (LpDenial){ .call = lp_past_call_copy(past),
                              .read_only = lp_deeds_only_read(deeds),
                              .after_denial = reading->since_denial < JUST_BEFORE };
        g_hash_table_insert(reading->denials, key, denial);
        g_ptr_array_add(reading->history->denials, denial);
    }
    lp_watch_add(reading->watch, denial, past->file, deeds);
}

static void
take_first(Reading *reading, const LpPastCall *call)
{
    void *key = GSIZE_TO_POINTER(call->key);

    if (call->fate == LP_FATE_UNANSWERED) {
        g_hash_table_insert(reading->unanswered, key, lp_past_call_copy(call));
        return;
    }

    bool fresh = g_hash_table_add(reading->seen, key);
    bool counted = fresh && count(reading->history, call);
    reading->history->repeated += !fresh;
    if (call->fate == LP_FATE_DENIED)
        take_denial(reading, call, counted);
    reading->since_denial = call->fate == LP_FATE_DENIED ? 0 : reading->since_denial + 1;
}

static void
take(const LpPastCall *call, void *data)
{
    Reading *reading = data;

    if (!reading->again)
        take_first(reading, call);
    if (call->fate == LP_FATE_RAN) {
        reading->last_run = MAX(reading->last_run, call->time);
        lp_watch_see(reading->watch, call, reading->again);
    }
}

static void
skip(LpSkip cause, const char *file, gint64 line, void *data)
{
    const Reading *reading = data;
    LpSkipped *skipped = &reading->history->skipped[cause];

    if (!reading->again && skipped->count++ == 0)
        *skipped = (LpSkipped){ 1, file, line };
}

/* Gives the time of the last call in it that ran. */
static gint64
read_file(Reading *reading, const char *file)
{
    g_autofree char *path = g_build_filename(reading->history->folder, file, NULL);
    /* Opening a named pipe would otherwise wait for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;

    reading->since_denial = JUST_BEFORE;
    reading->last_run = LP_NO_TIME;
    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        lp_transcript_read(fd, file, &(LpTranscriptSink){ take, skip, reading });
    else
        skip(LP_SKIP_UNREADABLE, file, 0, reading);
    if (fd >= 0)
        close(fd);
    return reading->last_run;
}

/* An agent may hand a denied call to a subagent, or take over a subagent's. The main transcript
 * comes last, so only a subagent's is ever read twice, and only if it ran on after a denial. */
static void
read_conversation(Reading *reading, const char *const *files, guint count)
{
    g_autoptr(LpWatch) watch = lp_watch_new(reading->history->options.home);
    g_autofree gint64 *last_runs = g_new(gint64, count);

    reading->watch = watch;
    for (guint i = 0; i < count; i++)
        last_runs[i] = read_file(reading, files[i]);
    reading->again = true;
    for (guint i = 0; i + 1 < count; i++)
        if (lp_watch_waits_for(watch, files[i], last_runs[i]))
            read_file(reading, files[i]);
    reading->again = false;
    reading->watch = NULL;
}

/* Adds the interned paths of the transcripts below `relative`. The order of names puts the folder
 * ID, which has the subagents, just before ID.jsonl. */
static bool
list(Reading *reading, const char *relative, int depth, GPtrArray *files, GError **error)
{
    g_autofree char *path = g_build_filename(reading->history->folder, relative, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    g_autoptr(GPtrArray) names = lp_strings_new();

    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
        g_ptr_array_add(names, g_build_filename(relative, name, NULL));
    lp_strings_sort(names);
    LP_EACH (const char, name, names) {
        g_autofree char *child = g_build_filename(reading->history->folder, name, NULL);
        /* A project's folder may be a link. Following deeper ones could go round in circles. */
        bool descends = depth < MAX_DEPTH && g_file_test(child, G_FILE_TEST_IS_DIR) &&
                        (depth == 0 || !g_file_test(child, G_FILE_TEST_IS_SYMLINK));

        if (descends && !list(reading, name, depth + 1, files, NULL))
            skip(LP_SKIP_UNREADABLE, g_intern_string(name), 0, reading);
        else if (!descends && g_str_has_suffix(name, ".jsonl"))
            g_ptr_array_add(files, (void *)g_intern_string(name));
    }
    return folder != NULL;
}

/* "PROJECT/ID" of both PROJECT/ID.jsonl and PROJECT/ID/subagents/NAME.jsonl. */
static char *
conversation_of(const char *file)
{
    const char *id = file + strcspn(file, "/");
    const char *end = *id != '\0' ? strchr(id + 1, '/') : NULL;

    return g_strndup(file, end != NULL ? (size_t)(end - file) : strlen(file) - strlen(".jsonl"));
}

static void
read_all(Reading *reading, const GPtrArray *files)
{
    for (guint first = 0, next = 0; first < files->len; first = next) {
        g_autofree char *conversation = conversation_of(files->pdata[first]);

        for (; next < files->len; next++) {
            g_autofree char *other = conversation_of(files->pdata[next]);

            if (!lp_equal(conversation, other))
                break;
        }
        read_conversation(reading, (const char *const *)files->pdata + first, next - first);
    }

    g_autoptr(GList) unanswered = g_hash_table_get_values(reading->unanswered);
    for (const GList *item = unanswered; item != NULL; item = item->next)
        if (!g_hash_table_contains(reading->seen,
                                   GSIZE_TO_POINTER(((LpPastCall *)item->data)->key)))
            count(reading->history, item->data);
}

static int
by_time(const void *a, const void *b)
{
    gint64 one = (*(LpDenial *const *)a)->call->time;
    gint64 other = (*(LpDenial *const *)b)->call->time;

    return (one > other) - (one < other);
}

LpHistory *
lp_history_read(const LpHistoryOptions *options, GError **error)
{
    g_autoptr(LpHistory) history = g_new(LpHistory, 1);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) denials = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unanswered = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Reading reading = {
        .history = history, .seen = seen, .denials = denials, .unanswered = unanswered
    };

    *history = (LpHistory){
        .options = *options,
        .folder = lp_places_user_path(
            &(LpPlaces){ .home = options->home, .config = options->config }, "projects"),
        .layers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .categories = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .tools = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .projects = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .days = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .denials = g_ptr_array_new_with_free_func((GDestroyNotify)lp_denial_free),
    };
    if (!list(&reading, "", 0, files, error)) {
        g_prefix_error(error, "no transcripts to read: ");
        return NULL;
    }
    history->files = files->len;
    read_all(&reading, files);
    g_ptr_array_sort(history->denials, by_time);
    return g_steal_pointer(&history);
}

void
lp_history_free(LpHistory *history)
{
    g_free(history->folder);
    g_hash_table_unref(history->layers);
    g_hash_table_unref(history->categories);
    g_hash_table_unref(history->tools);
    g_hash_table_unref(history->projects);
    g_hash_table_unref(history->days);
    g_ptr_array_unref(history->denials);
    g_free(history);
}
