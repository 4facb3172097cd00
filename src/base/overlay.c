#include "base/overlay.h"

#include "base/document.h"

#define MAX_LINKS 40

typedef LpOverlayFile File;

struct LpOverlay {
    GHashTable *files;
    LpOverlaySource source;
};

static void
free_file(void *file)
{
    g_bytes_unref(((File *)file)->bytes);
    g_free(file);
}

LpOverlay *
lp_overlay_new_over(LpOverlaySource source)
{
    LpOverlay *overlay = g_new(LpOverlay, 1);

    overlay->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file);
    overlay->source = source;
    return overlay;
}

LpOverlay *
lp_overlay_new(void)
{
    return lp_overlay_new_over((LpOverlaySource){ 0 });
}

void
lp_overlay_free(LpOverlay *overlay)
{
    g_hash_table_unref(overlay->files);
    g_free(overlay);
}

void
lp_overlay_set(LpOverlay *overlay, const char *path, mode_t mode, GBytes *bytes)
{
    File *file = g_new(File, 1);
    g_autofree char *folder = g_path_get_dirname(path);

    *file = (File){ mode, bytes != NULL ? g_bytes_ref(bytes) : g_bytes_new(NULL, 0) };
    g_hash_table_insert(overlay->files, g_strdup(path), file);
    if (mode != 0 && lp_overlay_mode(overlay, folder, NULL) == 0)
        lp_overlay_set(overlay, folder, S_IFDIR | 0755, NULL);
}

static const File *
find(const LpOverlay *overlay, const char *path)
{
    const File *file = overlay != NULL ? g_hash_table_lookup(overlay->files, path) : NULL;

    if (file == NULL && overlay != NULL && overlay->source.find != NULL)
        return overlay->source.find(overlay->source.data, path);
    return file;
}

mode_t
lp_overlay_mode(const LpOverlay *overlay, const char *path, off_t *size)
{
    const File *file = find(overlay, path);
    struct stat status = { 0 };

    if (file != NULL)
        status =
            (struct stat){ .st_mode = file->mode, .st_size = (off_t)g_bytes_get_size(file->bytes) };
    else if (lstat(path, &status) != 0)
        status.st_mode = 0;
    if (size != NULL)
        *size = status.st_size;
    return status.st_mode;
}

char *
lp_overlay_link(const LpOverlay *overlay, const char *path)
{
    const File *file = find(overlay, path);

    if (file == NULL)
        return g_file_read_link(path, NULL);
    return S_ISLNK(file->mode)
               ? g_strndup(g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes))
               : NULL;
}

GPtrArray *
lp_overlay_list(const LpOverlay *overlay, const char *folder)
{
    GPtrArray *names = lp_strings_new();
    g_autoptr(GPtrArray) candidates = lp_strings_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GList) paths = overlay != NULL ? g_hash_table_get_keys(overlay->files) : NULL;

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;)
        g_ptr_array_add(candidates, g_strdup(name));
    for (const GList *path = paths; path != NULL; path = path->next) {
        const char *name = lp_path_below(path->data, folder);

        if (name != NULL && *name != '\0' && strchr(name, '/') == NULL)
            g_ptr_array_add(candidates, g_strdup(name));
    }
    if (overlay != NULL && overlay->source.list != NULL)
        overlay->source.list(overlay->source.data, folder, candidates);
    lp_strings_sort(candidates);
    LP_EACH (const char, name, candidates) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const File *file = find(overlay, path);

        if ((file == NULL || file->mode != 0) &&
            (names->len == 0 || !lp_equal(name, names->pdata[names->len - 1])))
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

static char *
resolve(const LpOverlay *overlay, const char *path, int *links)
{
    if (lp_equal(path, "/") || *links > MAX_LINKS)
        return g_strdup(path);

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_folder = resolve(overlay, folder, links);
    g_autofree char *here = g_canonicalize_filename(name, real_folder);
    g_autofree char *target = lp_overlay_link(overlay, here);
    if (target == NULL)
        return g_steal_pointer(&here);

    g_autofree char *next = g_canonicalize_filename(target, real_folder);
    ++*links;
    return resolve(overlay, next, links);
}

char *
lp_overlay_resolve(const LpOverlay *overlay, const char *path)
{
    int links = 0;

    return resolve(overlay, path, &links);
}

GBytes *
lp_overlay_read(const char *path, void *overlay, GError **error)
{
    g_autofree char *real = overlay != NULL ? lp_overlay_resolve(overlay, path) : g_strdup(path);
    const File *file = find(overlay, real);

    if (file == NULL)
        return lp_document_read(real, NULL, error);
    return S_ISREG(file->mode) ? g_bytes_ref(file->bytes) : NULL;
}
