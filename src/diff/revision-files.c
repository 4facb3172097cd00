/* What a revision has at a path, read when it is asked for. */
#include "diff/revision-parts.h"

/* After `git add -N`, a path is in the index and would not be committed. */
static const git_index_entry *
entry_at(git_index *index, const char *name)
{
    const git_index_entry *entry = index != NULL ? git_index_get_bypath(index, name, 0) : NULL;

    return entry != NULL && !(entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD) ? entry : NULL;
}

/* Whether the other side, or else the working tree, tracks `name`; and as what. */
static bool
find_on_other_side(const LpRevision *revision, const char *name, git_oid *id)
{
    g_autoptr(git_index) own = NULL;

    if (revision->other == NULL)
        git_repository_index(&own, revision->repository);

    const git_index_entry *entry =
        entry_at(revision->other != NULL ? revision->other->index : own, name);
    if (entry != NULL)
        *id = entry->id;
    return entry != NULL;
}

static void
note_trouble(LpRevision *revision, const char *name, const char *cause)
{
    if (revision->trouble == NULL)
        revision->trouble =
            g_strdup_printf("%s: %s can't be read: %s", revision->name, name, cause);
}

/* One that can't be read at its commit is left to the disk if both sides have that commit. */
static LpRevision *
open_submodule(LpRevision *revision, const git_index_entry *entry, const char *folder)
{
    g_autofree char *commit = g_strdup(git_oid_tostr_s(&entry->id));
    g_autoptr(LpRevision) inner = lp_revision_open(folder, commit, NULL);
    git_oid other = { 0 };

    if (inner != NULL && lp_equal(inner->top, folder))
        return g_steal_pointer(&inner);
    if (!find_on_other_side(revision, entry->path, &other) || !git_oid_equal(&other, &entry->id))
        note_trouble(revision, entry->path,
                     "the submodule lacks that commit. Run `git submodule update --init`, and `git "
                     "fetch` in it");
    return NULL;
}

/* The revision that has the names in `folder`: this one or a submodule's. NULL for the disk. */
static LpRevision *
holder_of(LpRevision *revision, const char *folder)
{
    const char *name = lp_path_below(folder, revision->top);

    for (const char *end = name; end != NULL && *end != '\0';) {
        end = strchrnul(end + 1, '/');

        g_autofree char *part = g_strndup(name, end - name);
        g_autofree char *path = g_strndup(folder, end - folder);
        const git_index_entry *entry = entry_at(revision->index, part);
        if (entry == NULL || entry->mode != GIT_FILEMODE_COMMIT)
            continue;
        if (!g_hash_table_contains(revision->submodules, path))
            g_hash_table_insert(revision->submodules, g_strdup(path),
                                open_submodule(revision, entry, path));

        LpRevision *inner = g_hash_table_lookup(revision->submodules, path);
        return inner != NULL ? holder_of(inner, folder) : NULL;
    }
    return name != NULL ? revision : NULL;
}

/* As a checkout would write it: a script with CRLF line ends fails on both sides, or on neither. */
static GBytes *
read_blob(const LpRevision *holder, const git_index_entry *entry)
{
    g_autoptr(git_blob) blob = NULL;
    git_buf buffer = { 0 };

    if (git_blob_lookup(&blob, holder->repository, &entry->id) != 0)
        return NULL;
    if (S_ISLNK(entry->mode) || git_blob_filter(&buffer, blob, entry->path, NULL) != 0 ||
        buffer.size == 0) {
        git_buf_dispose(&buffer);
        return g_bytes_new(git_blob_rawcontent(blob), git_blob_rawsize(blob));
    }

    GBytes *bytes = g_bytes_new(buffer.ptr, buffer.size);
    git_buf_dispose(&buffer);
    return bytes;
}

static LpOverlayFile *
file_new(mode_t mode, GBytes *bytes)
{
    return g_memdup2(&(LpOverlayFile){ mode, bytes != NULL ? bytes : g_bytes_new(NULL, 0) },
                     sizeof(LpOverlayFile));
}

static bool
stays_as_on_disk(const LpRevision *revision, const LpRevision *holder, const char *path)
{
    const char *name = lp_path_below(path, holder->top);
    mode_t mode = lp_overlay_mode(NULL, path, NULL);
    git_oid id = { 0 };
    int ignored = 0;

    if (S_ISDIR(mode))
        return true;
    if (find_on_other_side(holder, name, &id))
        return false;
    LP_EACH (const char, kept, revision->kept)
        if (lp_path_below(path, kept) != NULL)
            return true;
    return mode == 0 ||
           (git_ignore_path_is_ignored(&ignored, holder->repository, name) == 0 && ignored);
}

static LpOverlayFile *
look_up(LpRevision *revision, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const LpRevision *holder = holder_of(revision, folder);
    const char *name = holder != NULL ? lp_path_below(path, holder->top) : NULL;

    if (name == NULL)
        return NULL;

    g_autofree char *prefix = g_strconcat(name, "/", NULL);
    const git_index_entry *entry = entry_at(holder->index, name);
    if (entry == NULL && git_index_find_prefix(NULL, holder->index, prefix) != 0)
        return stays_as_on_disk(revision, holder, path) ? NULL : file_new(0, NULL);
    if (entry == NULL || entry->mode == GIT_FILEMODE_COMMIT)
        return file_new(S_IFDIR | 0755, NULL);

    GBytes *bytes = read_blob(holder, entry);
    if (bytes == NULL)
        note_trouble(revision, name, lp_git_message());
    return file_new(entry->mode, bytes);
}

static const LpOverlayFile *
find(void *data, const char *path)
{
    LpRevision *revision = data;

    if (lp_path_below(path, revision->top) != NULL && !g_hash_table_contains(revision->asked, path))
        g_hash_table_insert(revision->asked, g_strdup(path), look_up(revision, path));
    return g_hash_table_lookup(revision->asked, path);
}

static void
list(void *data, const char *folder, GPtrArray *names)
{
    LpRevision *revision = data;
    const LpRevision *holder = holder_of(revision, folder);

    if (holder == NULL)
        return;

    const char *name = lp_path_below(folder, holder->top);
    g_autofree char *prefix = g_strconcat(name, *name != '\0' ? "/" : "", NULL);
    const git_index_entry *entry = NULL;
    size_t at = 0;

    lp_strings_add(revision->listed, folder);
    if (git_index_find_prefix(&at, holder->index, prefix) != 0)
        return;
    while ((entry = git_index_get_byindex(holder->index, at++)) != NULL &&
           g_str_has_prefix(entry->path, prefix)) {
        const char *rest = entry->path + strlen(prefix);
        g_autofree char *first = g_strndup(rest, strcspn(rest, "/"));

        if (names->len == 0 || !lp_equal(first, names->pdata[names->len - 1]))
            g_ptr_array_add(names, g_steal_pointer(&first));
    }
}

LpOverlaySource
lp_revision_source(LpRevision *revision)
{
    return (LpOverlaySource){ find, list, revision };
}

bool
lp_revision_decides(LpRevision *revision, const char *path)
{
    return revision != NULL && find(revision, path) != NULL;
}

bool
lp_revision_check(const LpRevision *revision, GError **error)
{
    return revision == NULL || revision->trouble == NULL ||
           lp_fail(error, LP_ERROR_INPUT, "%s", revision->trouble);
}
