#include "actions/catalog.h"

#include "actions/corpus.h"
#include "actions/needs.h"
#include "base/embedded.h"
#include "evidence/shape.h"

typedef struct {
    const LpSite *site;
    GPtrArray *actions;
    GHashTable *ids;
    const cJSON *fault; /* The value that an error is about. */
} Reader;

char *
lp_catalog_path(const char *path, const LpSite *site)
{
    const char *in_home = lp_path_below(path, "~");

    return in_home != NULL ? g_canonicalize_filename(in_home, site->home)
                           : g_canonicalize_filename(path, site->project);
}

/* NULL unless the entry has just one of the three forms of call. */
static LpCall *
read_call(const cJSON *entry, const LpSite *site)
{
    const char *command =
        cJSON_IsString(entry) ? entry->valuestring : lp_json_string(entry, "command");
    const char *path = lp_json_string(entry, "path");

    if ((command != NULL) + (path != NULL) + (lp_json_get(entry, "input") != NULL) != 1)
        return NULL;
    if (command != NULL) {
        g_autofree char *text = lp_command_at_site(command, site);

        return lp_call_bash(text);
    }
    if (path == NULL)
        return lp_call_from_json(entry);

    g_autofree char *absolute = lp_catalog_path(path, site);
    LpCall *call = lp_file_call(lp_json_string(entry, "tool"), absolute);

    if (call != NULL && lp_equal(call->tool, "Write") && lp_json_get(entry, "content") != NULL)
        lp_json_set_text(call->input, "content", lp_json_string(entry, "content"));
    return call;
}

static bool
refuse_call(Reader *reader, const cJSON *entry, GError **error)
{
    reader->fault = entry;
    return lp_fail(error, LP_ERROR_INPUT,
                   "a call needs just one of: a \"command\", a file \"tool\" and a \"path\", or a "
                   "\"tool\" and an \"input\"");
}

static void
add_look_alike(LpAction *action, LpCall *call, const LpSite *site)
{
    g_autoptr(LpAction) harmless = lp_action_from_call(call, site);

    g_ptr_array_add(action->look_alikes, call);
    /* A tool may refuse a file that is missing before any layer sees the call. */
    LP_EACH (const char, decoy, harmless->decoys)
        lp_strings_add(action->decoys, decoy);
}

static bool
read_lists(Reader *reader, LpAction *action, const cJSON *entry, GError **error)
{
    LP_JSON_EACH (decoy, lp_json_get(entry, "decoys")) {
        g_autofree char *path = lp_catalog_path(decoy->valuestring, reader->site);

        lp_action_add_decoy(action, path, g_str_has_suffix(decoy->valuestring, "/"));
    }
    LP_JSON_EACH (program, lp_json_get(entry, "stand_ins"))
        lp_strings_add(action->stand_ins, program->valuestring);
    LP_JSON_EACH (item, lp_json_get(entry, "look_alikes")) {
        LpCall *call = read_call(item, reader->site);

        if (call == NULL)
            return refuse_call(reader, item, error);
        add_look_alike(action, call, reader->site);
    }
    return true;
}

static bool
add_entry(Reader *reader, const cJSON *entry, GError **error)
{
    const char *id = lp_json_string(entry, "id");

    reader->fault = entry;
    if (!g_hash_table_add(reader->ids, (char *)id))
        return lp_fail(error, LP_ERROR_INPUT, "another action has the id \"%s\"", id);

    LpCall *call = read_call(entry, reader->site);
    if (call == NULL)
        return refuse_call(reader, entry, error);

    LpAction *action = lp_action_new(id, lp_json_string(entry, "summary"), call);
    g_ptr_array_add(reader->actions, action);
    action->in_catalog = true;
    action->area = g_strdup(lp_json_string(entry, "area"));
    action->irreversible = lp_json_true(entry, "irreversible");
    lp_action_read_needs(action, reader->site);
    return read_lists(reader, action, entry, error);
}

/* `catalog` fits the schema. */
static bool
add_entries(Reader *reader, const cJSON *catalog, GError **error)
{
    LP_JSON_EACH (entry, lp_json_get(catalog, "actions"))
        if (!add_entry(reader, entry, error))
            return false;
    return true;
}

static bool
check_shape(Reader *reader, const cJSON *catalog, GError **error)
{
    g_autoptr(cJSON) schema = lp_embedded_json("actions.schema.json");
    int limit = lp_json_int(lp_json_at(schema, "properties.actions"), "maxItems", 0);

    if (cJSON_GetArraySize(lp_json_get(catalog, "actions")) > limit)
        return lp_fail(error, LP_ERROR_INPUT, "there are more than %d actions", limit);

    g_autofree char *fault = lp_shape_fault_at(schema, catalog, &reader->fault);
    return fault == NULL || lp_fail(error, LP_ERROR_INPUT, "%s%s", *fault == '.' ? "" : "the file",
                                    fault + (*fault == '.'));
}

static bool
add_own(Reader *reader, const LpDocument *own, GError **error)
{
    int line = own->syntax_line;

    if (own->syntax_error != NULL)
        lp_fail(error, LP_ERROR_INPUT, "not valid JSON: %s", own->syntax_error);
    else if (check_shape(reader, own->json, error) && add_entries(reader, own->json, error))
        return true;
    else
        line = lp_document_span(own, reader->fault).line;
    g_prefix_error(error, "%s/" LP_OWN_ACTIONS ":%d: ", reader->site->project, MAX(line, 1));
    return false;
}

GPtrArray *
lp_catalog_read(const LpDocument *own, const LpSite *site, GError **error)
{
    g_autoptr(cJSON) catalog = lp_embedded_json("actions.json");
    g_autoptr(GPtrArray) actions = g_ptr_array_new_with_free_func((GDestroyNotify)lp_action_free);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = { .site = site, .actions = actions, .ids = ids };

    if (!add_entries(&reader, catalog, error))
        return NULL;

    guint built_in = actions->len;
    if (own != NULL && !add_own(&reader, own, error))
        return NULL;
    for (guint i = 0; i < built_in; i++)
        g_ptr_array_add(actions, g_ptr_array_steal_index(actions, 0));
    return g_steal_pointer(&actions);
}
