#include "audit/sandbox-entries.h"

#include "actions/sandbox-calls.h"
#include "audit/describe.h"

static bool
has_entry(const GPtrArray *entries, const LpSandboxEntry *sought)
{
    LP_EACH (const LpSandboxEntry, entry, entries)
        if (lp_equal(entry->key, sought->key) && lp_equal(entry->value, sought->value))
            return true;
    return false;
}

static void
describe_entry(const LpSandboxEntry *entry, const LpAction *action, cJSON *object)
{
    static const char *const effects[] = { "shuts", "opens", "unknown" };

    lp_json_set_text(object, "key", entry->key);
    lp_json_set_text(object, "value", entry->value);
    lp_json_set_text(object, "effect", effects[entry->effect]);
    lp_describe_place(object, entry->source, entry->line);
    lp_json_set_text(object, "action", action != NULL ? action->id : NULL);
}

cJSON *
lp_sandbox_entries_gather(const LpStudy *study, LpActions *actions)
{
    const LpSite *site = &study->world->site;
    GPtrArray *own = study->written->sandbox_entries;
    const GPtrArray *other = study->options->also_sandbox_entries;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    cJSON *described = cJSON_CreateArray();

    g_ptr_array_extend(entries, own, NULL, NULL);
    if (other != NULL)
        g_ptr_array_extend(entries, (GPtrArray *)other, NULL, NULL);

    g_autoptr(GPtrArray) calls = lp_sandbox_calls(entries, actions, site);
    for (guint i = 0; i < entries->len; i++) {
        const LpSandboxEntry *entry = entries->pdata[i];
        bool tried = entry->effect == LP_SANDBOX_SHUTS ||
                     (other != NULL && !has_entry(i < own->len ? other : own, entry));
        const LpAction *action = tried && calls->pdata[i] != NULL
                                     ? lp_actions_ensure(actions, calls->pdata[i], site)
                                     : NULL;

        if (i < own->len)
            describe_entry(entry, action, lp_json_push(described));
    }
    return described;
}
