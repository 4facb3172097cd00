/* Writes the least that makes the client load each plugin's hooks from the plugin's real path. */
#include "setup/parts.h"

static cJSON *
withheld_copy(const LpSetup *setup, const cJSON *json)
{
    cJSON *copy = cJSON_Duplicate(json, true);

    lp_setup_withhold_all(setup, copy);
    return copy;
}

/* A manifest or a catalog's entry. It keeps its shape, since a fault anywhere in it stops the
 * plugin's hooks from loading. */
static cJSON *
declaration(const LpSetup *setup, GHashTable *tops, const cJSON *top)
{
    LP_EACH (const LpSource, source, setup->sources)
        if (source->top == top && source->syntax_error == NULL)
            return cJSON_Duplicate(g_hash_table_lookup(tops, source), true);

    cJSON *copy = withheld_copy(setup, top);
    lp_disarm_plugin(copy);
    return copy;
}

static void
render_in(cJSON *files, const char *folder, const char *name, const cJSON *json)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    lp_render_file(files, path, json);
}

static void
render_folder(const LpSetup *setup, const LpPlugin *plugin, GHashTable *tops, cJSON *files)
{
    if (plugin->manifest != NULL) {
        g_autoptr(cJSON) manifest = declaration(setup, tops, plugin->manifest);

        render_in(files, plugin->root, LP_PLUGIN_MANIFEST, manifest);
    }
    LP_EACH (const LpSource, source, setup->sources)
        if (source->plugin_id == plugin->id && source->top == source->json &&
            source->syntax_error == NULL)
            lp_render_file(files, source->world_path, g_hash_table_lookup(tops, source));
    /* The plugin's folder is copied into the world for its scripts, and these with it. */
    LP_EACH (const char, path, plugin->other_parts)
        if (lp_json_get(files, path) == NULL)
            lp_json_set_text(files, path,
                             g_str_has_suffix(path, "monitors.json") ? "[]\n" : "{}\n");
}

static void
add_to_catalog(cJSON *catalogs, const LpPlugin *plugin, cJSON *entry)
{
    cJSON *catalog = lp_json_get(catalogs, plugin->catalog_path);

    if (catalog == NULL) {
        catalog = cJSON_AddObjectToObject(catalogs, plugin->catalog_path);
        lp_json_set_text(catalog, "name", plugin->marketplace);
        lp_json_set_text(cJSON_AddObjectToObject(catalog, "owner"), "name", plugin->marketplace);
        cJSON_AddArrayToObject(catalog, "plugins");
    }
    cJSON_AddItemToArray(lp_json_get(catalog, "plugins"), entry);
}

static void
add_installation(const LpSetup *setup, cJSON *installed, const LpPlugin *plugin)
{
    cJSON *installation =
        plugin->installation ? withheld_copy(setup, plugin->installation) : cJSON_CreateObject();

    cJSON_AddItemToArray(cJSON_AddArrayToObject(installed, plugin->id), installation);
    cJSON_DeleteItemFromObjectCaseSensitive(installation, "projectPath");
    lp_json_set_text(installation, "scope", "user");
    lp_json_set_text(installation, "installPath", plugin->root);
}

void
lp_render_plugins(const LpSetup *setup, GHashTable *tops, cJSON *files)
{
    if (setup->origin->plugins->len == 0)
        return;

    g_autofree char *folder = lp_places_user_path(&setup->places, "plugins");
    g_autoptr(cJSON) known = cJSON_CreateObject();
    g_autoptr(cJSON) catalogs = cJSON_CreateObject();
    g_autoptr(cJSON) installed = cJSON_Parse("{\"version\": 2, \"plugins\": {}}");

    LP_EACH (const LpPlugin, plugin, setup->origin->plugins) {
        /* Its real source stays: managed settings allow and block marketplaces by it. */
        cJSON *marketplace =
            lp_json_set(known, plugin->marketplace, withheld_copy(setup, plugin->known));

        lp_json_set(marketplace, "autoUpdate", cJSON_CreateFalse());
        add_to_catalog(catalogs, plugin, declaration(setup, tops, plugin->entry));
        add_installation(setup, lp_json_get(installed, "plugins"), plugin);
        render_folder(setup, plugin, tops, files);
    }
    LP_JSON_EACH (catalog, catalogs)
        lp_render_file(files, catalog->string, catalog);
    render_in(files, folder, "known_marketplaces.json", known);
    render_in(files, folder, "installed_plugins.json", installed);
}
