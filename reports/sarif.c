/* SARIF 2.1.0, as GitHub code scanning takes it: every result has one location. */
#include "reports/formats.h"

#include "base/text.h"

/* GitHub shows no more results than this, and refuses a file past 10 MB when compressed. */
#define MAX_RESULTS 5000
#define MAX_MESSAGE_CHARACTERS 1000

/* In a message, brackets make links and braces make placeholders. Takes `text`. */
static cJSON *
message_new(char *text)
{
    g_autofree char *taken = text;
    g_autofree char *visible = lp_text_visible(taken);
    GString *escaped = g_string_new(NULL);
    cJSON *message = cJSON_CreateObject();
    const char *at = visible;

    for (int count = 0; *at != '\0' && count < MAX_MESSAGE_CHARACTERS; count++) {
        if (strchr("[]{}", *at) != NULL)
            g_string_append_c(escaped, *at == '[' || *at == ']' ? '\\' : *at);
        g_string_append_unichar(escaped, g_utf8_get_char(at));
        at = g_utf8_next_char(at);
    }
    g_string_append(escaped, *at != '\0' ? "…" : "");
    lp_view_take(message, "text", g_string_free(escaped, FALSE));
    return message;
}

/* The rule that names its action, one of its layers, or else the project's own settings. */
static const cJSON *
place_of(const cJSON *report, const cJSON *finding)
{
    const cJSON *action =
        lp_find(lp_json_get(report, "actions"), "id", lp_json_string(finding, "action"));
    const cJSON *naming = lp_json_first(lp_json_get(action, "named_by"));
    const cJSON *layer = lp_json_first(lp_json_get(finding, "layers"));
    const cJSON *places[] = {
        finding,
        lp_find(lp_json_get(report, "rules"), "rule", cJSON_GetStringValue(naming)),
        lp_find(lp_json_get(report, "layers"), "id", cJSON_GetStringValue(layer)),
        lp_find(lp_json_get(report, "sources"), "scope", "project"),
        lp_json_first(lp_json_get(report, "sources")),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (lp_json_string(places[i], "source") != NULL)
            return places[i];
    return NULL;
}

/* GitHub ignores uriBaseId and reads a relative address from the top of the repository, so a
 * user's file keeps its ~: without it, the alert would land on the project's file of that name. */
static char *
uri_of(const cJSON *report, const char *source)
{
    const char *prefix = cJSON_GetStringValue(lp_json_at(report, "scope.git.prefix"));
    const char *start = *source == '/' ? "file://" : *source == '~' || prefix == NULL ? "" : prefix;
    g_autofree char *escaped_start = g_uri_escape_string(start, *source == '/' ? ":/" : "/", false);
    g_autofree char *escaped = g_uri_escape_string(source, "/", false);

    return g_strconcat(escaped_start, escaped, NULL);
}

static cJSON *
locations_of(const cJSON *report, const cJSON *finding)
{
    const cJSON *place = place_of(report, finding);
    cJSON *locations = lp_skeleton("[{'physicalLocation':{'artifactLocation':{},'region':{}}}]");
    cJSON *location = lp_json_get(locations->child, "physicalLocation");

    lp_view_take(
        lp_json_get(location, "artifactLocation"), "uri",
        uri_of(report, place != NULL ? lp_json_string(place, "source") : ".claude/settings.json"));
    cJSON_AddNumberToObject(lp_json_get(location, "region"), "startLine",
                            MAX(lp_json_int(place, "line", 1), 1));
    return locations;
}

static void
add_rule(const LpView *view, cJSON *rules, const cJSON *shown)
{
    const char *kind = lp_json_string(shown, "kind");
    g_autofree char *meaning = lp_phrase(view->language, "meaning", kind, NULL);

    if (lp_find(rules, "id", kind) != NULL)
        return;

    cJSON *rule = lp_json_push(rules);
    lp_json_set_text(rule, "id", kind);
    lp_json_set(rule, "shortDescription", message_new(g_strdup(lp_json_string(shown, "title"))));
    lp_json_set(rule, "fullDescription", message_new(g_strdup(meaning != NULL ? meaning : kind)));
    lp_json_set(rule, "help", cJSON_Duplicate(lp_json_get(rule, "fullDescription"), true));
}

static void
describe_result(const LpView *view, const cJSON *finding, const cJSON *shown, cJSON *result)
{
    const cJSON *waiver = lp_json_get(shown, "waiver");

    lp_json_set_text(result, "ruleId", lp_json_string(shown, "kind"));
    lp_json_set_text(result, "level", lp_json_string(shown, "severity"));
    lp_json_set(result, "message",
                message_new(lp_phrase(view->language, "statement", "finding", shown)));
    lp_json_set(result, "locations", locations_of(view->report, finding));

    /* The only fingerprint that GitHub reads. Left to itself, it would hash the line's text. */
    cJSON *fingerprints = cJSON_AddObjectToObject(result, "partialFingerprints");
    lp_view_take(fingerprints, "primaryLocationLineHash",
                 g_strconcat(lp_json_string(shown, "id"), ":1", NULL));
    lp_json_set_text(fingerprints, "layerproofFinding/v1", lp_json_string(shown, "id"));
    if (cJSON_IsObject(waiver))
        lp_view_take(lp_json_set(result, "suppressions",
                                 lp_skeleton("[{'kind':'external','status':'accepted'}]"))
                         ->child,
                     "justification", lp_phrase(view->language, "statement", "waiver", waiver));
}

static void
add_results(const LpView *view, cJSON *run)
{
    const cJSON *shown = lp_json_get(view->json, "findings")->child;
    int count = 0;

    /* The worst come first, so it is notes that a cut loses. */
    LP_JSON_EACH (finding, lp_json_get(view->report, "findings")) {
        if (count++ < MAX_RESULTS) {
            add_rule(view, lp_json_at(run, "tool.driver.rules"), shown);
            describe_result(view, finding, shown, lp_json_push(lp_json_get(run, "results")));
        }
        shown = shown->next;
    }
    cJSON_AddNumberToObject(lp_json_get(run, "properties"), "resultsLeftOut",
                            MAX(count - MAX_RESULTS, 0));
}

static void
describe_invocation(const LpView *view, cJSON *invocation)
{
    const char *time = lp_json_string(lp_json_get(view->report, "scope"), "time");
    cJSON *notifications = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
    bool complete = true;

    LP_JSON_EACH (entry, lp_json_get(view->json, "unmeasured")) {
        cJSON *notification = lp_json_push(notifications);
        bool waived = cJSON_IsObject(lp_json_get(entry, "waiver"));

        lp_json_set_text(notification, "level", waived ? "note" : "error");
        lp_json_set(notification, "message",
                    message_new(lp_phrase(view->language, "statement", "not-measured", entry)));
        complete &= waived;
    }
    cJSON_AddBoolToObject(invocation, "executionSuccessful", complete);
    if (time != NULL)
        lp_json_set_text(invocation, "startTimeUtc", time);
}

void
lp_write_sarif(GString *out, const LpView *view)
{
    g_autoptr(cJSON) log = lp_skeleton(
        "{'$schema':'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
        "sarif-schema-2.1.0.json','version':'2.1.0','runs':[{'tool':{'driver':{'name':'layerproof',"
        "'version':null,'rules':[]}},'invocations':[{}],'results':[],'properties':{}}]}");
    cJSON *run = lp_json_get(log, "runs")->child;

    lp_json_set_text(lp_json_at(run, "tool.driver"), "version",
                     lp_json_string(view->report, "layerproof"));
    describe_invocation(view, lp_json_get(run, "invocations")->child);
    add_results(view, run);
    lp_json_set(lp_json_get(run, "properties"), "scope",
                cJSON_Duplicate(lp_json_get(view->json, "statements"), true));
    lp_write_json(out, log, true);
}
