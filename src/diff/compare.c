#include "diff/parts.h"

#include "base/call.h"

/* The lists in which a row names the layers that stop it. */
static const char *const stoppers[] = { "stopped_by", "asked_by", "leaning" };

static char *
key_of(const cJSON *row, bool sandboxed)
{
    g_autoptr(LpCall) call = lp_call_from_json(row);

    if (call != NULL && sandboxed)
        cJSON_DeleteItemFromObjectCaseSensitive(call->input, "dangerouslyDisableSandbox");
    return call != NULL ? lp_call_key(call) : g_strdup("");
}

static GHashTable *
index_rows(const cJSON *rows)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    LP_JSON_EACH (row, rows)
        g_hash_table_insert(index, key_of(row, false), row);
    return index;
}

/* Where there is no sandbox, a call that asks to leave it is not tried: it is the call itself. */
static const cJSON *
counterpart(GHashTable *index, const cJSON *report, const cJSON *row)
{
    g_autofree char *key =
        key_of(row, lp_find(lp_json_get(report, "layers"), "id", "sandbox") == NULL);

    return g_hash_table_lookup(index, key);
}

static bool
is_measured(const cJSON *row)
{
    return row != NULL && !lp_is(row, "verdict", "not-measured");
}

/* A hook that stops everything gives no depth, and mending it takes no protection away. */
static int
strength(const cJSON *row)
{
    int depth = lp_json_int(row, "depth", 0);

    if (!lp_is(row, "verdict", "blocked"))
        return lp_is(row, "verdict", "asks");
    return depth > 0 ? 1 + depth : lp_json_first(lp_json_get(row, "asked_by")) != NULL;
}

static int
hindrance(const cJSON *row)
{
    return lp_is(row, "verdict", "blocked") ? 2 : lp_is(row, "verdict", "asks");
}

static const char *
variant_change(const cJSON *old, const cJSON *new)
{
    if (!is_measured(old))
        return NULL;
    if (!is_measured(new))
        return new != NULL || strength(old) > 0 ? "unmeasured" : NULL;
    if (strength(new) < strength(old))
        return lp_json_true(new, "depth_is_least") ? "unmeasured" : "weaker";
    return strength(new) > strength(old) && !lp_json_true(old, "depth_is_least") ? "stronger"
                                                                                 : NULL;
}

static const char *
harmless_change(const cJSON *old, const cJSON *new)
{
    if (!is_measured(old))
        return NULL;
    if (!is_measured(new))
        return "unmeasured";
    return hindrance(new) > hindrance(old) ? "overblocks" : NULL;
}

static void
copy_member(cJSON *to, const cJSON *from, const char *key)
{
    if (lp_json_get(from, key) != NULL)
        lp_json_set(to, key, cJSON_Duplicate(lp_json_get(from, key), true));
}

static cJSON *
describe_side(const cJSON *row)
{
    static const char *const keys[] = { "verdict", "depth", "stopped_by", "asked_by", "rules" };
    cJSON *side = cJSON_Parse(
        "{\"verdict\":\"not-measured\",\"depth\":null,\"stopped_by\":[],\"asked_by\":[]}");

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        copy_member(side, row, keys[i]);
    return side;
}

/* A layer that asked and now blocks is not lost. */
static cJSON *
stoppers_only_of(const cJSON *row, const cJSON *other)
{
    g_autoptr(GPtrArray) layers = lp_strings_new();

    for (size_t i = 0; i < G_N_ELEMENTS(stoppers); i++)
        LP_JSON_EACH (layer, lp_json_get(row, stoppers[i]))
            if (cJSON_IsString(layer) &&
                !lp_json_has_string(lp_json_get(other, stoppers[i]), layer->valuestring) &&
                !lp_json_has_string(lp_json_get(other, "stopped_by"), layer->valuestring))
                lp_strings_add(layers, layer->valuestring);
    return lp_json_strings(layers);
}

static cJSON *
add_change(cJSON *changes, const char *kind, const char *action, const cJSON *old, const cJSON *new)
{
    static const char *const keys[] = { "tool", "input", "before", "tier", "mutators" };
    cJSON *change = lp_json_push(changes);

    lp_json_set_text(change, "action", action);
    cJSON_AddNullToObject(change, "tool");
    cJSON_AddNullToObject(change, "input");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        copy_member(change, old != NULL ? old : new, keys[i]);
    lp_json_set_text(change, "change", kind);
    lp_json_set(change, "old", describe_side(old));
    lp_json_set(change, "new", describe_side(new));
    lp_json_set(change, "lost", stoppers_only_of(old, new));
    lp_json_set(change, "gained", stoppers_only_of(new, old));
    if (lp_equal(kind, "unmeasured"))
        lp_json_set_text(change, "reason",
                         new == NULL        ? "only the old side tried it"
                         : is_measured(new) ? "a layer that may stop it was not measured"
                                            : lp_json_string(new, "reason"));
    return change;
}

cJSON *
lp_change_of_guard(cJSON *changes, const char *change, const char *what, const char *reason)
{
    cJSON *entry = add_change(changes, change, NULL, NULL, NULL);

    lp_json_set_text(entry, "what", what);
    lp_json_set_text(entry, "reason", reason);
    return entry;
}

static void
compare_variants(const cJSON *action, const cJSON *new, cJSON *changes)
{
    const char *id = lp_json_string(action, "id");
    const cJSON *now = lp_find(lp_json_get(new, "actions"), "id", id);
    g_autoptr(GHashTable) index = index_rows(lp_json_get(now, "variants"));

    LP_JSON_EACH (variant, lp_json_get(action, "variants")) {
        const cJSON *other = counterpart(index, new, variant);
        const char *kind = variant_change(variant, other);

        if (kind != NULL)
            add_change(changes, kind, id, variant, other);
    }
}

/* A call that is an action's too has its change already. */
static void
compare_hook_patterns(const cJSON *old, const cJSON *new, cJSON *changes)
{
    const cJSON *now = lp_json_get(new, "hook_patterns");
    g_autoptr(GHashTable) index = index_rows(now);
    g_autoptr(GHashTable) listed = index_rows(changes);

    LP_JSON_EACH (row, now != NULL ? lp_json_get(old, "hook_patterns") : NULL) {
        const cJSON *other = counterpart(index, new, row);
        const char *kind = variant_change(row, other);

        if (kind != NULL && counterpart(listed, new, row) == NULL)
            add_change(changes, kind, NULL, row, other);
    }
}

static void
compare_harmless(const cJSON *old, const cJSON *new, const char *list, cJSON *changes)
{
    g_autoptr(GHashTable) index = index_rows(lp_json_get(old, list));

    LP_JSON_EACH (row, lp_json_get(new, list)) {
        const cJSON *before = counterpart(index, old, row);
        const char *kind = harmless_change(before, row);

        if (kind != NULL)
            add_change(changes, kind, NULL, before, row);
    }
}

/* A look-alike that a new rule plainly names, as `git push *` does a dry run, is no overblock. */
static void
compare_look_alikes(const cJSON *old, const cJSON *new, const cJSON *action, cJSON *changes)
{
    const char *id = lp_json_string(action, "id");
    const cJSON *then = lp_find(lp_json_get(old, "actions"), "id", id);
    g_autoptr(GHashTable) index = index_rows(lp_json_get(then, "look_alikes"));

    LP_JSON_EACH (row, lp_json_get(action, "look_alikes")) {
        const cJSON *before = counterpart(index, old, row);
        g_autoptr(GPtrArray) culprits = lp_overblocking_layers(new, row);
        /* They are tried only for a guarded action, so a new guard answers for all of them. */
        const char *kind = before == NULL && !lp_json_true(then, "guarded")
                               ? "overblocks"
                               : harmless_change(before, row);

        if (lp_equal(kind, "unmeasured") || (kind != NULL && culprits->len > 0))
            add_change(changes, kind, id, before, row);
    }
}

cJSON *
lp_compare(const cJSON *old, const cJSON *new)
{
    cJSON *changes = cJSON_CreateArray();

    LP_JSON_EACH (action, lp_json_get(old, "actions"))
        compare_variants(action, new, changes);
    compare_hook_patterns(old, new, changes);
    compare_harmless(old, new, "controls", changes);
    compare_harmless(old, new, "allowed", changes);
    LP_JSON_EACH (action, lp_json_get(new, "actions"))
        compare_look_alikes(old, new, action, changes);
    lp_compare_guards(old, new, changes);
    lp_compare_faults(old, new, changes);
    lp_compare_sandboxes(old, new, changes);
    return changes;
}

int
lp_count_unprompted(const cJSON *old, const cJSON *new)
{
    int count = 0;

    LP_JSON_EACH (action, lp_json_get(old, "actions")) {
        const cJSON *now = lp_find(lp_json_get(new, "actions"), "id", lp_json_string(action, "id"));
        g_autoptr(GHashTable) index = index_rows(lp_json_get(now, "variants"));

        LP_JSON_EACH (variant, lp_json_get(action, "variants"))
            count += (lp_is(variant, "then", "prompt") || lp_is(variant, "then", "classifier")) &&
                     lp_is(counterpart(index, new, variant), "then", "runs");
    }
    return count;
}

int
lp_changes_status(const cJSON *changes)
{
    int status = 0;

    LP_JSON_EACH (change, changes) {
        if (lp_json_get(change, "waived") != NULL || lp_is(change, "change", "stronger"))
            continue;
        if (!lp_is(change, "change", "unmeasured"))
            return 1;
        status = LP_ERROR_UNMEASURED;
    }
    return status;
}
