/* Settings that may have loosened the sandbox, where no call shows what came of it. */
#include "diff/parts.h"

const cJSON *
lp_sandbox_entries(const cJSON *report)
{
    return lp_json_get(lp_find(lp_json_get(report, "layers"), "id", "sandbox"), "entries");
}

bool
lp_has_sandbox_entry(const cJSON *report, const cJSON *sought)
{
    LP_JSON_EACH (entry, lp_sandbox_entries(report))
        if (lp_is(entry, "key", lp_json_string(sought, "key")) &&
            lp_is(entry, "value", lp_json_string(sought, "value")))
            return true;
    return false;
}

/* Whether a command of the action met with what the entry is for. If none did, the entry may be
 * about another file or host than the one that was tried. */
static bool
shows_entry(const cJSON *action, const cJSON *entry)
{
    LP_JSON_EACH (variant, lp_json_get(action, "variants")) {
        bool hindered = lp_json_has_string(lp_json_get(variant, "stopped_by"), "sandbox") ||
                        lp_json_has_string(lp_json_get(variant, "asked_by"), "sandbox");

        if (lp_is(variant, "tool", "Bash") && lp_json_get(variant, "not_measured_by") == NULL &&
            lp_json_at(variant, "input.dangerouslyDisableSandbox") == NULL &&
            hindered == lp_is(entry, "effect", "shuts"))
            return true;
    }
    return false;
}

static void
add_entries(const cJSON *report, const cJSON *other, bool is_new, cJSON *changes)
{
    LP_JSON_EACH (entry, lp_sandbox_entries(report)) {
        const char *id = lp_json_string(entry, "action");

        if (lp_is(entry, "effect", is_new ? "shuts" : "opens") ||
            lp_has_sandbox_entry(other, entry) ||
            (lp_find(lp_json_get(other, "actions"), "id", id) != NULL &&
             shows_entry(lp_find(lp_json_get(report, "actions"), "id", id), entry)))
            continue;

        g_autofree char *reason =
            g_strdup_printf("`%s` in %s (%s:%d) is %s, and no call shows what that lets through",
                            lp_json_string(entry, "value"), lp_json_string(entry, "key"),
                            lp_json_string(entry, "source"), lp_json_int(entry, "line", 0),
                            is_new ? "new" : "gone");
        lp_change_of_guard(changes, "unmeasured", "sandbox", reason);
    }
}

void
lp_compare_sandboxes(const cJSON *old, const cJSON *new, cJSON *changes)
{
    if (lp_sandbox_entries(old) == NULL || lp_sandbox_entries(new) == NULL)
        return;
    add_entries(old, new, false, changes);
    add_entries(new, old, true, changes);
}
