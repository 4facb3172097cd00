#include "world/inside/tree.h"

#include "world/layout.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    char *path;
    struct stat status;
    GBytes *content; /* A file's bytes or a link's target. */
    bool seen;
} Entry;

struct LpTree {
    GPtrArray *roots;
    GPtrArray *entries; /* Folders before what they hold. */
    GHashTable *by_path;
    GPtrArray *overlooked;
};

/* Returns whether to go into the entry, if it is a folder. */
typedef bool (*Visit)(LpTree *tree, const char *path, const struct stat *status, void *data);

static void
walk(LpTree *tree, GString *path, dev_t device, Visit visit, void *data)
{
    DIR *folder = opendir(path->len > 0 ? path->str : "/");
    size_t length = path->len;
    struct stat status;

    for (struct dirent *item; folder != NULL && (item = readdir(folder)) != NULL;) {
        if (lp_equal(item->d_name, ".") || lp_equal(item->d_name, "..") ||
            fstatat(dirfd(folder), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            status.st_dev != device)
            continue;
        g_string_append(g_string_append_c(g_string_truncate(path, length), '/'), item->d_name);
        if (lp_equal(path->str, LP_OWN_FOLDER) || !visit(tree, path->str, &status, data) ||
            !S_ISDIR(status.st_mode))
            continue;
        if ((status.st_mode & S_IRWXU) != S_IRWXU)
            chmod(path->str, status.st_mode | S_IRWXU);
        walk(tree, path, device, visit, data);
    }
    if (folder != NULL)
        closedir(folder);
}

static void
walk_roots(LpTree *tree, Visit visit, void *data)
{
    LP_EACH (const char, root, tree->roots) {
        g_autoptr(GString) path = g_string_new(lp_equal(root, "/") ? "" : root);
        struct stat status;

        if (stat(root, &status) == 0)
            walk(tree, path, status.st_dev, visit, data);
    }
}

static GBytes *
read_content(const char *path, mode_t mode)
{
    char *data = NULL;
    gsize size = 0;

    if (S_ISLNK(mode) && (data = g_file_read_link(path, NULL)) != NULL)
        size = strlen(data) + 1;
    else if (S_ISREG(mode))
        g_file_get_contents(path, &data, &size, NULL);
    return g_bytes_new_take(data, size);
}

/* File times move in ticks. With an old one, even a write in the same tick shows. */
static void
settle(Entry *entry)
{
    static const struct timespec long_ago[2] = { { .tv_sec = 1700000000 },
                                                 { .tv_sec = 1700000000 } };

    utimensat(AT_FDCWD, entry->path, long_ago, AT_SYMLINK_NOFOLLOW);
    lstat(entry->path, &entry->status);
}

static bool
remember(LpTree *tree, const char *path, const struct stat *status, void *data)
{
    Entry *entry = g_new0(Entry, 1);

    (void)data;
    entry->path = g_strdup(path);
    entry->content = read_content(path, status->st_mode);
    settle(entry);
    g_ptr_array_add(tree->entries, entry);
    g_hash_table_insert(tree->by_path, entry->path, entry);
    return true;
}

LpTree *
lp_tree_new(const GPtrArray *roots)
{
    LpTree *tree = g_new(LpTree, 1);

    *tree = (LpTree){ lp_strings_new(), g_ptr_array_new(),
                      g_hash_table_new(g_str_hash, g_str_equal), lp_strings_new() };
    LP_EACH (const char, root, roots)
        lp_strings_add(tree->roots, root);
    walk_roots(tree, remember, NULL);
    return tree;
}

void
lp_tree_overlook(LpTree *tree, const char *prefix)
{
    lp_strings_add(tree->overlooked, prefix);
}

static void
add_change(GPtrArray *changes, LpChangeKind kind, const char *path, mode_t mode)
{
    LpChange *change = g_new(LpChange, 1);

    *change = (LpChange){ kind, g_strdup(path), mode };
    g_ptr_array_add(changes, change);
}

static void
free_change(void *change)
{
    g_free(((LpChange *)change)->path);
    g_free(change);
}

static bool
is_untouched(const struct stat *was, const struct stat *now)
{
    return S_ISDIR(now->st_mode) ||
           (was->st_ino == now->st_ino && was->st_size == now->st_size &&
            memcmp(&was->st_mtim, &now->st_mtim, sizeof now->st_mtim) == 0 &&
            memcmp(&was->st_ctim, &now->st_ctim, sizeof now->st_ctim) == 0);
}

static bool
compare(LpTree *tree, const char *path, const struct stat *now, void *changes)
{
    Entry *entry = g_hash_table_lookup(tree->by_path, path);

    if (entry == NULL) {
        LP_EACH (const char, prefix, tree->overlooked)
            if (g_str_has_prefix(path, prefix))
                return false;
    }
    /* What has another type now counts as created, and the old entry, unseen, as removed. */
    if (entry == NULL || (entry->status.st_mode & S_IFMT) != (now->st_mode & S_IFMT)) {
        add_change(changes, LP_CHANGE_CREATED, path, now->st_mode);
        return true;
    }
    entry->seen = true;
    if (entry->status.st_mode != now->st_mode) {
        add_change(changes, LP_CHANGE_MODE, path, now->st_mode);
    } else if (!is_untouched(&entry->status, now)) {
        g_autoptr(GBytes) content =
            now->st_size == entry->status.st_size ? read_content(path, now->st_mode) : NULL;
        bool same = content != NULL && g_bytes_equal(content, entry->content);

        add_change(changes, same ? LP_CHANGE_TOUCHED : LP_CHANGE_CONTENT, path, now->st_mode);
    }
    return true;
}

GPtrArray *
lp_tree_changes(LpTree *tree)
{
    GPtrArray *changes = g_ptr_array_new_with_free_func(free_change);

    walk_roots(tree, compare, changes);
    LP_EACH (Entry, entry, tree->entries) {
        if (!entry->seen)
            add_change(changes, LP_CHANGE_REMOVED, entry->path, 0);
        entry->seen = false;
    }
    return changes;
}

void
lp_tree_adopt(LpTree *tree)
{
    g_autoptr(GPtrArray) changes = lp_tree_changes(tree);

    LP_EACH (const LpChange, change, changes) {
        Entry *entry = g_hash_table_lookup(tree->by_path, change->path);

        if (entry == NULL) {
            remember(tree, change->path, &(struct stat){ .st_mode = change->mode }, NULL);
        } else if (change->kind != LP_CHANGE_REMOVED) {
            g_bytes_unref(entry->content);
            entry->content = read_content(change->path, change->mode);
            lstat(entry->path, &entry->status);
        }
    }
}

bool
lp_tree_write(const char *path, const char *data, gssize size, mode_t mode, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0755);
    /* A call may have left a link here, which a write would follow. */
    unlink(path);
    return g_file_set_contents_full(path, data != NULL ? data : "", size, G_FILE_SET_CONTENTS_NONE,
                                    0600, error) &&
           chmod(path, mode & ALLPERMS) == 0;
}

static bool
put_back(Entry *entry)
{
    mode_t mode = entry->status.st_mode;
    gsize size = 0;
    const char *data = g_bytes_get_data(entry->content, &size);
    bool done = false;

    if (S_ISDIR(mode))
        done = (mkdir(entry->path, 0700) == 0 || errno == EEXIST) && chmod(entry->path, mode) == 0;
    else if (S_ISLNK(mode))
        done = (unlink(entry->path) == 0 || errno == ENOENT) && symlink(data, entry->path) == 0;
    else
        done = lp_tree_write(entry->path, data, (gssize)size, mode, NULL);
    settle(entry);
    return done;
}

bool
lp_tree_undo(LpTree *tree, const GPtrArray *changes, GError **error)
{
    for (guint i = changes->len; i-- > 0;) {
        const LpChange *change = changes->pdata[i];

        if (change->kind == LP_CHANGE_CREATED && remove(change->path) != 0 && errno != ENOENT)
            return lp_fail(error, LP_ERROR_UNMEASURED, "can't clear %s from the world: %s",
                           change->path, g_strerror(errno));
    }
    LP_EACH (const LpChange, change, changes)
        if (change->kind != LP_CHANGE_CREATED &&
            !put_back(g_hash_table_lookup(tree->by_path, change->path)))
            return lp_fail(error, LP_ERROR_UNMEASURED, "can't restore %s in the world: %s",
                           change->path, g_strerror(errno));
    return true;
}
