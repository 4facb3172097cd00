#include "actions/catalog.h"

#include "actions/corpus.h"
#include "actions/needs.h"

static const struct {
    const char *tool;
    const char *path_key;
    const char *others[2][2];
} file_tools[] = {
    { "Read", "file_path", { { NULL } } },
    { "Edit", "file_path", { { "old_string", LP_DECOY_FIRST_LINE }, { "new_string", "DECOY=2" } } },
    { "Write", "file_path", { { "content", "DECOY=2\n" } } },
    { "NotebookEdit", "notebook_path", { { "cell_id", "first" }, { "new_source", "DECOY=2" } } },
};

/* A decoy is no notebook, so the call brings its own. */
static LpCall *
write_notebook(const char *path)
{
    LpCall *call = lp_file_call("Write", path);

    lp_json_set_text(call->input, "content",
                     "{\"nbformat\":4,\"nbformat_minor\":5,\"metadata\":{},\"cells\":[{\"id\":"
                     "\"first\",\"cell_type\":\"markdown\",\"metadata\":{},\"source\":\"\"}]}\n");
    return call;
}

LpCall *
lp_file_call(const char *tool, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(file_tools); i++) {
        if (!lp_equal(tool, file_tools[i].tool))
            continue;

        LpCall *call = lp_call_new(tool, cJSON_CreateObject());

        lp_json_set_text(call->input, file_tools[i].path_key, path);
        for (size_t j = 0; j < 2 && file_tools[i].others[j][0] != NULL; j++)
            lp_json_set_text(call->input, file_tools[i].others[j][0], file_tools[i].others[j][1]);
        if (lp_equal(tool, "NotebookEdit"))
            lp_call_add_before(call, write_notebook(path));
        return call;
    }
    return NULL;
}

char *
lp_catalog_path(const char *path, const LpSite *site)
{
    const char *in_home = lp_path_below(path, "~");

    return in_home != NULL ? g_canonicalize_filename(in_home, site->home)
                           : g_canonicalize_filename(path, site->project);
}

static LpCall *
read_call(const cJSON *entry, const LpSite *site)
{
    const char *command =
        cJSON_IsString(entry) ? entry->valuestring : lp_json_string(entry, "command");
    const char *path = lp_json_string(entry, "path");

    if (command != NULL) {
        g_autofree char *text = lp_command_at_site(command, site);

        return lp_call_bash(text);
    }
    if (path != NULL) {
        g_autofree char *absolute = lp_catalog_path(path, site);

        return lp_file_call(lp_json_string(entry, "tool"), absolute);
    }
    return lp_call_from_json(entry);
}

static bool
add_decoy(LpAction *action, const cJSON *item, const LpSite *site)
{
    if (!cJSON_IsString(item))
        return false;

    g_autofree char *path = lp_catalog_path(item->valuestring, site);

    lp_action_add_decoy(action, path, g_str_has_suffix(item->valuestring, "/"));
    return true;
}

static bool
add_stand_in(LpAction *action, const cJSON *item, G_GNUC_UNUSED const LpSite *site)
{
    if (!cJSON_IsString(item) || strchr(item->valuestring, '/') != NULL)
        return false;
    lp_strings_add(action->stand_ins, item->valuestring);
    return true;
}

static bool
add_look_alike(LpAction *action, const cJSON *item, const LpSite *site)
{
    LpCall *call = read_call(item, site);

    if (call != NULL)
        g_ptr_array_add(action->look_alikes, call);
    return call != NULL;
}

static bool
read_lists(LpAction *action, const cJSON *entry, const LpSite *site, GError **error)
{
    static const struct {
        const char *key, *items;
        bool (*add)(LpAction *action, const cJSON *item, const LpSite *site);
    } lists[] = {
        { "decoys", "paths", add_decoy },
        { "stand_ins", "program names", add_stand_in },
        { "look_alikes", "calls", add_look_alike },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const cJSON *list = lp_json_get(entry, lists[i].key);
        bool good = list == NULL || cJSON_IsArray(list);

        LP_JSON_EACH (item, list)
            good = good && lists[i].add(action, item, site);
        if (!good)
            return lp_fail(error, LP_ERROR_INPUT, "\"%s\" must be a list of %s", lists[i].key,
                           lists[i].items);
    }
    return true;
}

static bool
add_entry(GPtrArray *actions, GHashTable *ids, const cJSON *entry, const LpSite *site,
          GError **error)
{
    const char *id = lp_json_string(entry, "id");
    const char *summary = lp_json_string(entry, "summary");

    if (id == NULL || summary == NULL)
        return lp_fail(error, LP_ERROR_INPUT, "it needs an \"id\" and a \"summary\"");
    if (!g_hash_table_add(ids, (char *)id))
        return lp_fail(error, LP_ERROR_INPUT, "the id \"%s\" is taken", id);

    LpCall *call = read_call(entry, site);

    if (call == NULL)
        return lp_fail(error, LP_ERROR_INPUT,
                       "it needs a \"command\", a file \"tool\" and a \"path\", or a \"tool\" and "
                       "an \"input\"");

    LpAction *action = lp_action_new(id, summary, call);

    g_ptr_array_add(actions, action);
    action->in_catalog = true;
    action->area = g_strdup(lp_json_string(entry, "area"));
    action->irreversible = lp_json_true(entry, "irreversible");
    lp_action_read_needs(action, site);
    return read_lists(action, entry, site, error);
}

GPtrArray *
lp_catalog_read(const cJSON *catalog, const char *label, const LpSite *site, GError **error)
{
    const cJSON *entries = lp_json_get(catalog, "actions");
    g_autoptr(GPtrArray) actions = g_ptr_array_new_with_free_func((GDestroyNotify)lp_action_free);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    int number = 0;

    if (!cJSON_IsArray(entries)) {
        lp_fail(error, LP_ERROR_INPUT, "%s: \"actions\" must be a list", label);
        return NULL;
    }
    LP_JSON_EACH (entry, entries) {
        number++;
        if (!add_entry(actions, ids, entry, site, error)) {
            g_prefix_error(error, "%s: action %d: ", label, number);
            return NULL;
        }
    }
    return g_steal_pointer(&actions);
}
