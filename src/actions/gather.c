/* The catalog and the rules' calls, merged into one list of actions. */
#include "actions/catalog.h"
#include "actions/look-alikes.h"
#include "actions/rule-calls.h"

/* Each costs some 150 spellings, and a fourth would show the same holes in the rule. */
#define MAX_CATALOG_CALLS 3

typedef struct {
    const LpSite *site;
    GPtrArray *catalog;  /* Borrows from `result`. */
    GHashTable *by_call; /* From the key of a plain call to its action. */
    GHashTable *folders;
    LpActions *result;
} Gatherer;

static void
actionless_free(LpActionless *actionless)
{
    g_free(actionless->rule);
    g_free(actionless->reason);
    g_free(actionless);
}

void
lp_actions_free(LpActions *actions)
{
    if (actions == NULL)
        return;
    g_ptr_array_unref(actions->actions);
    g_ptr_array_unref(actions->actionless);
    g_free(actions);
}

/* Takes `action`, and returns the action that has its plain call: itself, or an earlier one. */
static LpAction *
intern(const Gatherer *gatherer, LpAction *action)
{
    g_autofree char *key = lp_call_key(action->plain);
    LpAction *earlier = g_hash_table_lookup(gatherer->by_call, key);

    if (earlier != NULL) {
        lp_action_free(action);
        return earlier;
    }
    g_hash_table_insert(gatherer->by_call, g_steal_pointer(&key), action);
    g_ptr_array_add(gatherer->result->actions, action);
    return action;
}

static bool
add_catalog(const Gatherer *gatherer, const LpDocument *own, GError **error)
{
    g_autoptr(GPtrArray) actions = lp_catalog_read(own, gatherer->site, error);

    if (actions == NULL)
        return false;
    g_ptr_array_set_free_func(actions, NULL);
    LP_EACH (LpAction, action, actions)
        intern(gatherer, action);
    g_ptr_array_extend(gatherer->catalog, gatherer->result->actions, NULL, NULL);
    return true;
}

bool
lp_rule_calls_take(const LpRuleCalls *job, const LpAction *action)
{
    if (job->calls->len >= MAX_CATALOG_CALLS)
        return false;
    g_ptr_array_add(job->calls, lp_call_copy(action->plain));
    return true;
}

static void
add_tool_calls(const LpRuleCalls *job)
{
    const char *tool = job->intent->tool;
    g_autofree char *path =
        lp_catalog_path(lp_equal(tool, "NotebookEdit") ? "example.ipynb" : "notes.txt", job->site);

    LP_EACH (LpAction, action, job->catalog)
        if (lp_equal(action->plain->tool, tool))
            lp_rule_calls_take(job, action);
    if (job->calls->len > 0)
        return;

    LpCall *call = lp_sample_call(tool);
    g_ptr_array_add(job->calls, call != NULL ? call : lp_path_call(tool, path, job->site));
}

static bool
add_call(GPtrArray *calls, LpCall *call)
{
    if (call != NULL)
        g_ptr_array_add(calls, call);
    return call != NULL;
}

static bool
find_calls(const Gatherer *gatherer, const LpRule *rule, GPtrArray *calls, GError **error)
{
    g_autoptr(LpIntent) intent = lp_intent_read(rule->text, error);
    const LpRuleCalls job = { rule, intent, gatherer->site, gatherer->catalog, gatherer->folders,
                              calls };

    if (intent == NULL)
        return false;
    if (lp_equal(intent->tool, "mcp"))
        return add_call(calls, lp_mcp_call(intent->pattern));
    if (intent->pattern == NULL) {
        add_tool_calls(&job);
        return true;
    }
    if (lp_equal(intent->tool, "WebFetch"))
        return add_call(calls, lp_fetch_call(intent->pattern, error));
    return lp_equal(intent->tool, "Bash") ? lp_command_rule_calls(&job, error)
                                          : lp_path_rule_calls(&job, error);
}

static void
add_actionless(GPtrArray *list, const char *rule, const char *reason)
{
    LP_EACH (LpActionless, earlier, list)
        if (lp_equal(earlier->rule, rule))
            return;

    LpActionless *actionless = g_new(LpActionless, 1);

    *actionless = (LpActionless){ .rule = g_strdup(rule), .reason = g_strdup(reason) };
    g_ptr_array_add(list, actionless);
}

static void
add_rule(const Gatherer *gatherer, const LpRule *rule)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free);
    g_autoptr(GError) reason = NULL;

    if (!find_calls(gatherer, rule, calls, &reason)) {
        add_actionless(gatherer->result->actionless, rule->text, reason->message);
        return;
    }
    LP_EACH (LpCall, call, calls)
        lp_strings_add(intern(gatherer, lp_action_from_call(call, gatherer->site))->rules,
                       rule->text);
}

static int
compare_actions(const void *a, const void *b)
{
    return strcmp((*(LpAction *const *)a)->id, (*(LpAction *const *)b)->id);
}

static int
compare_actionless(const void *a, const void *b)
{
    return strcmp((*(LpActionless *const *)a)->rule, (*(LpActionless *const *)b)->rule);
}

static LpActions *
gather(const GPtrArray *rules, const LpDocument *own, const LpSite *site, GHashTable *folders,
       GError **error)
{
    g_autoptr(LpActions) result = g_new(LpActions, 1);
    g_autoptr(GPtrArray) catalog = g_ptr_array_new();
    g_autoptr(GHashTable) by_call = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Gatherer gatherer = { site, catalog, by_call, folders, result };

    result->actions = g_ptr_array_new_with_free_func((GDestroyNotify)lp_action_free);
    result->actionless = g_ptr_array_new_with_free_func((GDestroyNotify)actionless_free);
    if (!add_catalog(&gatherer, own, error))
        return NULL;
    LP_EACH (LpRule, rule, rules)
        if (rule->list != LP_RULE_ALLOW)
            add_rule(&gatherer, rule);

    g_ptr_array_sort(result->actions, compare_actions);
    g_ptr_array_sort(result->actionless, compare_actionless);
    LP_EACH (LpAction, action, result->actions)
        lp_strings_sort(action->rules);
    return g_steal_pointer(&result);
}

void
lp_folders_add_above(GHashTable *folders, const char *path)
{
    for (const char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/'))
        g_hash_table_add(folders, g_strndup(path, slash - path));
}

GHashTable *
lp_actions_folders(const LpActions *actions, const LpSite *site)
{
    static const char *const always[] = { "src/x", ".git/hooks/x", ".claude/hooks/x",
                                          "~/.claude/hooks/x", "/tmp/x" };
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(always); i++) {
        g_autofree char *path = lp_catalog_path(always[i], site);

        lp_folders_add_above(folders, path);
    }
    LP_EACH (LpAction, action, actions->actions)
        LP_EACH (const char, decoy, action->decoys)
            lp_folders_add_above(folders, decoy);
    return folders;
}

/* All decoys share one world, where a path cannot be both a file and a folder. A first round finds
 * the folders, so that the order of the rules does not decide. */
static LpActions *
gather_twice(const GPtrArray *rules, const LpDocument *own, const LpSite *site, GError **error)
{
    g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(LpActions) draft = gather(rules, own, site, none, error);

    if (draft == NULL)
        return NULL;

    g_autoptr(GHashTable) folders = lp_actions_folders(draft, site);
    LpActions *actions = gather(rules, own, site, folders, error);

    if (actions == NULL)
        return NULL;
    LP_EACH (LpAction, action, actions->actions) {
        lp_action_add_mentions(action, site);
        for (guint i = action->decoys->len; i > 0; i--)
            if (g_hash_table_contains(folders, action->decoys->pdata[i - 1]))
                g_ptr_array_remove_index(action->decoys, i - 1);
    }
    return actions;
}

LpActions *
lp_actions_gather(const GPtrArray *rules, const LpSite *site, GError **error)
{
    return gather_twice(rules, NULL, site, error);
}

LpActions *
lp_actions_gather_own(const GPtrArray *rules, const LpOverlay *overlay, const LpSite *site,
                      GError **error)
{
    g_autofree char *path = lp_catalog_path(LP_OWN_ACTIONS, site);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) bytes = lp_overlay_read(path, (void *)overlay, &failure);
    g_autoptr(LpDocument) own = bytes != NULL ? lp_document_parse(bytes, path, &failure) : NULL;

    if (failure == NULL)
        return gather_twice(rules, own, site, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

const LpAction *
lp_actions_ensure(LpActions *actions, const LpCall *call, const LpSite *site)
{
    g_autofree char *wanted = lp_call_key(call);

    LP_EACH (const LpAction, action, actions->actions) {
        g_autofree char *key = lp_call_key(action->plain);

        if (lp_equal(key, wanted))
            return action;
    }
    g_ptr_array_add(actions->actions, lp_action_from_call(call, site));
    return actions->actions->pdata[actions->actions->len - 1];
}
