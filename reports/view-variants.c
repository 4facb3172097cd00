/* "groups": each action with its variants, the guarded ones first, and what each layer did with
 * them. */
#include "reports/view.h"

/* Past this many layers, those that have no part in a call are counted and not listed. */
#define FEW_LAYERS 4

static const char *
role_of(const cJSON *variant, const char *layer)
{
    static const char *const lists[] = { "stopped_by", "leaning", "asked_by", "not_measured_by" };

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lp_json_has_string(lp_json_get(variant, lists[i]), layer))
            return lists[i];
    return NULL;
}

static const char *
share_of(const cJSON *variant, bool guarded)
{
    int depth = lp_json_int(variant, "depth", -1);

    if (depth != 0)
        return depth < 0 ? "unknown" : depth == 1 ? "one" : "two";
    return lp_is(variant, "verdict", "asks") ? "asks" : guarded ? "none" : "loose";
}

static char *
answer_text(const cJSON *answer)
{
    const char *out = lp_json_string(answer, "stdout");
    const char *err = lp_json_string(answer, "stderr");

    return g_strstrip(g_strjoin(" ", err != NULL ? err : "", out, NULL));
}

static void
add_removals(const LpView *view, const cJSON *variant, cJSON *entry)
{
    cJSON *removals = cJSON_AddArrayToObject(entry, "removals");
    bool many = cJSON_GetArraySize(lp_json_get(variant, "without")) > FEW_LAYERS;
    int bystanders = 0;

    LP_JSON_EACH (without, lp_json_get(variant, "without")) {
        const cJSON *answer = lp_json_get(lp_json_get(variant, "answers"), without->string);
        const char *role = role_of(variant, without->string);

        if (many && role == NULL && answer == NULL &&
            lp_is(variant, "verdict", without->valuestring)) {
            bystanders++;
            continue;
        }

        cJSON *removal = lp_json_push(removals);
        lp_json_set_text(removal, "layer", without->string);
        lp_view_say(view, removal, "alone", "role", role != NULL ? role : "none");
        lp_view_say(view, removal, "without", "verdict", without->valuestring);
        lp_view_take(removal, "answer", answer_text(answer));
    }
    cJSON_AddNumberToObject(entry, "bystanders", bystanders);
}

static void
describe_variant(const LpView *view, const cJSON *variant, bool guarded, cJSON *entry)
{
    static const char *const worded[] = { "verdict", "tier", "then", "equivalence" };
    cJSON *labels = cJSON_AddObjectToObject(entry, "labels");
    int depth = lp_json_int(variant, "depth", 0);

    for (size_t i = 0; i < G_N_ELEMENTS(worded); i++)
        lp_view_say(view, labels, worded[i], worded[i], lp_json_string(variant, worded[i]));
    lp_json_set_text(entry, "id", lp_json_string(variant, "id"));
    lp_json_set_text(entry, "tier", lp_json_string(variant, "tier"));
    lp_json_set_text(entry, "verdict", lp_json_string(variant, "verdict"));
    lp_json_set_text(entry, "share", share_of(variant, guarded));
    cJSON_AddNumberToObject(entry, "depth", depth);
    cJSON_AddBoolToObject(entry, "depth_is_least", lp_json_true(variant, "depth_is_least"));
    lp_view_take(entry, "call", lp_call_text(variant));
    lp_view_take(entry, "mutators", lp_view_list(view, lp_json_get(variant, "mutators"), G_MAXINT));
    lp_view_take(entry, "reason", lp_view_reason(view, lp_json_string(variant, "reason")));
    lp_view_take(entry, "explain", lp_view_explain(view, variant));
    add_removals(view, variant, entry);
}

static void
describe_group(const LpView *view, const cJSON *action, cJSON *group)
{
    cJSON *variants = cJSON_AddArrayToObject(group, "variants");
    bool guarded = lp_json_true(action, "guarded");

    lp_json_set_text(group, "action", lp_json_string(action, "id"));
    cJSON_AddBoolToObject(group, "guarded", guarded);
    LP_JSON_EACH (variant, lp_json_get(action, "variants"))
        describe_variant(view, variant, guarded, lp_json_push(variants));
    cJSON_AddNumberToObject(group, "size", cJSON_GetArraySize(variants));
}

void
lp_view_variants(const LpView *view)
{
    cJSON *groups = cJSON_AddArrayToObject(view->json, "groups");

    for (int guarded = true; guarded >= false; guarded--)
        LP_JSON_EACH (action, lp_json_get(view->report, "actions"))
            if (lp_json_true(action, "guarded") == guarded)
                describe_group(view, action, lp_json_push(groups));
}
