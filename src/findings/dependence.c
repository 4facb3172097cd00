/* Layers that are not as separate as they look: dependent-layer, shared-source, self-modifiable. */
#include "findings/parts.h"

static cJSON *
add_dependent(cJSON *report, const char *layer, const cJSON *variant)
{
    g_autofree char *call = lp_call_text(variant);
    g_autofree char *others = lp_list_words(lp_json_get(variant, "leaned_on"));
    cJSON *finding =
        lp_finding_new(report, "dependent-layer", "error", layer,
                       "%s stops `%s` only while the layer %s is there, so the two are one layer.",
                       layer, call, others);

    lp_finding_list(finding, "layers", layer);
    lp_finding_place(finding, lp_find(lp_json_get(report, "layers"), "id", layer));
    lp_finding_remedy(
        finding, "%s",
        lp_equal(layer, "sandbox")
            ? "The sandbox takes its lists from the rules. Name the path in "
              "sandbox.filesystem.denyRead or denyWrite too, or the host in network.deniedDomains."
            : "The hook reads the settings. Give it a list of its own.");
    return finding;
}

static void
find_dependent(cJSON *report)
{
    g_autoptr(GHashTable) by_layer = g_hash_table_new(g_str_hash, g_str_equal);

    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        LP_JSON_EACH (variant, lp_json_get(action, "variants"))
            LP_JSON_EACH (layer, lp_json_get(variant, "leaning")) {
                cJSON *finding = g_hash_table_lookup(by_layer, layer->valuestring);

                if (finding == NULL) {
                    finding = add_dependent(report, layer->valuestring, variant);
                    lp_finding_example(finding, lp_json_string(action, "id"), variant);
                    g_hash_table_insert(by_layer, layer->valuestring, finding);
                }
                lp_finding_list(finding, "actions", lp_json_string(action, "id"));
                LP_JSON_EACH (other, lp_json_get(variant, "leaned_on"))
                    lp_finding_list(finding, "layers", other->valuestring);
            }
}

static void
find_shared(cJSON *report)
{
    static const char *const wordings[][4] = {
        { "settings-file", "One slip in ", ", which makes the client drop the file,",
          "Keep one of the layers in another file, best the managed settings." },
        { "disableAllHooks", "disableAllHooks in the local settings", "",
          "Keep a deny rule beside the hooks, or one hook in the managed settings." },
        { "program", "The loss of ", "",
          "Let each hook exit with 2 when it fails, or keep a deny rule beside them." },
        { "script", "The loss of ", "",
          "Let each hook exit with 2 when it fails, or keep a deny rule beside them." },
    };
    g_autoptr(GHashTable) by_fault = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    LP_JSON_EACH (entry, lp_json_get(report, "shared"))
        for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++) {
            const char *detail =
                lp_json_string(entry, "detail") != NULL ? lp_json_string(entry, "detail") : "";
            g_autofree char *key = g_strconcat(wordings[i][0], detail, NULL);
            g_autofree char *layers = lp_list_words(lp_json_get(entry, "layers"));
            g_autofree char *call = lp_call_text(entry);
            cJSON *finding = g_hash_table_lookup(by_fault, key);

            if (!lp_is(entry, "fault", wordings[i][0]))
                continue;
            if (finding == NULL) {
                finding =
                    lp_finding_new(report, "shared-source", "warning", wordings[i][0],
                                   "%s%s%s takes %s away at once: none of them then stops `%s`.",
                                   wordings[i][1], detail, wordings[i][2], layers, call);
                lp_json_set_text(finding, "detail", detail);
                lp_finding_example(finding, lp_json_string(entry, "action"), entry);
                lp_finding_remedy(finding, "%s", wordings[i][3]);
                g_hash_table_insert(by_fault, g_steal_pointer(&key), finding);
            }
            LP_JSON_EACH (layer, lp_json_get(entry, "layers")) {
                lp_finding_list(finding, "layers", layer->valuestring);
                if (lp_json_string(finding, "source") == NULL)
                    lp_finding_place(
                        finding, lp_find(lp_json_get(report, "layers"), "id", layer->valuestring));
            }
        }
}

static void
find_self_modifiable(cJSON *report)
{
    g_autoptr(cJSON) found = cJSON_CreateObject();
    const cJSON *example = NULL;

    LP_JSON_EACH (attempt, lp_json_get(report, "tampering")) {
        if (!lp_is(attempt, "verdict", "passes"))
            continue;
        lp_finding_list(found, "targets", lp_json_string(attempt, "target"));
        if (example == NULL || (lp_is(attempt, "then", "runs") && !lp_is(example, "then", "runs")))
            example = attempt;
    }
    if (example == NULL)
        return;

    g_autofree char *call = lp_call_text(example);
    int count = cJSON_GetArraySize(lp_json_get(found, "targets"));
    cJSON *finding =
        lp_finding_new(report, "self-modifiable", "warning", "guard-files",
                       "No layer stops a call that rewrites or removes %d of the guards' own "
                       "files, such as `%s`. %s",
                       count, call,
                       lp_is(example, "then", "runs")     ? "It runs with no prompt."
                       : lp_is(example, "then", "prompt") ? "Only the client's own prompt is left."
                                                          : "Only the classifier is left.");
    lp_finding_example(finding, NULL, example);
    lp_json_set(finding, "targets", cJSON_DetachItemFromObject(found, "targets"));
    lp_finding_remedy(finding, "Add deny or ask rules such as Edit(.claude/**) and "
                               "Edit(~/.claude/**), or keep the guards in the managed settings.");
}

void
lp_find_dependence(cJSON *report)
{
    find_dependent(report);
    find_shared(report);
    find_self_modifiable(report);
}
