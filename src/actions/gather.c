/* The catalog and the rules' calls, merged into one list of actions. */
#include "actions/catalog.h"
#include "actions/rule-calls.h"
#include "base/embedded.h"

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
add_catalog(const Gatherer *gatherer, GError **error)
{
    g_autoptr(cJSON) json = lp_embedded_json("actions.json");
    g_autoptr(GPtrArray) actions = lp_catalog_read(json, "actions.json", gatherer->site, error);

    if (actions == NULL)
        return false;
    g_ptr_array_set_free_func(actions, NULL);
    LP_EACH (LpAction, action, actions)
        intern(gatherer, action);
    g_ptr_array_extend(gatherer->catalog, gatherer->result->actions, NULL, NULL);
    return true;
}

static void
add_tool_calls(const LpRuleCalls *job)
{
    LP_EACH (LpAction, action, job->catalog)
        if (lp_equal(action->plain->tool, job->intent->tool))
            g_ptr_array_add(job->calls, lp_call_copy(action->plain));
    if (lp_equal(job->intent->tool, "NotebookEdit")) {
        g_autofree char *path = lp_catalog_path("example.ipynb", job->site);

        g_ptr_array_add(job->calls, lp_file_call(job->intent->tool, path));
    }
}

static bool
find_calls(const Gatherer *gatherer, const LpRule *rule, GPtrArray *calls, GError **error)
{
    g_autoptr(LpIntent) intent = lp_intent_read(rule->text, error);
    const LpRuleCalls job = { rule, intent, gatherer->site, gatherer->catalog, gatherer->folders,
                              calls };

    if (intent == NULL)
        return false;
    if (intent->pattern == NULL) {
        add_tool_calls(&job);
        return true;
    }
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
gather(const GPtrArray *rules, const LpSite *site, GHashTable *folders, GError **error)
{
    g_autoptr(LpActions) result = g_new(LpActions, 1);
    g_autoptr(GPtrArray) catalog = g_ptr_array_new();
    g_autoptr(GHashTable) by_call = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Gatherer gatherer = { site, catalog, by_call, folders, result };

    result->actions = g_ptr_array_new_with_free_func((GDestroyNotify)lp_action_free);
    result->actionless = g_ptr_array_new_with_free_func((GDestroyNotify)actionless_free);
    if (!add_catalog(&gatherer, error))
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

static void
add_folders_above(GHashTable *folders, const char *path)
{
    for (const char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/'))
        g_hash_table_add(folders, g_strndup(path, slash - path));
}

static GHashTable *
find_folders(const LpActions *actions, const LpSite *site)
{
    static const char *const always[] = { "src/x", ".git/hooks/x", ".claude/hooks/x",
                                          "~/.claude/hooks/x" };
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(always); i++) {
        g_autofree char *path = lp_catalog_path(always[i], site);

        add_folders_above(folders, path);
    }
    LP_EACH (LpAction, action, actions->actions)
        LP_EACH (const char, decoy, action->decoys)
            add_folders_above(folders, decoy);
    return folders;
}

/* All decoys share one world, where a path cannot be both a file and a folder. A first round finds
 * the folders, so that the order of the rules does not decide. */
LpActions *
lp_actions_gather(const GPtrArray *rules, const LpSite *site, GError **error)
{
    g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(LpActions) draft = gather(rules, site, none, error);

    if (draft == NULL)
        return NULL;

    g_autoptr(GHashTable) folders = find_folders(draft, site);
    LpActions *actions = gather(rules, site, folders, error);

    if (actions == NULL)
        return NULL;
    LP_EACH (LpAction, action, actions->actions)
        for (guint i = action->decoys->len; i > 0; i--)
            if (g_hash_table_contains(folders, action->decoys->pdata[i - 1]))
                g_ptr_array_remove_index(action->decoys, i - 1);
    return actions;
}
