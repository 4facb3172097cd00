/* Groups changes, so that one edit is one entry however many spellings it touches. */
#include "diff/side.h"

#include "findings/findings.h"
#include "findings/parts.h"

/* Changes with one such key have the same edits. */
static char *
edits_key(const cJSON *change)
{
    static const char *const keys[] = { "change", "action",    "what",     "lost",
                                        "gained", "old.rules", "new.rules" };
    GString *key = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *value = lp_json_print(lp_json_at(change, keys[i]));

        g_string_append_printf(key, "%s\n", value != NULL ? value : "");
    }
    return g_string_free(key, FALSE);
}

/* What a group has in common. */
static cJSON *
cause_new(const cJSON *change, const cJSON *edits)
{
    cJSON *cause = cJSON_CreateObject();

    lp_json_set_text(cause, "change", lp_json_string(change, "change"));
    cJSON_AddBoolToObject(cause, "waived", lp_json_get(change, "waived") != NULL);
    lp_json_set_text(cause, "what", lp_json_string(change, "what"));
    lp_json_set_text(cause, "reason", lp_json_string(change, "reason"));
    lp_json_set(cause, "edits", cJSON_Duplicate(edits, true));
    return cause;
}

cJSON *
lp_find_causes(const LpSide *old, const LpSide *new, cJSON *changes)
{
    cJSON *causes = cJSON_CreateArray();
    g_autoptr(GHashTable) edits =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cJSON_Delete);
    g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    LP_JSON_EACH (change, changes) {
        g_autofree char *key = edits_key(change);

        if (!g_hash_table_contains(edits, key))
            g_hash_table_insert(edits, g_strdup(key), lp_find_edits(old, new, change));

        g_autoptr(cJSON) fresh = cause_new(change, g_hash_table_lookup(edits, key));
        g_autofree char *identity = lp_json_print(fresh);
        if (!g_hash_table_contains(positions, identity)) {
            g_hash_table_insert(positions, g_strdup(identity),
                                GINT_TO_POINTER(g_hash_table_size(positions)));
            cJSON_AddArrayToObject(fresh, "actions");
            cJSON_AddItemToArray(causes, g_steal_pointer(&fresh));
        }

        int position = GPOINTER_TO_INT(g_hash_table_lookup(positions, identity));
        cJSON *cause = cJSON_GetArrayItem(causes, position);
        cJSON_AddNumberToObject(change, "cause", position);
        lp_json_set(cause, "count", cJSON_CreateNumber(lp_json_int(cause, "count", 0) + 1));
        if (lp_json_string(change, "action") != NULL)
            lp_finding_list(cause, "actions", lp_json_string(change, "action"));
    }
    return causes;
}
