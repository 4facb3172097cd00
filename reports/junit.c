/* Three suites: a case for each guarded action, for each finding, and for each thing that was not
 * measured. A case fails or errs exactly when it makes the audit's exit status 1 or 3. */
#include "reports/formats.h"

static void
raise_count(cJSON *object, const char *key)
{
    lp_json_set(object, key, cJSON_CreateNumber(lp_json_int(object, key, 0) + 1));
}

static cJSON *
add_suite(cJSON *document, const char *name)
{
    cJSON *suite = lp_skeleton("{'tests':0,'failure':0,'error':0,'skipped':0,'cases':[]}");

    lp_json_set_text(suite, "suite", name);
    cJSON_AddItemToArray(lp_json_get(document, "suites"), suite);
    return suite;
}

/* `element` is the case's child, and NULL for one that passes. Takes `name` and `message`. */
static void
add_case(cJSON *document, cJSON *suite, char *name, const char *element, char *message)
{
    cJSON *entry = lp_json_push(lp_json_get(suite, "cases"));

    lp_view_take(entry, "name", name);
    lp_json_set_text(entry, "element", element);
    lp_view_take(entry, "message", message);
    raise_count(suite, "tests");
    raise_count(document, "tests");
    if (element != NULL) {
        raise_count(suite, element);
        raise_count(document, element);
    }
}

static bool
is_failure(const cJSON *finding)
{
    return lp_is(finding, "severity", "error") && lp_json_get(finding, "waived") == NULL;
}

/* An action passes only if nothing got through and all was measured, waivers or no waivers. */
static const char *
action_element(const cJSON *row, GHashTable *failing)
{
    if (g_hash_table_contains(failing, lp_json_string(row, "id")))
        return "failure";
    return lp_json_int(row, "passing", 0) + lp_json_int(row, "unknown", 0) > 0 ? "skipped" : NULL;
}

static void
add_actions(const LpView *view, cJSON *document)
{
    g_autoptr(GHashTable) failing = g_hash_table_new(g_str_hash, g_str_equal);
    cJSON *suite = add_suite(document, "actions");

    LP_JSON_EACH (finding, lp_json_get(view->report, "findings"))
        LP_JSON_EACH (id, is_failure(finding) ? lp_json_get(finding, "actions") : NULL)
            g_hash_table_add(failing, id->valuestring);
    LP_JSON_EACH (row, lp_json_get(view->json, "rows"))
        add_case(document, suite, g_strdup(lp_json_string(row, "id")), action_element(row, failing),
                 lp_phrase(view->language, "statement", "action", row));
}

static void
add_findings(const LpView *view, cJSON *document)
{
    cJSON *suite = add_suite(document, "findings");

    /* GitLab keeps only one of the cases that share a name. */
    LP_JSON_EACH (finding, lp_json_get(view->json, "findings")) {
        bool fails =
            lp_is(finding, "severity", "error") && cJSON_IsNull(lp_json_get(finding, "waiver"));

        add_case(document, suite, lp_phrase(view->language, "statement", "finding-name", finding),
                 fails ? "failure" : "skipped",
                 lp_phrase(view->language, "statement", "finding", finding));
    }
}

static void
add_unmeasured(const LpView *view, cJSON *document)
{
    cJSON *suite = add_suite(document, "not-measured");

    LP_JSON_EACH (entry, lp_json_get(view->json, "unmeasured"))
        add_case(document, suite, lp_phrase(view->language, "statement", "not-measured", entry),
                 cJSON_IsNull(lp_json_get(entry, "waiver")) ? "error" : "skipped",
                 g_strdup(lp_json_string(entry, "reason")));
}

void
lp_write_junit(GString *out, const LpView *view)
{
    cJSON *document = lp_json_set(view->json, "junit",
                                  lp_skeleton("{'tests':0,'failure':0,'error':0,'suites':[]}"));

    add_actions(view, document);
    add_findings(view, document);
    add_unmeasured(view, document);
    cJSON_AddTrueToObject(lp_json_get(document, "suites")->child, "has_scope");
    lp_template_fill(out, "junit.xml", view->json, &lp_xml, view->language);
}
