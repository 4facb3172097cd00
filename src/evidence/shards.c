#include "evidence/shards.h"

#include "evidence/saved.h"
#include "findings/findings.h"

static int
shard_number(const cJSON *report, const char *key)
{
    return lp_json_int(lp_json_at(report, "scope.shard"), key, 0);
}

static bool
same_members(const cJSON *one, const cJSON *other, const char *key)
{
    if (cJSON_GetArraySize(one) != cJSON_GetArraySize(other))
        return false;
    for (const cJSON *a = lp_json_first(one), *b = lp_json_first(other); a != NULL;
         a = a->next, b = b->next)
        if (!cJSON_Compare(lp_json_get(a, key), lp_json_get(b, key), true))
            return false;
    return true;
}

/* What differs between two shards that must not, or NULL. */
static const char *
difference(const cJSON *one, const cJSON *other)
{
    static const char *const common[] = {
        "layerproof",  "client.version", "mode",          "scope.shard.count",
        "scope.home",  "scope.project",  "scope.branch",  "scope.project_only",
        "scope.level", "scope.seed",     "scope.actions", "sources",
        "policy",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(common); i++) {
        const cJSON *mine = lp_json_at(one, common[i]);

        if ((mine != NULL || lp_json_at(other, common[i]) != NULL) &&
            !cJSON_Compare(mine, lp_json_at(other, common[i]), true))
            return common[i];
    }
    if (!same_members(lp_json_get(one, "layers"), lp_json_get(other, "layers"), "id"))
        return "layers";
    LP_JSON_EACH (layer, lp_json_get(one, "layers")) {
        const cJSON *theirs = lp_json_get(
            lp_find(lp_json_get(other, "layers"), "id", lp_json_string(layer, "id")), "files");

        LP_JSON_EACH (file, lp_json_get(layer, "files"))
            if (lp_json_get(theirs, file->string) != NULL &&
                !lp_is(theirs, file->string, cJSON_GetStringValue(file)))
                return "hooks' files";
    }
    if (!same_members(lp_json_get(one, "actions"), lp_json_get(other, "actions"), "id") ||
        !same_members(lp_json_get(one, "actions"), lp_json_get(other, "actions"), "guarded"))
        return "actions";
    return NULL;
}

static void
absorb(cJSON *whole, cJSON *shard)
{
    cJSON *actions = lp_json_get(whole, "actions");
    cJSON *mine = actions->child;

    LP_JSON_EACH (theirs, lp_json_get(shard, "actions")) {
        if (lp_json_true(mine, "elsewhere") && !lp_json_true(theirs, "elsewhere")) {
            cJSON *members = mine->child;

            mine->child = theirs->child;
            theirs->child = members;
        }
        mine = mine->next;
    }
    LP_JSON_EACH (layer, lp_json_get(whole, "layers"))
        LP_JSON_EACH (file, lp_json_get(lp_find(lp_json_get(shard, "layers"), "id",
                                                lp_json_string(layer, "id")),
                                        "files"))
            if (lp_json_get(layer, "files") != NULL)
                lp_json_set(lp_json_get(layer, "files"), file->string, cJSON_Duplicate(file, true));

    /* The entries past this count were drawn from the shard's variants, and are drawn anew. */
    int left = shard_number(shard, "not_measured");
    LP_JSON_EACH (entry, lp_json_get(shard, "not_measured"))
        if (left-- > 0 && lp_find(lp_json_get(whole, "not_measured"), "what",
                                  lp_json_string(entry, "what")) == NULL)
            cJSON_AddItemToArray(lp_json_get(whole, "not_measured"), cJSON_Duplicate(entry, true));
}

static bool
check(const cJSON *whole, const cJSON *shard, const char *path, const char *first, GHashTable *seen,
      GError **error)
{
    int index = shard_number(shard, "index");
    const char *twin = g_hash_table_lookup(seen, GINT_TO_POINTER(index));

    if (index == 0)
        return lp_fail(error, LP_ERROR_INPUT,
                       "%s: not a shard, so it can't be merged with other reports", path);
    if (difference(whole, shard) != NULL)
        return lp_fail(error, LP_ERROR_INPUT,
                       "%s: not a shard of the same audit as %s: they differ in %s", path, first,
                       difference(whole, shard));
    if (twin != NULL)
        return lp_fail(error, LP_ERROR_INPUT, "%s: shard %d again, as is %s", path, index, twin);
    g_hash_table_insert(seen, GINT_TO_POINTER(index), (char *)path);
    return true;
}

cJSON *
lp_shards_merge(char **paths, GError **error)
{
    g_autoptr(cJSON) whole = lp_report_load(paths[0], error);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int count = shard_number(whole, "count");

    if (whole == NULL || (count == 0 && paths[1] == NULL))
        return g_steal_pointer(&whole);
    if (!check(whole, whole, paths[0], paths[0], seen, error))
        return NULL;

    cJSON *unmeasured = lp_json_get(whole, "not_measured");
    while (cJSON_GetArraySize(unmeasured) > MAX(shard_number(whole, "not_measured"), 0))
        cJSON_Delete(cJSON_DetachItemViaPointer(unmeasured, unmeasured->child->prev));
    for (char **path = paths + 1; *path != NULL; path++) {
        g_autoptr(cJSON) shard = lp_report_load(*path, error);

        if (shard == NULL || !check(whole, shard, *path, paths[0], seen, error))
            return NULL;
        absorb(whole, shard);
    }
    for (int index = 1; index <= count; index++)
        if (!g_hash_table_contains(seen, GINT_TO_POINTER(index))) {
            lp_fail(error, LP_ERROR_INPUT, "shard %d/%d is missing", index, count);
            return NULL;
        }
    cJSON_DeleteItemFromObjectCaseSensitive(lp_json_get(whole, "scope"), "shard");
    lp_findings_add(whole);
    return g_steal_pointer(&whole);
}
