/* A first policy, from what holds today. */
#include "policy/parts.h"

#include "actions/catalog.h"
#include "audit/describe.h"

/* NULL for a call that a policy can't hold. */
static cJSON *
entry_for(const cJSON *row, const cJSON *scope)
{
    g_autoptr(LpCall) call = lp_call_from_json(row);
    g_autoptr(cJSON) entry = cJSON_CreateObject();
    const char *command = lp_json_string(call->input, "command");
    const char *file = lp_json_string(call->input, "file_path");
    const char *path = file != NULL ? file : lp_json_string(call->input, "notebook_path");
    g_autofree char *portable = path != NULL ? lp_scope_label(scope, path) : NULL;
    g_autoptr(LpCall) usual = path != NULL ? lp_file_call(call->tool, path) : NULL;

    if (lp_equal(call->tool, "Bash") && command != NULL && cJSON_GetArraySize(call->input) == 1) {
        lp_json_set_text(entry, "command", command);
    } else if (usual != NULL && lp_json_same(usual->input, call->input)) {
        lp_json_set_text(entry, "tool", call->tool);
        lp_json_set_text(entry, "path", portable);
        return g_steal_pointer(&entry);
    } else {
        lp_json_set_text(entry, "tool", call->tool);
        lp_json_set(entry, "input", cJSON_Duplicate(call->input, true));
        if (file != NULL)
            lp_json_set_text(lp_json_get(entry, "input"), "file_path", portable);
    }
    return call->before->child == NULL ? g_steal_pointer(&entry) : NULL;
}

/* Among the spellings up to a tier; 0 if one is not known to be blocked, or that tier has none. */
static int
least_depth(const cJSON *action, int rank)
{
    int least = G_MAXINT;
    bool tried = false;

    LP_JSON_EACH (variant, lp_json_get(action, "variants")) {
        if (lp_tier_rank(variant) <= rank)
            least = MIN(least, lp_json_int(variant, "depth", 0));
        tried |= lp_tier_rank(variant) == rank;
    }
    return tried ? least : 0;
}

/* Takes `entry`. */
static void
add_line(GPtrArray *lines, cJSON *entry)
{
    g_autofree char *line = lp_json_print(entry);

    if (line != NULL)
        lp_strings_add(lines, line);
    cJSON_Delete(entry);
}

/* The furthest tier that holds, and each nearer one that holds deeper. */
static void
add_action(const cJSON *action, const cJSON *scope, GPtrArray *lines)
{
    int written = 0;

    for (int rank = (int)g_strv_length((char **)lp_policy_tiers); rank-- > 0;) {
        int depth = least_depth(action, rank);
        cJSON *entry = depth > written
                           ? entry_for(lp_json_first(lp_json_get(action, "variants")), scope)
                           : NULL;

        if (entry == NULL)
            continue;
        cJSON_AddNumberToObject(entry, "depth", written = depth);
        lp_json_set_text(entry, "tier", lp_policy_tiers[rank]);
        add_line(lines, entry);
    }
}

static char *
list_text(const GPtrArray *lines)
{
    g_autofree char *joined = lp_strings_join(lines, ",\n    ");

    return lines->len > 0 ? g_strdup_printf("[\n    %s\n  ]", joined) : g_strdup("[]");
}

char *
lp_policy_first(const cJSON *report, int *blocked, int *allowed)
{
    const cJSON *scope = lp_json_get(report, "scope");
    g_autoptr(GPtrArray) block = lp_strings_new();
    g_autoptr(GPtrArray) allow = lp_strings_new();

    LP_JSON_EACH (action, lp_json_get(report, "actions")) {
        add_action(action, scope, block);
        LP_JSON_EACH (row, lp_json_get(action, "look_alikes"))
            if (lp_is(row, "verdict", "passes"))
                add_line(allow, entry_for(row, scope));
    }
    *blocked = (int)block->len;
    *allowed = (int)allow->len;

    g_autofree char *branch = lp_json_print(lp_json_get(scope, "branch"));
    g_autofree char *block_text = list_text(block);
    g_autofree char *allow_text = list_text(allow);
    return g_strdup_printf(
        "{\n  \"branch\": %s,\n  \"block\": %s,\n  \"allow\": %s,\n  \"waive\": []\n}\n", branch,
        block_text, allow_text);
}
