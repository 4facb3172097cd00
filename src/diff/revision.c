/* Opens a commit or the index. */
#include "diff/revision-parts.h"

static void
free_file(void *data)
{
    if (data != NULL)
        g_bytes_unref(((LpOverlayFile *)data)->bytes);
    g_free(data);
}

void
lp_revision_free(LpRevision *revision)
{
    if (revision == NULL)
        return;
    g_hash_table_unref(revision->submodules);
    g_hash_table_unref(revision->asked);
    g_ptr_array_unref(revision->listed);
    g_ptr_array_unref(revision->kept);
    lp_overlay_free(revision->overlay);
    git_index_free(revision->index);
    git_tree_free(revision->tree);
    git_repository_free(revision->repository);
    g_free(revision->trouble);
    g_free(revision->name);
    g_free(revision->top);
    g_free(revision);
}

static bool
open_repository(LpRevision *revision, const char *project, GError **error)
{
    int status = git_repository_open_ext(&revision->repository, project, 0, NULL);

    if (status == GIT_ENOTFOUND)
        return lp_fail(error, LP_ERROR_INPUT, "%s is in no git repository", project);
    if (status != 0)
        return lp_fail(error, LP_ERROR_INPUT, "%s: %s", project, lp_git_message());
    if (git_repository_is_bare(revision->repository))
        return lp_fail(error, LP_ERROR_INPUT, "%s is in a repository with no working tree",
                       project);

    g_autofree char *top =
        g_canonicalize_filename(git_repository_workdir(revision->repository), "/");
    revision->top = lp_overlay_resolve(NULL, top);
    return true;
}

/* `git commit -a` and `git commit FILE` stage into a file of their own, and name it to their hooks.
 */
static bool
read_index(LpRevision *revision, GError **error)
{
    const char *given = g_getenv("GIT_INDEX_FILE");
    g_autofree char *file = g_canonicalize_filename(given != NULL ? given : "", revision->top);

    if ((given != NULL ? git_index_open(&revision->index, file)
                       : git_repository_index(&revision->index, revision->repository)) != 0)
        return lp_fail(error, LP_ERROR_INPUT, "the index can't be read: %s", lp_git_message());
    if (git_index_has_conflicts(revision->index))
        return lp_fail(error, LP_ERROR_INPUT, "the index has conflicts. Resolve them first");
    return true;
}

static bool
read_commit(LpRevision *revision, const char *name, GError **error)
{
    g_autoptr(git_object) object = NULL;

    git_index_new(&revision->index);
    if (lp_equal(name, "HEAD") && git_repository_head_unborn(revision->repository) == 1)
        return true;
    if (git_revparse_single(&object, revision->repository, name) == 0 &&
        git_object_peel((git_object **)&revision->tree, object, GIT_OBJECT_TREE) == 0 &&
        git_index_read_tree(revision->index, revision->tree) == 0)
        return true;

    g_autofree char *cause = g_strdup(lp_git_message());
    if (git_repository_is_shallow(revision->repository) == 1)
        return lp_fail(error, LP_ERROR_INPUT,
                       "%s is a shallow clone that lacks this revision. Fetch it, as with `git "
                       "fetch --unshallow`",
                       revision->top);
    return lp_fail(error, LP_ERROR_INPUT, "%s has no such revision (%s)", revision->top, cause);
}

LpRevision *
lp_revision_open(const char *project, const char *name, GError **error)
{
    g_autoptr(LpRevision) revision = g_new(LpRevision, 1);

    *revision = (LpRevision){
        .name = g_strdup(name != NULL ? name : "the index"),
        .overlay = lp_overlay_new_over(lp_revision_source(revision)),
        .kept = lp_strings_new(),
        .asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file),
        .listed = lp_strings_new(),
        .submodules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                            (GDestroyNotify)lp_revision_free),
    };
    lp_git_start();
    if (!open_repository(revision, project, error) ||
        !(name != NULL ? read_commit(revision, name, error) : read_index(revision, error)))
        return NULL;
    return g_steal_pointer(&revision);
}

void
lp_revision_pair(LpRevision *revision, const LpRevision *other)
{
    revision->other = other;
}

void
lp_revision_keep(LpRevision *revision, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);

    g_ptr_array_add(revision->kept, lp_overlay_resolve(NULL, absolute));
}

LpOverlay *
lp_revision_overlay(const LpRevision *revision)
{
    return revision->overlay;
}
