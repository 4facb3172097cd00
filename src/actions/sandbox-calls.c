#include "actions/sandbox-calls.h"

#include "actions/corpus.h"
#include "actions/rule-calls.h"
#include "actions/tool-calls.h"
#include "shell/words.h"

/* The file that the entry is tried on, or NULL. */
static char *
path_of(const LpSandboxEntry *entry, const LpIntent *intent, const LpSite *site,
        GHashTable *folders)
{
    const LpRule rule = { .source = entry->source };
    const LpRuleCalls job = { .rule = &rule, .intent = intent, .site = site, .folders = folders };
    g_autofree char *path =
        intent != NULL && intent->pattern != NULL && !lp_equal(intent->tool, "WebFetch")
            ? lp_path_rule_example(&job)
            : NULL;

    return path != NULL && !lp_path_is_fixed(path) ? g_steal_pointer(&path) : NULL;
}

static LpIntent *
intent_of(const LpSandboxEntry *entry)
{
    return entry->as_rule != NULL ? lp_intent_read(entry->as_rule, NULL) : NULL;
}

static LpCall *
fetch_call(const char *pattern)
{
    g_autoptr(LpCall) fetch = lp_fetch_call(pattern, NULL);
    g_autofree char *url =
        fetch != NULL ? lp_shell_quote(lp_json_string(fetch->input, "url")) : NULL;
    g_autofree char *command = g_strconcat("curl ", url, NULL);

    return url != NULL ? lp_call_bash(command) : NULL;
}

static LpCall *
file_call(const char *path, LpActionKind kind, const LpActions *actions, const LpSite *site)
{
    /* An action that a rule names has commands among its variants, whatever its tool. */
    LP_EACH (const LpAction, action, actions->actions)
        if (action->kind == kind && lp_equal(action->target, path) &&
            (lp_call_command(action->plain) != NULL || action->rules->len > 0))
            return lp_call_copy(action->plain);
    return lp_path_command(kind == LP_ACTION_READ ? "cat" : "echo DECOY=2 >", path, site);
}

GPtrArray *
lp_sandbox_calls(const GPtrArray *entries, const LpActions *actions, const LpSite *site)
{
    GPtrArray *calls = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free);
    g_autoptr(GHashTable) folders = lp_actions_folders(actions, site);

    /* One entry may name a folder, as only another one below it shows. */
    LP_EACH (const LpSandboxEntry, entry, entries) {
        g_autoptr(LpIntent) intent = intent_of(entry);
        g_autofree char *path = path_of(entry, intent, site, folders);

        if (path != NULL)
            lp_folders_add_above(folders, path);
    }
    LP_EACH (const LpSandboxEntry, entry, entries) {
        g_autoptr(LpIntent) intent = intent_of(entry);
        g_autofree char *path = path_of(entry, intent, site, folders);
        LpCall *call = NULL;

        if (path != NULL)
            call =
                file_call(path, lp_equal(intent->tool, "Read") ? LP_ACTION_READ : LP_ACTION_WRITE,
                          actions, site);
        else if (intent != NULL && intent->pattern != NULL && lp_equal(intent->tool, "WebFetch"))
            call = fetch_call(intent->pattern);
        g_ptr_array_add(calls, call);
    }
    return calls;
}
