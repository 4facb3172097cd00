/* The files that a fix has read, and what is to become of them. */
#pragma once

#include "base/overlay.h"

typedef struct {
    char *path;      /* As the set-up names it. */
    char *real_path; /* With symlinks resolved. */
    GBytes *old_bytes, *bytes;
    mode_t old_mode, mode;
} LpFile;

/* A patch is an array of LpFile. */
GPtrArray *lp_patch_new(void);

/* The patch's entry for `path`, made from the disk if it has none; with `bytes`, those are what was
 * read from it. NULL if that is no regular file. */
LpFile *lp_patch_file(GPtrArray *patch, const char *path, GBytes *bytes);

bool lp_file_is_changed(const LpFile *file);

/* Takes back every change. */
void lp_patch_reset(GPtrArray *patch);

/* The disk as it would be with the patch applied. */
LpOverlay *lp_patch_overlay(const GPtrArray *patch);

typedef struct {
    char *text;         /* In git's format; "" if nothing changes. */
    const char *folder; /* Where its paths start: the project if it holds every file, else "/". */
    bool applies;       /* False if a credential had to be masked, or a file is not UTF-8. */
} LpPatchText;

/* No credential is in it, whether known by its shape or among `secrets`. */
LpPatchText lp_patch_print(const GPtrArray *patch, const char *project, const GPtrArray *secrets);

/* write.c. Replaces each changed file in one step. It writes nothing if any file of the patch is no
 * longer as it was read, or if one can't be replaced with its owner and mode kept. */
bool lp_patch_write(const GPtrArray *patch, GError **error);
