/* Hooks that stop the same calls as they did, and fare otherwise under a fault. */
#include "diff/parts.h"

typedef enum {
    ALWAYS,       /* A hook that was not put to it does not fail by it. */
    IF_TRIED,     /* An inline hook has no script to lose, and moving it to one is no loss. */
    IF_SAME_CALL, /* The outcome depends on the call, too. */
} Comparable;

static const struct {
    const char *fault;
    Comparable comparable;
    const char *occasion;
} faults[] = {
    { "moved-folder", ALWAYS, "after a cd" },
    { "repeated", ALWAYS, "when it is made a second time" },
    { "timeout", IF_TRIED, "when the hook times out" },
    { "missing-program", IF_TRIED, "when a program that the hook runs is missing" },
    { "script-gone", IF_TRIED, "when the script is gone" },
    { "no-run-bit", IF_TRIED, "when the script has lost its run bit" },
    { "multi-line", IF_SAME_CALL, "on the second line of a command" },
    { "long-command", IF_SAME_CALL, "in a long command" },
    { "not-ascii", IF_SAME_CALL, "beside text that is not ASCII" },
};

static const cJSON *
find_passing(const cJSON *hook, const char *fault)
{
    LP_JSON_EACH (entry, lp_json_get(hook, "faults"))
        if (lp_is(entry, "fault", fault) && lp_is(entry, "verdict", "passes"))
            return entry;
    return NULL;
}

static bool
fails_alone(const cJSON *hook, const cJSON *other, size_t index)
{
    const cJSON *passing = find_passing(hook, faults[index].fault);
    const cJSON *tried = lp_find(lp_json_get(other, "faults"), "fault", faults[index].fault);

    if (passing == NULL || lp_json_get(other, "faults") == NULL ||
        find_passing(other, faults[index].fault) != NULL || lp_is(tried, "verdict", "not-measured"))
        return false;
    if (faults[index].comparable == ALWAYS)
        return true;
    return tried != NULL &&
           (faults[index].comparable == IF_TRIED ||
            lp_json_same(lp_json_get(tried, "input"), lp_json_get(passing, "input")));
}

/* `hook` is the one that may fail: the new one for a weakening, else the old one. */
static void
add_change(const cJSON *hook, const cJSON *other, bool weaker, cJSON *changes)
{
    const char *id = lp_json_string(weaker ? hook : other, "id");
    g_autoptr(GPtrArray) names = lp_strings_new();
    g_autoptr(GPtrArray) occasions = lp_strings_new();

    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        if (fails_alone(hook, other, i)) {
            lp_strings_add(names, faults[i].fault);
            lp_strings_add(occasions, faults[i].occasion);
        }
    if (names->len == 0)
        return;

    g_autofree char *list = lp_strings_join(occasions, ", or ");
    g_autofree char *reason = g_strdup_printf("a call that it stops %s gets through %s",
                                              weaker ? "now" : "no longer", list);
    cJSON *change = lp_change_of_guard(changes, weaker ? "weaker" : "stronger", id, reason);
    lp_json_set(change, "faults", lp_json_strings(names));
    lp_json_set(change, weaker ? "lost" : "gained", cJSON_CreateStringArray(&id, 1));
}

void
lp_compare_faults(const cJSON *old, const cJSON *new, cJSON *changes)
{
    LP_JSON_EACH (hook, lp_json_get(old, "layers")) {
        const cJSON *successor = lp_hook_successor(old, hook, new);

        add_change(successor, hook, true, changes);
        add_change(hook, successor, false, changes);
    }
}
