/* Whether two states of the files differ in what matters. */
#include "diff/revision-parts.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)

bool
lp_revision_differs(const LpRevision *revision, const LpRevision *other, const GPtrArray *except)
{
    git_diff_options options = { .version = GIT_DIFF_OPTIONS_VERSION,
                                 .flags = GIT_DIFF_INCLUDE_UNTRACKED };
    g_autoptr(git_diff) diff = NULL;

    if ((other != NULL ? git_diff_index_to_index(&diff, revision->repository, revision->index,
                                                 other->index, &options)
                       : git_diff_tree_to_workdir_with_index(&diff, revision->repository,
                                                             revision->tree, &options)) != 0)
        return true;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        g_autofree char *path =
            g_build_filename(revision->top, git_diff_get_delta(diff, i)->new_file.path, NULL);

        if (!lp_strings_have(except, path))
            return true;
    }
    return false;
}

/* Git knows one run bit, and no other permission. */
static bool
is_same_file(const LpOverlay *one, const LpOverlay *other, const char *path, bool on_disk)
{
    mode_t mode = lp_overlay_mode(one, path, NULL);
    mode_t mask = S_ISREG(mode) ? S_IFMT | S_IXUSR : S_IFMT;
    g_autofree char *link = lp_overlay_link(one, path);
    g_autofree char *other_link = lp_overlay_link(other, path);

    if ((mode ^ lp_overlay_mode(other, path, NULL)) & mask || !lp_equal(link, other_link))
        return false;
    if (!S_ISREG(mode) || on_disk)
        return true;

    g_autoptr(GBytes) bytes = lp_overlay_read(path, (void *)one, NULL);
    g_autoptr(GBytes) other_bytes = lp_overlay_read(path, (void *)other, NULL);
    return bytes != NULL && other_bytes != NULL && g_bytes_equal(bytes, other_bytes);
}

static char *
listing(const LpOverlay *overlay, const char *folder)
{
    g_autoptr(GPtrArray) names = lp_overlay_list(overlay, folder);

    return lp_strings_join(names, "/");
}

bool
lp_revision_agrees(const LpRevision *revision, const LpOverlay *other, const GPtrArray *except)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(revision->asked);

    /* What is the disk's here is not tracked by the other side, and so is the disk's there. */
    for (const GList *path = paths; path != NULL; path = path->next)
        if (!lp_strings_have(except, path->data) &&
            !is_same_file(revision->overlay, other, path->data,
                          g_hash_table_lookup(revision->asked, path->data) == NULL))
            return false;
    LP_EACH (const char, folder, revision->listed) {
        g_autofree char *names = listing(revision->overlay, folder);
        g_autofree char *other_names = listing(other, folder);

        if (!lp_equal(names, other_names))
            return false;
    }
    return true;
}
