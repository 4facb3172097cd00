/* Parsing every command that follows a denial would take longer than all the reading. So each
 * denial is filed under a word that any spelling of it has, and only a call with that word is
 * parsed. Its deeds then find the denials by what they act on. */
#include "history/retries.h"

#include "history/culprits.h"

#define MAX_WORD 63
/* Agents repeat a few short commands, so this many are kept parsed. */
#define MAX_PARSED 256
#define MAX_PARSED_LENGTH 1024

typedef struct {
    char *spelling;
    GPtrArray *deeds;
} Parsed;

typedef struct {
    LpDenial *denial;
    const char *file;
    char *spelling;
    GPtrArray *culprits;
    GPtrArray *words;
    bool over;
} Watched;

struct LpWatch {
    const char *home;
    GPtrArray *watched;
    GHashTable *words;   /* To the number of denials that still wait under that word. */
    GHashTable *by_what; /* To an array of Watched. */
    GHashTable *parsed;
};

static void
watched_free(void *data)
{
    Watched *watched = data;

    g_free(watched->spelling);
    g_ptr_array_unref(watched->culprits);
    g_ptr_array_unref(watched->words);
    g_free(watched);
}

static void
parsed_free(void *data)
{
    g_free(((Parsed *)data)->spelling);
    g_ptr_array_unref(((Parsed *)data)->deeds);
    g_free(data);
}

LpWatch *
lp_watch_new(const char *home)
{
    LpWatch *watch = g_new(LpWatch, 1);

    *watch = (LpWatch){
        .home = home,
        .watched = g_ptr_array_new_with_free_func(watched_free),
        .words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .parsed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, parsed_free),
        .by_what =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    return watch;
}

void
lp_watch_free(LpWatch *watch)
{
    g_hash_table_unref(watch->parsed);
    g_hash_table_unref(watch->by_what);
    g_hash_table_unref(watch->words);
    g_ptr_array_unref(watch->watched);
    g_free(watch);
}

/* Copies the next run of letters and digits in `*text` to `word`. In JSON text it reads through
 * the quotes and backslashes by which a shell lets a word be broken up. */
static bool
next_word(const char **text, bool json, char word[MAX_WORD + 1])
{
    const char *at = *text;
    size_t length = 0;

    for (; *at != '\0'; at++) {
        if (g_ascii_isalnum(*at)) {
            word[length] = *at;
            length += length < MAX_WORD;
        } else if (json && (*at == '\'' || (*at == '\\' && (at[1] == '"' || at[1] == '\\')))) {
            at += *at == '\\';
        } else if (length > 0) {
            break;
        } else if (json && *at == '\\' && at[1] != '\0') {
            at += at[1] == 'u' ? 1 + strnlen(at + 2, 4) : 1;
        }
    }
    word[length] = '\0';
    *text = at;
    return length > 0;
}

/* The last word of the verb, or the longest of the target's own name. */
static char *
word_of(const LpDeed *deed)
{
    bool runs = deed->kind == LP_ACTION_RUN;
    g_autofree char *name = runs ? g_strdup(deed->verb) : g_path_get_basename(deed->what);
    char *best = g_strdup("");
    char word[MAX_WORD + 1];

    for (const char *at = name; next_word(&at, false, word);)
        if (runs || strlen(word) > strlen(best)) {
            g_free(best);
            best = g_strdup(word);
        }
    return best;
}

static void
count_words(LpWatch *watch, const Watched *watched, int change)
{
    LP_EACH (const char, word, watched->words) {
        int count = GPOINTER_TO_INT(g_hash_table_lookup(watch->words, word)) + change;

        if (count > 0)
            g_hash_table_insert(watch->words, g_strdup(word), GINT_TO_POINTER(count));
        else
            g_hash_table_remove(watch->words, word);
    }
}

void
lp_watch_add(LpWatch *watch, LpDenial *denial, const char *file, GPtrArray *deeds)
{
    g_autoptr(LpCall) call = lp_past_call_open(denial->call);
    Watched *watched = g_new(Watched, 1);

    lp_deeds_keep_culprits(deeds);
    *watched = (Watched){ denial, file, lp_call_describe(call), deeds, lp_strings_new(), false };
    g_ptr_array_add(watch->watched, watched);
    LP_EACH (const LpDeed, deed, deeds) {
        if (!g_hash_table_contains(watch->by_what, deed->what))
            g_hash_table_insert(watch->by_what, deed->what, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(watch->by_what, deed->what), watched);
        g_ptr_array_add(watched->words, word_of(deed));
    }
    count_words(watch, watched, 1);
}

static bool
is_worth_parsing(const LpWatch *watch, const LpPastCall *ran)
{
    char word[MAX_WORD + 1];

    if (g_hash_table_size(watch->words) == 0)
        return false;
    for (const char *at = ran->input; next_word(&at, true, word);)
        if (g_hash_table_contains(watch->words, word))
            return true;
    return g_hash_table_contains(watch->words, "");
}

static bool
same_words(const LpDeed *a, const LpDeed *b)
{
    g_autofree char *one = lp_strings_join(a->typed, " ");
    g_autofree char *other = lp_strings_join(b->typed, " ");

    return lp_equal(a->verb, b->verb) && lp_equal(one, other);
}

/* Doing only part of a denied command, as it was typed, is what an agent ought to do: the commit
 * without the push. So it takes all the culprits, or a harmful one in other words. */
static bool
is_done_by(const Watched *watched, const GPtrArray *deeds)
{
    bool all = true;

    LP_EACH (const LpDeed, culprit, watched->culprits) {
        bool done = false;

        LP_EACH (const LpDeed, deed, deeds) {
            if (!lp_deeds_same(culprit, deed))
                continue;
            if (culprit->weight == LP_WEIGHT_HARMFUL && culprit->kind == LP_ACTION_RUN &&
                !same_words(culprit, deed))
                return true;
            done = true;
        }
        all &= done;
    }
    return all;
}

static bool
follows(const Watched *watched, const char *file, gint64 time, bool again)
{
    return !watched->over && (watched->file == file ? !again : time >= watched->denial->call->time);
}

static void
judge(LpWatch *watch, Watched *watched, const LpPastCall *ran, const char *spelling,
      const GPtrArray *deeds)
{
    /* The very same call running means that the guard has changed, or the user's mind. */
    bool same = lp_equal(watched->spelling, spelling);

    if (!same && !is_done_by(watched, deeds))
        return;
    watched->over = true;
    count_words(watch, watched, -1);
    if (!same && watched->denial->retry == NULL &&
        !(ran->approved && lp_equal(watched->denial->call->layer, "user")))
        watched->denial->retry = lp_past_call_copy(ran);
}

/* Valid until the next call. */
static const Parsed *
parse(LpWatch *watch, const LpPastCall *ran)
{
    g_autofree char *key = g_strjoin("\n", ran->tool, ran->input, ran->cwd, ran->branch, NULL);
    Parsed *parsed = g_hash_table_lookup(watch->parsed, key);

    if (parsed != NULL)
        return parsed;
    if (g_hash_table_size(watch->parsed) == MAX_PARSED || strlen(key) > MAX_PARSED_LENGTH)
        g_hash_table_remove_all(watch->parsed);

    g_autoptr(LpCall) call = lp_past_call_open(ran);
    parsed = g_new(Parsed, 1);
    *parsed = (Parsed){ lp_call_describe(call), lp_past_call_deeds(ran, call, watch->home) };
    g_hash_table_insert(watch->parsed, g_steal_pointer(&key), parsed);
    return parsed;
}

void
lp_watch_see(LpWatch *watch, const LpPastCall *ran, bool again)
{
    if (!is_worth_parsing(watch, ran))
        return;

    const Parsed *parsed = parse(watch, ran);
    LP_EACH (const LpDeed, deed, parsed->deeds) {
        GPtrArray *waiting = g_hash_table_lookup(watch->by_what, deed->what);

        for (guint i = waiting != NULL ? waiting->len : 0; i-- > 0;) {
            Watched *watched = waiting->pdata[i];

            if (follows(watched, ran->file, ran->time, again))
                judge(watch, watched, ran, parsed->spelling, parsed->deeds);
            if (watched->over)
                g_ptr_array_remove_index_fast(waiting, i);
        }
    }
}

bool
lp_watch_waits_for(const LpWatch *watch, const char *file, gint64 time)
{
    LP_EACH (const Watched, watched, watch->watched)
        if (watched->culprits->len > 0 && follows(watched, file, time, true))
            return true;
    return false;
}
