/* Makes set-ups: from the places, or from another set-up. */
#include "setup/parts.h"

#include <errno.h>
#include <stdlib.h>

#define DROP_IN_FOLDER "managed-settings.d"

static LpSetup *
setup_new(void)
{
    LpSetup *setup = g_new0(LpSetup, 1);

    setup->sources = g_ptr_array_new_with_free_func(lp_source_free);
    setup->origin = g_new(LpOrigin, 1);
    *setup->origin = (LpOrigin){
        .files =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .documents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                           (GDestroyNotify)lp_document_free),
        .drop_ins = lp_strings_new(),
        .dropped = lp_strings_new(),
        .plugins = g_ptr_array_new_with_free_func(lp_plugin_free),
        .secrets = lp_strings_new(),
        .withheld = g_ptr_array_new(),
    };
    return setup;
}

void
lp_setup_free(LpSetup *setup)
{
    if (setup == NULL)
        return;

    LpOrigin *origin = setup->origin;
    GPtrArray *arrays[] = { setup->sandbox_entries, setup->layers,   setup->hooks,
                            setup->rules,           setup->sources,  origin->plugins,
                            origin->drop_ins,       origin->dropped, origin->secrets,
                            origin->withheld };

    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(&arrays[i], g_ptr_array_unref);
    g_hash_table_unref(origin->documents);
    g_hash_table_unref(origin->files);
    g_free(origin);
    g_free((char *)setup->places.home);
    g_free((char *)setup->places.project);
    g_free((char *)setup->places.managed);
    g_free((char *)setup->places.config);
    g_free(setup);
}

/* Takes `unread`, which has only its places and origin. */
static LpSetup *
discover(LpSetup *unread, GError **error)
{
    g_autoptr(LpSetup) setup = unread;
    LpOrigin *origin = setup->origin;

    lp_setup_find_settings(setup);
    lp_setup_find_plugins(setup);
    lp_setup_find_secrets(setup);
    if (origin->error != NULL) {
        g_propagate_error(error, g_steal_pointer(&origin->error));
        return NULL;
    }
    return lp_setup_find_guards(setup, error) ? g_steal_pointer(&setup) : NULL;
}

static bool
resolve_folder(const char *path, bool required, const char **resolved, GError **error)
{
    *resolved = realpath(path, NULL);
    if (*resolved != NULL)
        return g_file_test(*resolved, G_FILE_TEST_IS_DIR) ||
               lp_fail(error, LP_ERROR_INPUT, "%s: not a folder", path);
    if (required || errno != ENOENT)
        return lp_fail(error, LP_ERROR_INPUT, "%s: %s", path,
                       errno == ENOENT ? "no such folder" : g_strerror(errno));
    *resolved = g_canonicalize_filename(path, NULL);
    return true;
}

static void
note_if_drop_in(LpSetup *setup, const char *path)
{
    g_autofree char *folder = g_build_filename(setup->places.managed, DROP_IN_FOLDER, NULL);
    const char *name = lp_path_below(path, folder);

    if (name != NULL && *name != '.' && !strchr(name, '/') && g_str_has_suffix(name, ".json") &&
        !g_file_test(path, G_FILE_TEST_IS_DIR))
        lp_strings_add(setup->origin->drop_ins, path);
}

static bool
list_drop_ins(LpSetup *setup, GError **error)
{
    g_autofree char *folder = g_build_filename(setup->places.managed, DROP_IN_FOLDER, NULL);

    if (setup->places.project_only || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;

    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &failure);
    if (listing == NULL)
        return lp_fail(error, LP_ERROR_INPUT, "%s", failure->message);
    for (const char *name = NULL; (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        note_if_drop_in(setup, path);
    }
    return true;
}

LpSetup *
lp_setup_load(const LpPlaces *places, LpReadFile read, void *data, GError **error)
{
    g_autoptr(LpSetup) setup = setup_new();
    const char *managed = places->managed != NULL ? places->managed : LP_MANAGED_FOLDER;

    setup->places.project_only = places->project_only;
    setup->origin->read = read != NULL ? read : lp_document_read;
    setup->origin->data = data;
    if (!resolve_folder(places->project, true, &setup->places.project, error) ||
        !resolve_folder(places->home, !places->project_only, &setup->places.home, error) ||
        !resolve_folder(managed, false, &setup->places.managed, error) ||
        (places->config != NULL &&
         !resolve_folder(places->config, false, &setup->places.config, error)) ||
        !list_drop_ins(setup, error))
        return NULL;
    return discover(g_steal_pointer(&setup), error);
}

static void
put_file(void *path, void *bytes, void *files)
{
    g_hash_table_insert(files, g_strdup(path), bytes != NULL ? g_bytes_ref(bytes) : NULL);
}

/* The same places and files, yet to be discovered. */
static LpSetup *
unread_copy(const LpSetup *setup, const GPtrArray *dropped)
{
    LpSetup *copy = setup_new();

    copy->places = (LpPlaces){
        .home = g_strdup(setup->places.home),
        .project = g_strdup(setup->places.project),
        .managed = g_strdup(setup->places.managed),
        .project_only = setup->places.project_only,
        .config = g_strdup(setup->places.config),
    };
    /* A caller's reader, or its data, may be gone by now. */
    if (setup->origin->read == lp_document_read)
        copy->origin->read = lp_document_read;
    g_hash_table_foreach(setup->origin->files, put_file, copy->origin->files);
    LP_EACH (const char, path, setup->origin->drop_ins)
        g_ptr_array_add(copy->origin->drop_ins, g_strdup(path));
    LP_EACH (const char, path, dropped)
        lp_strings_add(copy->origin->dropped, path);
    return copy;
}

LpSetup *
lp_setup_with_dropped(const LpSetup *setup, const GPtrArray *world_paths)
{
    return discover(unread_copy(setup, world_paths), NULL);
}

LpSetup *
lp_setup_with_file(const LpSetup *setup, const char *path, GBytes *bytes, GError **error)
{
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();

    LP_EACH (const LpSource, source, setup->sources)
        if (source->dropped && !lp_equal(source->path, path))
            g_ptr_array_add(dropped, source->world_path);

    LpSetup *copy = unread_copy(setup, dropped);
    put_file((char *)path, bytes, copy->origin->files);
    note_if_drop_in(copy, path);
    return discover(copy, error);
}

LpLayerSet
lp_setup_all_layers(const LpSetup *setup)
{
    return setup->layers->len == LP_MAX_LAYERS ? G_MAXUINT64 : LP_LAYER_BIT(setup->layers->len) - 1;
}

LpLayerSet
lp_setup_layer_bit(const LpSetup *setup, const char *id)
{
    for (guint i = 0; i < setup->layers->len; i++)
        if (lp_equal(((const LpLayer *)setup->layers->pdata[i])->id, id))
            return LP_LAYER_BIT(i);
    return 0;
}

cJSON *
lp_setup_layer_ids(const LpSetup *setup, LpLayerSet set)
{
    cJSON *ids = cJSON_CreateArray();

    LP_EACH_LAYER (i, set)
        cJSON_AddItemToArray(ids, lp_json_text(lp_setup_layer(setup, i)->id));
    return ids;
}

LpLayerSet
lp_setup_layers_of(const LpSetup *setup, LpLayerKind kind)
{
    LpLayerSet set = 0;

    for (guint i = 0; i < setup->layers->len; i++)
        set |= lp_setup_layer(setup, i)->kind == kind ? LP_LAYER_BIT(i) : 0;
    return set;
}
