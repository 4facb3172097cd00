/* Finds and reads the settings files. */
#include "setup/parts.h"

static GBytes *
origin_bytes(LpOrigin *origin, const char *path)
{
    if (!g_hash_table_contains(origin->files, path) && origin->read != NULL)
        g_hash_table_insert(origin->files, g_strdup(path),
                            origin->read(path, origin->data, &origin->error));
    return g_hash_table_lookup(origin->files, path);
}

LpDocument *
lp_origin_document(LpOrigin *origin, const char *path)
{
    LpDocument *document = g_hash_table_lookup(origin->documents, path);

    if (document != NULL || origin->error != NULL)
        return document;

    GBytes *bytes = origin_bytes(origin, path);
    if (bytes == NULL)
        return NULL;
    document = lp_document_parse(bytes, path, &origin->error);
    g_hash_table_insert(origin->documents, g_strdup(path), document);
    return document;
}

bool
lp_setup_check_count(LpSetup *setup, guint count, const char *what)
{
    if (count > LP_MAX_NAMED && setup->origin->error == NULL)
        lp_fail(&setup->origin->error, LP_ERROR_INPUT,
                "%s: the set-up has more %s than the limit of %d", setup->places.project, what,
                LP_MAX_NAMED);
    return count <= LP_MAX_NAMED;
}

char *
lp_places_user_path(const LpPlaces *places, const char *name)
{
    return places->config != NULL ? g_build_filename(places->config, name, NULL)
                                  : g_build_filename(places->home, ".claude", name, NULL);
}

static char *
label_of(const LpPlaces *places, LpScope scope, const char *path)
{
    const char *in_project = lp_path_below(path, places->project);
    const char *in_home = lp_path_below(path, places->home);
    g_autofree char *plugins = lp_places_user_path(places, "plugins");
    bool installed = lp_path_below(path, plugins) != NULL;

    if (in_project != NULL && scope != LP_SCOPE_USER && !installed)
        return g_strdup(in_project);
    return in_home != NULL ? g_strconcat("~/", in_home, NULL) : g_strdup(path);
}

LpSource *
lp_setup_add_source(LpSetup *setup, LpScope scope, const char *path)
{
    const LpPlaces *places = &setup->places;
    LpDocument *document = lp_origin_document(setup->origin, path);

    if (document == NULL)
        return NULL;

    LpSource *source = g_new(LpSource, 1);
    *source = (LpSource){
        .scope = scope,
        .path = g_strdup(path),
        .world_path =
            scope == LP_SCOPE_MANAGED
                ? g_build_filename(LP_MANAGED_FOLDER, lp_path_below(path, places->managed), NULL)
                : g_strdup(path),
        .label = label_of(places, scope, path),
        .bytes = origin_bytes(setup->origin, path),
        .document = document,
        .json = document->json,
        .top = document->json,
        .syntax_error = document->syntax_error,
        .syntax_line = document->syntax_line,
    };
    source->dropped =
        source->syntax_error != NULL || lp_strings_have(setup->origin->dropped, source->world_path);
    g_ptr_array_add(setup->sources, source);
    return source;
}

void
lp_source_free(void *data)
{
    LpSource *source = data;

    g_free(source->path);
    g_free(source->world_path);
    g_free(source->label);
    g_free(source);
}

static void
add_settings(LpSetup *setup, LpScope scope, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    lp_setup_add_source(setup, scope, path);
}

void
lp_setup_find_settings(LpSetup *setup)
{
    const LpPlaces *places = &setup->places;
    g_autofree char *user = lp_places_user_path(places, NULL);
    g_autofree char *own = g_build_filename(places->project, ".claude", NULL);

    if (!places->project_only) {
        add_settings(setup, LP_SCOPE_MANAGED, places->managed, "managed-settings.json");
        lp_strings_sort(setup->origin->drop_ins);
        LP_EACH (const char, path, setup->origin->drop_ins)
            lp_setup_add_source(setup, LP_SCOPE_MANAGED, path);
        add_settings(setup, LP_SCOPE_USER, user, "settings.json");
    }
    if (places->project_only || !lp_equal(own, user))
        add_settings(setup, LP_SCOPE_PROJECT, own, "settings.json");
    add_settings(setup, LP_SCOPE_LOCAL, own, "settings.local.json");
}

GPtrArray *
lp_setup_by_precedence(const LpSetup *setup)
{
    static const LpScope order[] = { LP_SCOPE_MANAGED, LP_SCOPE_LOCAL, LP_SCOPE_PROJECT,
                                     LP_SCOPE_USER };
    GPtrArray *sources = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        /* Among the managed files, a later one overrides. */
        for (guint at = setup->sources->len; at-- > 0;) {
            LpSource *source = setup->sources->pdata[at];

            if (source->scope == order[i] && !source->dropped)
                g_ptr_array_add(sources, source);
        }
    }
    return sources;
}

const cJSON *
lp_setup_setting(const LpSetup *setup, const char *keys, const LpSource **source)
{
    g_autoptr(GPtrArray) sources = lp_setup_by_precedence(setup);

    LP_EACH (const LpSource, candidate, sources) {
        const cJSON *value = lp_json_at(candidate->json, keys);

        if (value != NULL && source != NULL)
            *source = candidate;
        if (value != NULL)
            return value;
    }
    return NULL;
}

int
lp_source_line(const LpSource *source, const cJSON *node)
{
    return lp_document_span(source->document, node).line;
}
