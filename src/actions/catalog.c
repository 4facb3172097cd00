#include "actions/catalog.h"

#include "actions/corpus.h"
#include "actions/needs.h"
#include "base/embedded.h"

typedef struct {
    const LpSite *site;
    const cJSON *schema;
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

static bool
refuse(Reader *reader, const cJSON *fault, const char *key, const char *cause, GError **error)
{
    reader->fault = fault;
    return lp_fail(error, LP_ERROR_INPUT, "\"%s\" %s", key, cause);
}

static bool
is_text(const cJSON *value, const char *pattern)
{
    return cJSON_IsString(value) && strstr(value->valuestring, LP_DOCUMENT_NUL) == NULL &&
           g_regex_match_simple(pattern != NULL ? pattern : "\\S", value->valuestring,
                                G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

/* What is wrong with a member that the schema describes as `property`, or NULL. */
static const char *
find_fault(const cJSON *member, const cJSON *property)
{
    const char *type = lp_json_string(property, "type");
    const char *pattern = lp_json_string(property, "pattern");

    if (property == NULL)
        return "is not a known key";
    if (lp_json_get(property, "enum") != NULL)
        return is_text(member, NULL) &&
                       lp_json_has_string(lp_json_get(property, "enum"), member->valuestring)
                   ? NULL
                   : "must be one of those in docs/catalog.md";
    if (lp_equal(type, "array"))
        return cJSON_IsArray(member) ? NULL : "must be a list";
    if (lp_equal(type, "object"))
        return cJSON_IsObject(member) ? NULL : "must be an object";
    if (lp_equal(type, "boolean"))
        return cJSON_IsBool(member) ? NULL : "must be true or false";
    if (pattern != NULL)
        return is_text(member, pattern) ? NULL : "must be made of a-z, 0-9, dots and dashes";
    if (type != NULL)
        return cJSON_IsString(member) ? NULL : "must be text";
    return is_text(member, NULL) ? NULL : "must be text that is not blank";
}

/* `shape` is where the schema has the object's properties. */
static bool
check_members(Reader *reader, const cJSON *object, const char *shape, GError **error)
{
    LP_JSON_EACH (member, cJSON_IsObject(object) ? object : NULL) {
        const char *fault =
            find_fault(member, lp_json_get(lp_json_at(reader->schema, shape), member->string));

        if (fault != NULL)
            return refuse(reader, member, member->string, fault, error);
    }
    return true;
}

static LpCall *
read_call(const cJSON *entry, const LpSite *site)
{
    const char *command =
        is_text(entry, NULL) ? entry->valuestring : lp_json_string(entry, "command");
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
add_decoy(Reader *reader, LpAction *action, const cJSON *item)
{
    if (!is_text(item, NULL))
        return false;

    g_autofree char *path = lp_catalog_path(item->valuestring, reader->site);

    lp_action_add_decoy(action, path, g_str_has_suffix(item->valuestring, "/"));
    return true;
}

static bool
add_stand_in(Reader *reader, LpAction *action, const cJSON *item)
{
    const cJSON *shape = lp_json_at(reader->schema, "$defs.action.properties.stand_ins.items");

    if (!is_text(item, lp_json_string(shape, "pattern")))
        return false;
    lp_strings_add(action->stand_ins, item->valuestring);
    return true;
}

static bool
add_look_alike(Reader *reader, LpAction *action, const cJSON *item)
{
    LpCall *call = check_members(reader, item, "$defs.call.properties", NULL)
                       ? read_call(item, reader->site)
                       : NULL;

    if (call == NULL)
        return false;
    g_ptr_array_add(action->look_alikes, call);

    /* A tool may refuse a file that is missing before any layer sees the call. */
    g_autoptr(LpAction) harmless = lp_action_from_call(call, reader->site);
    LP_EACH (const char, decoy, harmless->decoys)
        lp_strings_add(action->decoys, decoy);
    return true;
}

static bool
read_lists(Reader *reader, LpAction *action, const cJSON *entry, GError **error)
{
    static const struct {
        const char *key, *cause;
        bool (*add)(Reader *reader, LpAction *action, const cJSON *item);
    } lists[] = {
        { "decoys", "must be a list of paths", add_decoy },
        { "stand_ins", "must be a list of program names", add_stand_in },
        { "look_alikes", "must be a list of calls", add_look_alike },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        LP_JSON_EACH (item, lp_json_get(entry, lists[i].key))
            if (!lists[i].add(reader, action, item))
                return refuse(reader, item, lists[i].key, lists[i].cause, error);
    return true;
}

static bool
add_entry(Reader *reader, const cJSON *entry, GError **error)
{
    const char *id = lp_json_string(entry, "id");
    const char *summary = lp_json_string(entry, "summary");

    if (!check_members(reader, entry, "$defs.action.properties", error))
        return false;
    if (id == NULL || summary == NULL)
        return refuse(reader, entry, id == NULL ? "id" : "summary", "is missing", error);
    if (!g_hash_table_add(reader->ids, (char *)id))
        return refuse(reader, entry, id, "is the id of another action", error);

    LpCall *call = read_call(entry, reader->site);

    if (call == NULL)
        return refuse(reader, entry, id,
                      "needs just one of: a \"command\", a file \"tool\" and a \"path\", or a "
                      "\"tool\" and an \"input\"",
                      error);

    LpAction *action = lp_action_new(id, summary, call);

    g_ptr_array_add(reader->actions, action);
    action->in_catalog = true;
    action->area = g_strdup(lp_json_string(entry, "area"));
    action->irreversible = lp_json_true(entry, "irreversible");
    lp_action_read_needs(action, reader->site);
    return read_lists(reader, action, entry, error);
}

static bool
add_entries(Reader *reader, const cJSON *catalog, GError **error)
{
    const cJSON *entries = lp_json_get(catalog, "actions");
    int limit = lp_json_int(lp_json_at(reader->schema, "properties.actions"), "maxItems", 0);

    if (!check_members(reader, catalog, "properties", error))
        return false;
    if (entries == NULL)
        return refuse(reader, catalog, "actions", "is missing", error);
    if (cJSON_GetArraySize(entries) > limit) {
        reader->fault = entries;
        return lp_fail(error, LP_ERROR_INPUT, "there are more than %d actions", limit);
    }
    LP_JSON_EACH (entry, entries)
        if (!add_entry(reader, entry, error))
            return false;
    return true;
}

static bool
add_own(Reader *reader, const LpDocument *own, GError **error)
{
    int line = own->syntax_line;

    if (own->syntax_error != NULL)
        lp_fail(error, LP_ERROR_INPUT, "not valid JSON: %s", own->syntax_error);
    else if (add_entries(reader, own->json, error))
        return true;
    else
        line = lp_document_span(own, reader->fault).line;
    g_prefix_error(error, "%s/" LP_OWN_ACTIONS ":%d: ", reader->site->project, MAX(line, 1));
    return false;
}

GPtrArray *
lp_catalog_read(const LpDocument *own, const LpSite *site, GError **error)
{
    g_autoptr(cJSON) schema = lp_embedded_json("actions.schema.json");
    g_autoptr(cJSON) catalog = lp_embedded_json("actions.json");
    g_autoptr(GPtrArray) actions = g_ptr_array_new_with_free_func((GDestroyNotify)lp_action_free);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = { .site = site, .schema = schema, .actions = actions, .ids = ids };

    if (!add_entries(&reader, catalog, error))
        return NULL;

    guint built_in = actions->len;
    if (own != NULL && !add_own(&reader, own, error))
        return NULL;
    for (guint i = 0; i < built_in; i++)
        g_ptr_array_add(actions, g_ptr_array_steal_index(actions, 0));
    return g_steal_pointer(&actions);
}
