/* OSCAL 1.1.2 assessment results. Each of our findings is an observation, and each check is an
 * OSCAL finding. Its target is our own objective, never a control: whether a control is met is for
 * an assessor to say, so controls appear only as what the evidence is relevant to. */
#include "reports/formats.h"

#include "base/text.h"

#define NAMESPACE "urn:layerproof:oscal"

typedef struct {
    const LpView *view;
    const char *digest; /* Of what it says, so that its UUIDs are its own and never change. */
    const char *time;
} Writer;

/* Version 5 of RFC 4122. Its namespace is the first 16 bytes that are hashed. */
static cJSON *
uuid_for(const Writer *writer, const char *name)
{
    g_autofree char *named = g_strconcat("layerproof.oscal", writer->digest, name, NULL);
    g_autofree char *hex = g_compute_checksum_for_string(G_CHECKSUM_SHA1, named, -1);
    g_autofree char *uuid =
        g_strdup_printf("%.8s-%.4s-5%.3s-%x%.3s-%.12s", hex, hex + 8, hex + 13,
                        8 | (g_ascii_xdigit_value(hex[16]) & 3), hex + 17, hex + 20);

    return cJSON_CreateString(uuid);
}

/* OSCAL's titles and descriptions are Markdown, in which braces insert a parameter. Takes `text`.
 */
static void
set_markup(cJSON *object, const char *key, char *text)
{
    g_autofree char *taken = text;
    GString *markup = g_string_new(NULL);

    lp_markdown.text(markup, taken);
    g_string_replace(markup, "{", "\\{", 0);
    lp_view_take(object, key, g_string_free(markup, FALSE));
}

static void
say(const Writer *writer, cJSON *object, const char *key, const char *phrase, const cJSON *values)
{
    set_markup(object, key, lp_phrase(writer->view->language, "statement", phrase, values));
}

/* A value is one line that neither starts nor ends with a space. */
static cJSON *
add_property(cJSON *object, const char *name, const char *value)
{
    g_autofree char *visible = lp_text_visible(value);
    g_autoptr(GRegex) ends = g_regex_new("^[\\s\\p{Z}]+|[\\s\\p{Z}]+$", 0, 0, NULL);
    g_autofree char *trimmed = g_regex_replace_literal(ends, visible, -1, 0, "", 0, NULL);
    cJSON *list = lp_json_get(object, "props");
    cJSON *property = lp_json_push(list != NULL ? list : cJSON_AddArrayToObject(object, "props"));

    lp_json_set_text(property, "name", name);
    lp_json_set_text(property, "ns", NAMESPACE);
    lp_json_set_text(property, "value", *trimmed != '\0' ? trimmed : "-");
    return property;
}

static cJSON *
add_observation(const Writer *writer, cJSON *result, const char *name)
{
    cJSON *observation =
        lp_skeleton("{'uuid':null,'title':null,'description':null,'methods':['TEST'],"
                    "'relevant-evidence':[{'href':'report.json','description':'Every trial.'}]}");

    lp_json_set(observation, "uuid", uuid_for(writer, name));
    lp_json_set_text(observation, "collected", writer->time);
    cJSON_AddItemToArray(lp_json_get(result, "observations"), observation);
    return observation;
}

static void
add_observations(const Writer *writer, cJSON *result)
{
    cJSON *trials = add_observation(writer, result, "trials");

    lp_json_set_text(trials, "title", "The trials");
    say(writer, trials, "description", "conclusion", writer->view->json);
    LP_JSON_EACH (finding, lp_json_get(writer->view->json, "findings")) {
        cJSON *observation = add_observation(writer, result, lp_json_string(finding, "id"));

        set_markup(observation, "title", g_strdup(lp_json_string(finding, "title")));
        say(writer, observation, "description", "finding", finding);
        add_property(observation, "kind", lp_json_string(finding, "kind"));
        add_property(observation, "severity", lp_json_string(finding, "severity"));
        add_property(observation, "fingerprint", lp_json_string(finding, "id"));
    }
}

/* "PL-8(1)" is pl-8.1 in NIST's catalog. */
static char *
control_token(const char *id)
{
    GString *token = g_string_ascii_down(g_string_new(id));

    g_string_replace(token, "(", ".", 0);
    g_string_replace(token, ")", "", 0);
    return g_string_free(token, FALSE);
}

static void
describe_target(const cJSON *check, cJSON *target)
{
    bool failed = lp_is(check, "result", "exception") || lp_is(check, "result", "weakness");
    bool clear = lp_is(check, "result", "clear");
    cJSON *status = cJSON_AddObjectToObject(target, "status");

    lp_json_set_text(target, "type", "objective-id");
    lp_view_take(target, "target-id",
                 g_strconcat("layerproof-", lp_json_string(check, "id"), NULL));
    lp_json_set_text(status, "state", clear ? "satisfied" : "not-satisfied");
    lp_json_set_text(status, "reason", clear ? "pass" : failed ? "fail" : "other");
    lp_json_set_text(status, "remarks", lp_json_string(check, "result_label"));
}

static void
describe_check(const Writer *writer, const cJSON *check, cJSON *finding)
{
    lp_json_set(finding, "uuid", uuid_for(writer, lp_json_string(check, "id")));
    lp_json_set_text(finding, "title", lp_json_string(check, "title"));
    say(writer, finding, "description", "check", check);
    LP_JSON_EACH (relevant, lp_json_get(check, "relevant_to"))
        lp_json_set_text(
            add_property(finding, "evidence-relevant-to", lp_json_string(relevant, "control")),
            "class", lp_json_string(relevant, "framework"));
    describe_target(check, cJSON_AddObjectToObject(finding, "target"));

    cJSON *related = cJSON_AddArrayToObject(finding, "related-observations");
    lp_json_set(lp_json_push(related), "observation-uuid", uuid_for(writer, "trials"));
    LP_JSON_EACH (id, lp_json_get(check, "finding_ids"))
        lp_json_set(lp_json_push(related), "observation-uuid", uuid_for(writer, id->valuestring));
}

static void
describe_selection(const cJSON *framework, cJSON *selection)
{
    lp_view_take(selection, "description",
                 g_strdup_printf("Evidence relevant to %s.", lp_json_string(framework, "name")));

    cJSON *included = cJSON_AddArrayToObject(selection, "include-controls");
    LP_JSON_EACH (control, lp_json_get(framework, "controls"))
        lp_view_take(lp_json_push(included), "control-id",
                     control_token(lp_json_string(control, "id")));
}

static void
describe_result(const Writer *writer, cJSON *result)
{
    const cJSON *shown = writer->view->json;

    lp_json_set(result, "uuid", uuid_for(writer, "result"));
    lp_json_set_text(result, "title", lp_json_string(shown, "headline"));
    say(writer, result, "description", "limits", shown);
    lp_json_set_text(result, "start", writer->time);
    LP_JSON_EACH (statement, lp_json_get(shown, "statements"))
        add_property(result, lp_json_string(statement, "key"), lp_json_string(statement, "value"));

    cJSON *selections = cJSON_AddArrayToObject(cJSON_AddObjectToObject(result, "reviewed-controls"),
                                               "control-selections");
    LP_JSON_EACH (framework, lp_json_get(shown, "frameworks"))
        describe_selection(framework, lp_json_push(selections));
    cJSON_AddArrayToObject(result, "observations");
    add_observations(writer, result);

    cJSON *findings = cJSON_AddArrayToObject(result, "findings");
    LP_JSON_EACH (check, lp_json_get(shown, "checks"))
        describe_check(writer, check, lp_json_push(findings));
}

/* The model requires a plan. Ours is the method, which a resource in the back matter describes. */
static void
add_plan(const Writer *writer, cJSON *top)
{
    cJSON *plan = lp_json_at(top, "back-matter.resources")->child;
    const cJSON *uuid = lp_json_set(plan, "uuid", uuid_for(writer, "plan"));

    say(writer, plan, "description", "method", NULL);
    lp_view_take(lp_json_get(top, "import-ap"), "href", g_strconcat("#", uuid->valuestring, NULL));
}

void
lp_write_oscal(GString *out, const LpView *view)
{
    g_autofree char *text = lp_json_print(view->json);
    g_autofree char *digest = lp_short_digest(text, 64);
    const char *time = lp_json_string(lp_json_get(view->report, "scope"), "time");
    Writer writer = { view, digest, time != NULL ? time : "1970-01-01T00:00:00Z" };
    g_autoptr(cJSON) document = lp_skeleton(
        "{'assessment-results':{'uuid':null,'metadata':{'title':null,'version':'1',"
        "'oscal-version':'1.1.2'},'import-ap':{},'results':[{}],"
        "'back-matter':{'resources':[{'uuid':null,'title':'The method of layerproof'}]}}}");
    cJSON *top = document->child;

    lp_json_set(top, "uuid", uuid_for(&writer, "document"));
    say(&writer, lp_json_get(top, "metadata"), "title", "title", view->json);
    lp_json_set_text(lp_json_get(top, "metadata"), "last-modified", writer.time);
    describe_result(&writer, lp_json_get(top, "results")->child);
    add_plan(&writer, top);
    lp_write_json(out, document, true);
}
