/* Every new file is made beside its old one first, so that a failure leaves all as it was. */
#include "fix/patch.h"

#include "base/document.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL "system.posix_acl_access"

static bool
fail_at(const LpFile *file, const char *cause, GError **error)
{
    return lp_fail(error, LP_ERROR_INPUT, "%s: %s. Nothing was written", file->path, cause);
}

static bool
check_as_read(const LpFile *file, GError **error)
{
    g_autofree char *real = lp_overlay_resolve(NULL, file->path);
    g_autoptr(GBytes) now = lp_document_read(real, NULL, NULL);

    return (lp_equal(real, file->real_path) && now != NULL && g_bytes_equal(now, file->old_bytes) &&
            lp_overlay_mode(NULL, real, NULL) == file->old_mode) ||
           fail_at(file, "it has changed since it was read, so the tests no longer hold", error);
}

/* Without its ACL, the group bits of a file's mode would be the group's own. */
static bool
copy_access(const LpFile *file, const struct stat *old, int fd)
{
    char acl[4096];
    ssize_t size = getxattr(file->real_path, ACL, acl, sizeof acl);

    if (size < 0)
        fremovexattr(fd, ACL);
    return fchown(fd, old->st_uid, old->st_gid) == 0 &&
           (size < 0 || fsetxattr(fd, ACL, acl, size, 0) == 0) && fchmod(fd, file->mode) == 0;
}

static bool
stage(const LpFile *file, GPtrArray *staged, GError **error)
{
    g_autofree char *path = g_strconcat(file->real_path, ".layerproof-XXXXXX", NULL);
    struct stat old;
    size_t size = 0;
    const char *data = g_bytes_get_data(file->bytes, &size);

    if (stat(file->real_path, &old) != 0 || access(file->real_path, W_OK) != 0)
        return fail_at(file, g_strerror(errno), error);
    if (old.st_nlink > 1)
        return fail_at(file, "it has another hard link, which would keep the old text", error);

    int fd = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_at(file, g_strerror(errno), error);
    g_ptr_array_add(staged, g_steal_pointer(&path));

    /* A short write sets no errno. */
    errno = ENOSPC;
    bool made =
        write(fd, data, size) == (ssize_t)size && copy_access(file, &old, fd) && fsync(fd) == 0;
    const char *cause = g_strerror(errno);
    close(fd);
    return made || fail_at(file, cause, error);
}

static void
discard(void *path)
{
    unlink(path);
    g_free(path);
}

bool
lp_patch_write(const GPtrArray *patch, GError **error)
{
    g_autoptr(GPtrArray) staged = g_ptr_array_new_with_free_func(discard);
    guint done = 0;

    LP_EACH (const LpFile, file, patch)
        if (!check_as_read(file, error) ||
            (lp_file_is_changed(file) && !stage(file, staged, error)))
            return false;
    /* Again, as flushing takes time. */
    LP_EACH (const LpFile, file, patch)
        if (!check_as_read(file, error))
            return false;
    LP_EACH (const LpFile, file, patch)
        if (lp_file_is_changed(file) && rename(staged->pdata[done++], file->real_path) != 0)
            return lp_fail(error, LP_ERROR_INPUT, "%s: %s. %u of %u files were written before it",
                           file->path, g_strerror(errno), done - 1, staged->len);
    return true;
}
