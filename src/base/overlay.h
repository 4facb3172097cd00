/* The disk as it would be with some files changed: at a revision, or after a fix. Every function
 * takes a NULL overlay for the disk as it is. */
#pragma once

#include "base/base.h"

#include <sys/stat.h>

typedef struct LpOverlay LpOverlay;

typedef struct {
    mode_t mode; /* As for lp_overlay_set, or S_IFDIR. */
    GBytes *bytes;
} LpOverlayFile;

/* Supplies files only as they are asked for, so that a revision of any size costs the same. */
typedef struct {
    /* NULL leaves the path to the disk. The source owns the result. */
    const LpOverlayFile *(*find)(void *data, const char *path);
    /* Adds the names that it has in a folder. */
    void (*list)(void *data, const char *folder, GPtrArray *names);
    void *data;
} LpOverlaySource;

LpOverlay *lp_overlay_new(void);
LpOverlay *lp_overlay_new_over(LpOverlaySource source);
void lp_overlay_free(LpOverlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpOverlay, lp_overlay_free)

/* `mode` has S_IFREG, or S_IFLNK with the target in `bytes`. A mode of 0 takes the file away. */
void lp_overlay_set(LpOverlay *overlay, const char *path, mode_t mode, GBytes *bytes);

/* As lstat's; 0 if there is nothing. `size` may be NULL. */
mode_t lp_overlay_mode(const LpOverlay *overlay, const char *path, off_t *size);
char *lp_overlay_link(const LpOverlay *overlay, const char *path);

/* The sorted names in a folder. */
GPtrArray *lp_overlay_list(const LpOverlay *overlay, const char *folder);

/* An LpReadFile, whose data is the overlay. */
GBytes *lp_overlay_read(const char *path, void *overlay, GError **error);

/* `path` with every symlink resolved; what does not exist stays as it is. */
char *lp_overlay_resolve(const LpOverlay *overlay, const char *path);
