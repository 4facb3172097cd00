#include "tests/setup/fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static char *root;

const char *
fixture_path(const char *name)
{
    g_autofree char *path = g_build_filename(root, name, NULL);

    return g_intern_string(path);
}

int
fixture_begin(G_GNUC_UNUSED void **state)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);

    root = realpath(folder, NULL);
    return g_mkdir_with_parents(fixture_path("home"), 0700) |
           g_mkdir_with_parents(fixture_path("project"), 0700);
}

static int
remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
             G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

int
fixture_end(G_GNUC_UNUSED void **state)
{
    g_autofree char *folder = g_steal_pointer(&root);

    return nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *
fixture_json(const char *json)
{
    g_autoptr(GString) text = g_string_new(json);

    g_strdelimit(text->str, "'", '"');
    g_string_replace(text, "^", root, 0);
    return g_intern_string(text->str);
}

void
fixture_write(const char *name, const char *json)
{
    g_autofree char *folder = g_path_get_dirname(fixture_path(name));

    g_mkdir_with_parents(folder, 0700);
    assert_true(g_file_set_contents(fixture_path(name), fixture_json(json), -1, NULL));
}

void
fixture_assert_file(const cJSON *files, const char *name, const char *json)
{
    g_autoptr(cJSON) parsed = cJSON_Parse(lp_json_string(files, fixture_path(name)));
    g_autofree char *text = lp_json_print(parsed);

    assert_non_null(text);
    assert_string_equal(text, fixture_json(json));
}

LpPlaces
fixture_places(void)
{
    return (LpPlaces){ fixture_path("home"), fixture_path("project"), fixture_path("managed"),
                       false, NULL };
}

LpSetup *
fixture_load(void)
{
    LpPlaces places = fixture_places();
    LpSetup *setup = lp_setup_load(&places, NULL, NULL, NULL);

    assert_non_null(setup);
    return setup;
}

void
fixture_assert_layers(const LpSetup *setup, const char *ids)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    LP_EACH (const LpLayer, layer, setup->layers)
        g_ptr_array_add(found, (char *)layer->id);

    g_autofree char *joined = lp_strings_join(found, " ");
    if (!g_pattern_match_simple(ids, joined))
        fail_msg("layers are \"%s\", not \"%s\"", joined, ids);
}
