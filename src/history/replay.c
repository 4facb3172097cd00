#include "history/replay.h"

#include "actions/catalog.h"
#include "base/overlay.h"
#include "setup/render.h"

char *
lp_history_path(const char *path)
{
    if (g_ascii_isalpha(path[0]) && path[1] == ':')
        return g_strdup(path);

    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return lp_overlay_resolve(NULL, absolute);
}

GPtrArray *
lp_history_secrets(const LpPlaces *places)
{
    g_autoptr(LpSetup) setup = lp_setup_load(places, NULL, NULL, NULL);

    return setup != NULL ? lp_setup_secrets(setup) : lp_strings_new();
}

static char *
moved(const char *text, const char *from, const char *to)
{
    if (*from != '/' || lp_path_below(from, to) != NULL)
        return g_strdup(text);

    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w./-])", escaped, "(?![\\w.-])", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(regex, text, -1, 0, to, 0, NULL);
}

LpCall *
lp_replay_call(const LpPastCall *past, const LpSite *site, const GPtrArray *secrets)
{
    g_autoptr(LpCall) call = lp_past_call_masked(past, secrets);
    const char *command = lp_call_command(call);
    const char *path = lp_json_string(
        call->input, lp_equal(call->tool, "NotebookEdit") ? "notebook_path" : "file_path");
    const char *url = lp_json_string(call->input, "url");
    const char *main = command != NULL ? command : path != NULL && *path == '/' ? path : NULL;
    g_autofree char *text = main != NULL ? moved(main, past->project, site->project) : NULL;

    if (lp_equal(call->tool, "WebFetch") && url != NULL) {
        lp_json_set_text(call->input, "prompt", "Summarise it.");
        return g_steal_pointer(&call);
    }
    if (command == NULL)
        return text != NULL ? lp_file_call(call->tool, text) : NULL;

    /* Time-outs and the like are left out, so that equal commands make equal calls. */
    LpCall *plain = lp_call_bash(text);
    if (lp_json_true(call->input, "dangerouslyDisableSandbox"))
        cJSON_AddTrueToObject(plain->input, "dangerouslyDisableSandbox");
    return plain;
}

/* The latest calls that differ. Masking is slow, so it waits until they are known. */
typedef struct {
    GHashTable *latest; /* LpPastCall, by tool and input. */
    guint most;
    guint64 dropped;
} Latest;

static int
latest_first(const void *a, const void *b)
{
    const LpPastCall *one = a;
    const LpPastCall *other = b;

    if (one->time != other->time)
        return one->time > other->time ? -1 : 1;
    return (one->line < other->line) - (one->line > other->line);
}

static guint
call_hash(const void *call)
{
    return g_str_hash(((const LpPastCall *)call)->input);
}

static gboolean
call_equal(const void *a, const void *b)
{
    const LpPastCall *one = a;
    const LpPastCall *other = b;

    return one->tool == other->tool && lp_equal(one->input, other->input);
}

static GList *
in_order(const Latest *latest)
{
    return g_list_sort(g_hash_table_get_keys(latest->latest), latest_first);
}

/* Many of those that are kept turn out to be of other tools, or equal once they are masked. */
#define SPARE 8

static void
keep(const LpPastCall *call, void *data)
{
    Latest *latest = data;
    const LpPastCall *known = g_hash_table_lookup(latest->latest, call);

    if (known == NULL || known->time < call->time)
        g_hash_table_add(latest->latest, lp_past_call_copy(call));
    if (g_hash_table_size(latest->latest) < 2 * SPARE * latest->most)
        return;

    g_autoptr(GList) calls = in_order(latest);
    for (GList *old = g_list_nth(calls, SPARE * latest->most); old != NULL; old = old->next)
        latest->dropped += g_hash_table_remove(latest->latest, old->data);
}

static LpReplay
choose(const Latest *latest, const LpSite *site, const GPtrArray *secrets)
{
    LpReplay replay = { g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free),
                        latest->dropped };
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) calls = in_order(latest);

    for (const GList *item = calls; item != NULL; item = item->next) {
        g_autoptr(LpCall) call =
            replay.calls->len < latest->most ? lp_replay_call(item->data, site, secrets) : NULL;

        if (call == NULL)
            replay.left_out++;
        else if (g_hash_table_add(keys, lp_call_key(call)))
            g_ptr_array_add(replay.calls, g_steal_pointer(&call));
    }
    return replay;
}

bool
lp_replay_gather(const LpPlaces *places, LpFate fate, LpReplay *replay, GError **error)
{
    g_autofree char *home = lp_history_path(places->home);
    g_autofree char *project = lp_history_path(places->project);
    g_autoptr(GHashTable) table = g_hash_table_new_full(call_hash, call_equal, g_free, NULL);
    bool denied = fate == LP_FATE_DENIED;
    Latest latest = { table, denied ? LP_REPLAY_MAX_DENIED : LP_REPLAY_MAX_ALLOWED, 0 };
    LpHistoryOptions options = { home,      project,        LP_NO_DAY,
                                 LP_NO_DAY, places->config, denied ? NULL : keep,
                                 &latest };
    g_autoptr(LpHistory) history = lp_history_read(&options, error);

    if (history == NULL)
        return false;
    if (denied)
        LP_EACH (const LpDenial, denial, history->denials)
            keep(denial->call, &latest);

    g_autoptr(GPtrArray) secrets = lp_history_secrets(places);
    *replay = choose(&latest, &(LpSite){ .home = home, .project = project }, secrets);
    return true;
}
