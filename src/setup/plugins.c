/* Finds the files of hooks of the enabled plugins, where the client finds them. */
#include "setup/parts.h"

/* The client reads these from a plugin's folder without being told to. */
static const char *const other_parts[] = { ".mcp.json", ".lsp.json", "settings.json",
                                           "monitors/monitors.json" };

void
lp_plugin_free(void *data)
{
    LpPlugin *plugin = data;

    g_free(plugin->id);
    g_free(plugin->name);
    g_free(plugin->marketplace);
    g_free(plugin->root);
    g_free(plugin->catalog_path);
    g_ptr_array_unref(plugin->other_parts);
    g_free(plugin);
}

/* NULL for a file that is missing or, to the client, unreadable. */
static const cJSON *
json_in(LpSetup *setup, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const LpDocument *document = lp_origin_document(setup->origin, path);

    return document != NULL && document->syntax_error == NULL ? document->json : NULL;
}

static bool
find_entry(LpSetup *setup, const char *folder, LpPlugin *plugin)
{
    plugin->known =
        lp_json_get(json_in(setup, folder, "known_marketplaces.json"), plugin->marketplace);

    const char *location = lp_json_string(plugin->known, "installLocation");
    if (location == NULL || !g_path_is_absolute(location))
        return false;
    plugin->catalog_path = g_build_filename(location, ".claude-plugin/marketplace.json", NULL);
    /* A marketplace that came from a URL or a file is the catalog itself. */
    if (lp_origin_document(setup->origin, plugin->catalog_path) == NULL &&
        g_file_test(location, G_FILE_TEST_IS_REGULAR)) {
        g_free(plugin->catalog_path);
        plugin->catalog_path = g_strdup(location);
    }
    LP_JSON_EACH (entry, lp_json_get(json_in(setup, plugin->catalog_path, NULL), "plugins"))
        if (plugin->entry == NULL && lp_equal(lp_json_string(entry, "name"), plugin->name))
            plugin->entry = entry;
    return plugin->entry != NULL;
}

/* The installation for this project, else the one for all projects. */
static const cJSON *
find_installation(const LpSetup *setup, const cJSON *installations)
{
    const cJSON *general = NULL;

    /* The file's first format has one record for each plugin. */
    if (cJSON_IsObject(installations))
        return installations;
    LP_JSON_EACH (installation, installations) {
        const char *project = lp_json_string(installation, "projectPath");

        if (lp_equal(project, setup->places.project))
            return installation;
        if (project == NULL && general == NULL)
            general = installation;
    }
    return general;
}

/* Where the client looks for a plugin that no installation names. */
static char *
cached_root(LpSetup *setup, const char *folder, const LpPlugin *plugin, const char *original)
{
    const cJSON *manifest = original != NULL ? json_in(setup, original, LP_PLUGIN_MANIFEST) : NULL;
    const char *version = lp_json_string(manifest, "version");

    if (version == NULL)
        version = lp_json_string(plugin->entry, "version");
    return version
               ? g_build_filename(folder, "cache", plugin->marketplace, plugin->name, version, NULL)
               : NULL;
}

static char *
find_root(LpSetup *setup, const char *folder, LpPlugin *plugin)
{
    const cJSON *installed =
        lp_json_get(json_in(setup, folder, "installed_plugins.json"), "plugins");
    const cJSON *installations = lp_json_get(installed, plugin->id);
    const char *relative = lp_json_string(plugin->entry, "source");
    const char *location = lp_json_string(plugin->known, "installLocation");
    g_autofree char *original = relative ? g_canonicalize_filename(relative, location) : NULL;

    plugin->installation = find_installation(setup, installations);
    /* A plugin of a local marketplace runs in place, whatever the cache holds. */
    if (original != NULL &&
        lp_equal(lp_json_string(lp_json_get(plugin->known, "source"), "source"), "directory"))
        return g_steal_pointer(&original);
    if (installations == NULL)
        return cached_root(setup, folder, plugin, original);

    const char *path = lp_json_string(plugin->installation, "installPath");
    return path != NULL ? g_canonicalize_filename(path, folder) : NULL;
}

static LpSource *
add_file(LpSetup *setup, const LpPlugin *plugin, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, plugin->root);

    if (lp_path_below(path, plugin->root) == NULL && !lp_equal(path, plugin->catalog_path))
        return NULL;
    LP_EACH (const LpSource, source, setup->sources)
        if (lp_equal(source->path, path) && source->plugin_id == plugin->id)
            return NULL;

    LpSource *source = lp_setup_add_source(setup, LP_SCOPE_PLUGIN, path);
    if (source != NULL) {
        source->plugin_root = plugin->root;
        source->plugin_id = plugin->id;
    }
    return source;
}

/* `top` is the manifest or the catalog's entry, in the file `name`. Its "hooks" is a path, a table
 * of events, or an array of those. */
static void
add_declared(LpSetup *setup, const LpPlugin *plugin, const cJSON *top, const char *name)
{
    const cJSON *hooks = lp_json_get(top, "hooks");
    g_autoptr(GPtrArray) tables = lp_event_tables(top);
    LpSource *source = tables->len > 0 ? add_file(setup, plugin, name) : NULL;

    if (source != NULL)
        source->top = top;
    if (cJSON_IsString(hooks))
        add_file(setup, plugin, hooks->valuestring);
    LP_JSON_EACH (item, cJSON_IsArray(hooks) ? hooks : NULL)
        if (cJSON_IsString(item))
            add_file(setup, plugin, item->valuestring);
}

static void
add_files(LpSetup *setup, LpPlugin *plugin)
{
    g_autofree char *manifest_path = g_build_filename(plugin->root, LP_PLUGIN_MANIFEST, NULL);
    const LpDocument *manifest = lp_origin_document(setup->origin, manifest_path);

    add_file(setup, plugin, "hooks/hooks.json");
    if (manifest != NULL) {
        plugin->manifest = manifest->json;
        add_declared(setup, plugin, manifest->json, manifest_path);
        /* The client then loads nothing of the plugin, and nor will it in the world. */
        if (manifest->syntax_error != NULL)
            add_file(setup, plugin, manifest_path);
    }
    add_declared(setup, plugin, plugin->entry, plugin->catalog_path);
    for (size_t i = 0; i < G_N_ELEMENTS(other_parts); i++) {
        g_autofree char *path = g_build_filename(plugin->root, other_parts[i], NULL);

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            lp_strings_add(plugin->other_parts, path);
    }
}

static void
add_plugin(LpSetup *setup, const char *id, bool enabled)
{
    g_autofree char *folder = lp_places_user_path(&setup->places, "plugins");
    const char *at = strrchr(id, '@');
    guint first = setup->sources->len;

    if (at == NULL)
        return;

    LpPlugin *plugin = g_new(LpPlugin, 1);
    *plugin = (LpPlugin){ .id = g_strdup(id),
                          .name = g_strndup(id, at - id),
                          .marketplace = g_strdup(at + 1),
                          .other_parts = lp_strings_new() };
    if (find_entry(setup, folder, plugin))
        plugin->root = find_root(setup, folder, plugin);
    if (plugin->root != NULL)
        add_files(setup, plugin);
    if (!enabled)
        g_ptr_array_set_size(setup->sources, first);
    if (enabled && plugin->root != NULL)
        g_ptr_array_add(setup->origin->plugins, plugin);
    else
        lp_plugin_free(plugin);
}

static bool
enables(const cJSON *value)
{
    return cJSON_IsTrue(value) || cJSON_IsArray(value);
}

static bool
is_enabled(const GPtrArray *by_precedence, const char *id)
{
    LP_EACH (const LpSource, source, by_precedence) {
        const cJSON *value = lp_json_get(lp_json_get(source->json, "enabledPlugins"), id);

        if (value != NULL)
            return enables(value);
    }
    return false;
}

void
lp_setup_find_plugins(LpSetup *setup)
{
    g_autoptr(GPtrArray) by_precedence = lp_setup_by_precedence(setup);
    g_autoptr(GPtrArray) ids = lp_strings_new();

    /* A plugin that another file switches off is read too, since that file may yet be dropped. */
    LP_EACH (const LpSource, source, setup->sources)
        LP_JSON_EACH (value, lp_json_get(source->json, "enabledPlugins"))
            if (value->string != NULL && enables(value) &&
                lp_setup_check_count(setup, ids->len, "plugins"))
                lp_strings_add(ids, value->string);
    lp_strings_sort(ids);
    LP_EACH (const char, id, ids)
        add_plugin(setup, id, is_enabled(by_precedence, id));
}
