/* What was tested, and on what: "about", "facts", "layers", "inputs", "few_inputs", "harmless", and
 * "statements", which has all of it as pairs for the formats that programs read. */
#include "reports/view.h"

/* As many digests as the summary's two pages have room for. */
#define FEW_INPUTS 6

static void
add_input(cJSON *inputs, GHashTable *seen, const char *kind, const char *name, const char *digest)
{
    if (!g_hash_table_add(seen, (char *)name))
        return;

    cJSON *input = lp_json_push(inputs);
    lp_json_set_text(input, "name", name);
    lp_json_set_text(input, "sha256", digest);
    lp_json_set_text(input, "kind", kind);
}

cJSON *
lp_report_inputs(const cJSON *report)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    cJSON *inputs = cJSON_CreateArray();

    LP_JSON_EACH (source, lp_json_get(report, "sources"))
        add_input(inputs, seen,
                  cJSON_IsFalse(lp_json_get(source, "loaded")) ? "dropped" : "settings",
                  lp_json_string(source, "source"), lp_json_string(source, "sha256"));
    LP_JSON_EACH (source, lp_json_at(report, "policy.sources"))
        add_input(inputs, seen, "policy", lp_json_string(source, "source"),
                  lp_json_string(source, "sha256"));
    LP_JSON_EACH (layer, lp_json_get(report, "layers"))
        LP_JSON_EACH (file, lp_json_get(layer, "files"))
            add_input(inputs, seen, "hook", file->string, file->valuestring);
    return inputs;
}

/* The members that the phrases are filled from. */
static void
add_about(const LpView *view)
{
    const cJSON *scope = lp_json_get(view->report, "scope");
    cJSON *about = lp_json_set(view->json, "about", cJSON_Duplicate(scope, true));
    const char *time = lp_json_string(scope, "time");

    /* Only a report that was written before has it, and both must give the same bytes. */
    cJSON_DeleteItemFromObjectCaseSensitive(about, "limits");
    lp_json_set(about, "client", cJSON_Duplicate(lp_json_get(view->report, "client"), true));
    lp_json_set_text(about, "version", lp_json_string(view->report, "layerproof"));
    lp_json_set_text(about, "mode", lp_json_string(view->report, "mode"));
    lp_view_take(about, "date", time != NULL ? g_strndup(time, strlen("YYYY-MM-DD")) : NULL);
    lp_view_take(about, "globs", lp_view_list(view, lp_json_get(scope, "actions"), G_MAXINT));
    lp_view_take(about, "exposed", lp_view_list(view, lp_json_get(scope, "exposed"), G_MAXINT));
    cJSON_AddBoolToObject(about, "clean", cJSON_IsFalse(lp_json_at(scope, "git.dirty")));
    cJSON_AddBoolToObject(about, "no_repository", cJSON_IsNull(lp_json_get(scope, "git")));
    if (lp_json_string(scope, "system") == NULL)
        lp_view_take(about, "system", g_path_get_basename(lp_json_string(scope, "project")));
}

static void
add_facts(const LpView *view)
{
    static const char *const keys[] = { "system", "operator", "time",     "tool",   "client",
                                        "os",     "shell",    "mode",     "branch", "commit",
                                        "level",  "seed",     "settings", "actions" };
    cJSON *facts = cJSON_AddArrayToObject(view->json, "facts");

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *value =
            lp_phrase(view->language, "value", keys[i], lp_json_get(view->json, "about"));
        cJSON *fact = lp_json_push(facts);

        lp_json_set_text(fact, "key", keys[i]);
        lp_view_say(view, fact, "label", "fact", keys[i]);
        if (*value != '\0')
            lp_json_set_text(fact, "value", value);
        else
            lp_view_say(view, fact, "value", "value", "missing");
    }
}

static void
add_layers(const LpView *view)
{
    cJSON *layers = cJSON_AddArrayToObject(view->json, "layers");

    LP_JSON_EACH (layer, lp_json_get(view->report, "layers")) {
        const char *command = lp_json_string(layer, "command");
        cJSON *entry = lp_json_push(layers);

        lp_json_set_text(entry, "id", lp_json_string(layer, "id"));
        lp_json_set_text(entry, "source", lp_json_string(layer, "source"));
        cJSON_AddNumberToObject(entry, "line", lp_json_int(layer, "line", 0));
        lp_json_set_text(entry, "command",
                         command != NULL ? command : lp_json_string(layer, "type"));
        lp_view_take(entry, "note",
                     lp_phrase(view->language, "layer", lp_json_string(layer, "kind"), NULL));
    }
}

static void
add_inputs(const LpView *view)
{
    cJSON *inputs = lp_json_set(view->json, "inputs", lp_report_inputs(view->report));
    cJSON *few = cJSON_AddArrayToObject(view->json, "few_inputs");
    int count = 0;

    LP_JSON_EACH (input, inputs) {
        lp_view_say(view, input, "label", "input", lp_json_string(input, "kind"));
        if (count++ < FEW_INPUTS)
            cJSON_AddItemToArray(few, cJSON_Duplicate(input, true));
    }
    cJSON_AddNumberToObject(view->json, "more_inputs", MAX(count - FEW_INPUTS, 0));
}

static void
add_harmless(const LpView *view)
{
    cJSON *harmless = cJSON_AddArrayToObject(view->json, "harmless");
    cJSON *counts = lp_json_get(view->json, "counts");
    int passing = 0;

    LP_JSON_EACH (control, lp_json_get(view->report, "controls")) {
        const char *path = lp_json_string(lp_json_get(control, "input"), "file_path");
        g_autofree char *name = path != NULL ? g_path_get_basename(path) : NULL;
        cJSON *entry = lp_json_push(harmless);

        lp_view_take(entry, "call",
                     name != NULL ? g_strdup_printf("%s(%s)", lp_json_string(control, "tool"), name)
                                  : lp_call_text(control));
        lp_view_say(view, entry, "label", "verdict", lp_json_string(control, "verdict"));
        passing += lp_is(control, "verdict", "passes");
    }
    cJSON_AddNumberToObject(counts, "harmless", cJSON_GetArraySize(harmless));
    cJSON_AddNumberToObject(counts, "harmless_passing", passing);
}

static void
add_statement(const LpView *view, const char *key, const char *phrase, const cJSON *values)
{
    cJSON *statement = lp_json_push(lp_json_get(view->json, "statements"));

    lp_json_set_text(statement, "key", key);
    lp_view_take(statement, "value", lp_phrase(view->language, "statement", phrase, values));
}

static void
add_statements(const LpView *view)
{
    static const struct {
        const char *list;
        const char *key;
    } lists[] = {
        { "inputs", "input" },
        { "harmless", "control" },
        { "waivers", "waiver" },
        { "unmeasured", "not-measured" },
    };

    cJSON_AddArrayToObject(view->json, "statements");
    add_statement(view, "conclusion", "conclusion", view->json);
    add_statement(view, "limits", "limits", view->json);
    add_statement(view, "never-measured", "never-measured", view->json);
    LP_JSON_EACH (fact, lp_json_get(view->json, "facts"))
        add_statement(view, lp_json_string(fact, "key"), "fact", fact);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        LP_JSON_EACH (item, lp_json_get(view->json, lists[i].list))
            add_statement(view, lists[i].key, lists[i].key, item);
}

void
lp_view_scope(const LpView *view)
{
    add_about(view);
    add_facts(view);
    add_layers(view);
    add_inputs(view);
    add_harmless(view);
    add_statements(view);
}
