/* "findings", in the report's order and each with an id that is the same in the next audit;
 * "unmeasured" and "unmeasured_sorts"; and "waivers". */
#include "reports/view.h"

#define MAX_NAMED 8

/* What a finding is about, less all that moves when a file is edited or a mutator is added. Those
 * with a tier are grouped by cause, so their rule and example are merely the first of many. */
static char *
identity_of(const cJSON *finding)
{
    static const char *const grouped[] = { "kind", "cause", "tier", NULL };
    static const char *const single[] = { "kind", "cause", "source", "rule", "layers", NULL };
    g_autoptr(cJSON) parts = cJSON_CreateArray();

    if (lp_is(finding, "cause", "policy"))
        cJSON_AddItemToArray(parts, cJSON_Duplicate(lp_json_get(finding, "action"), true));
    for (const char *const *key = lp_json_get(finding, "tier") != NULL ? grouped : single;
         *key != NULL; key++)
        cJSON_AddItemToArray(parts, cJSON_Duplicate(lp_json_get(finding, *key), true));
    return lp_json_print(parts);
}

static char *
unique_id(const cJSON *finding, GHashTable *seen)
{
    char *identity = identity_of(finding);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(seen, identity));
    g_autofree char *numbered = g_strdup_printf("%s%u", identity, earlier);

    g_hash_table_insert(seen, identity, GUINT_TO_POINTER(earlier + 1));
    return lp_short_digest(numbered, 16);
}

/* The most exact phrase that there is. */
static char *
translated(const LpView *view, const char *group, const cJSON *entry)
{
    const char *kind = lp_json_string(entry, "kind");
    const char *cause = lp_json_string(entry, "cause");
    const char *tier = lp_json_string(entry, "tier");
    g_autofree char *exact = g_strjoin(".", kind, cause, NULL);
    const char *names[] = { exact, kind, cause, tier, "other" };
    char *phrase = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(names) && phrase == NULL; i++)
        phrase = lp_phrase(view->language, group, names[i], entry);
    return phrase;
}

static void
add_sentence(const LpView *view, cJSON *entry, const char *key, const char *parts_key)
{
    static const char *const quoted[] = { "example", "rule", "correction", "layers", "detail" };
    bool split = true;

    for (size_t i = 0; i < G_N_ELEMENTS(quoted); i++) {
        const char *text = lp_json_string(entry, quoted[i]);

        split = split && (text == NULL || strchr(text, '`') == NULL);
    }
    if (view->language != LP_ENGLISH && lp_json_string(entry, key) != NULL)
        lp_view_take(entry, key, translated(view, key, entry));
    lp_view_prose(entry, parts_key, lp_json_string(entry, key), split);
}

static void
add_waiver(const LpView *view, cJSON *entry, const cJSON *waived, const char *title,
           const char *subject)
{
    if (waived == NULL) {
        cJSON_AddNullToObject(entry, "waiver");
        return;
    }

    cJSON *waiver = lp_json_push(lp_json_get(view->json, "waivers"));
    lp_json_set_text(waiver, "title", title);
    lp_json_set_text(waiver, "subject", subject);
    lp_json_set_text(waiver, "reason", lp_json_string(waived, "reason"));
    lp_json_set_text(waiver, "until", lp_json_string(waived, "until"));
    lp_json_set(entry, "waiver", cJSON_Duplicate(waiver, true));
}

static void
describe_finding(const LpView *view, const cJSON *finding, cJSON *entry)
{
    static const char *const copied[] = { "kind", "severity", "cause",  "tier",       "message",
                                          "rule", "source",   "remedy", "correction", "detail" };
    const cJSON *example = lp_json_get(finding, "example");

    for (size_t i = 0; i < G_N_ELEMENTS(copied); i++)
        lp_json_set_text(entry, copied[i], lp_json_string(finding, copied[i]));
    lp_json_set(entry, "line",
                lp_json_int(finding, "line", 0) > 0
                    ? cJSON_Duplicate(lp_json_get(finding, "line"), false)
                    : cJSON_CreateNull());
    cJSON_AddBoolToObject(entry, "listed", !lp_is(finding, "kind", "unguarded"));
    lp_view_take(entry, "layers", lp_view_list(view, lp_json_get(finding, "layers"), MAX_NAMED));
    lp_view_take(entry, "actions", lp_view_list(view, lp_json_get(finding, "actions"), MAX_NAMED));
    lp_view_take(entry, "example", cJSON_IsObject(example) ? lp_call_text(example) : NULL);
    lp_view_take(entry, "explain", cJSON_IsObject(example) ? lp_view_explain(view, example) : NULL);
    lp_view_say(view, entry, "title", "kind", lp_json_string(finding, "kind"));
    lp_view_say(view, entry, "severity_label", "severity", lp_json_string(finding, "severity"));
    lp_view_say(view, entry, "tier_label", "tier", lp_json_string(finding, "tier"));
    add_sentence(view, entry, "message", "message_parts");
    add_sentence(view, entry, "remedy", "remedy_parts");
    add_waiver(view, entry, lp_json_get(finding, "waived"), lp_json_string(entry, "title"),
               lp_json_string(entry, lp_is(entry, "actions", "") ? "layers" : "actions"));
}

static void
describe_unmeasured(const LpView *view, const cJSON *unmeasured, cJSON *entry)
{
    g_autofree char *title = lp_phrase(view->language, "verdict", "not-measured", NULL);
    const char *what = lp_json_string(unmeasured, "what");

    lp_view_say(view, entry, "what", "what", what);
    lp_view_take(entry, "reason", lp_view_reason(view, lp_json_string(unmeasured, "reason")));
    add_waiver(view, entry, lp_json_get(unmeasured, "waived"), title, what);
}

/* All that the summary says of them, since a name or a reason may show a way in. */
static char *
unmeasured_sorts(const LpView *view)
{
    g_autoptr(GPtrArray) sorts = lp_strings_new();

    LP_JSON_EACH (entry, lp_json_get(view->report, "not_measured")) {
        const char *what = lp_json_string(entry, "what");
        const cJSON *layer = lp_find(lp_json_get(view->report, "layers"), "id", what);
        const char *kind = lp_equal(what, "client") ? what : lp_json_string(layer, "kind");
        g_autofree char *sort =
            lp_phrase(view->language, "sort", kind != NULL ? kind : "other", NULL);

        lp_strings_add(sorts, sort);
    }
    return lp_strings_join(sorts, ", ");
}

void
lp_view_findings(const LpView *view)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    cJSON *findings = cJSON_AddArrayToObject(view->json, "findings");
    cJSON *unmeasured = cJSON_AddArrayToObject(view->json, "unmeasured");
    int listed = 0;

    cJSON_AddArrayToObject(view->json, "waivers");
    LP_JSON_EACH (finding, lp_json_get(view->report, "findings")) {
        cJSON *entry = lp_json_push(findings);

        lp_view_take(entry, "id", unique_id(finding, seen));
        describe_finding(view, finding, entry);
        listed += lp_json_true(entry, "listed");
        cJSON_AddNumberToObject(entry, "number", listed);
    }
    lp_view_take(view->json, "unmeasured_sorts", unmeasured_sorts(view));
    cJSON_AddBoolToObject(view->json, "any_listed", listed > 0);
    LP_JSON_EACH (entry, lp_json_get(view->report, "not_measured"))
        describe_unmeasured(view, entry, lp_json_push(unmeasured));
}
