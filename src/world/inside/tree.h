/* The world's writable files as they were at the start: what has changed, and the way back. */
#pragma once

#include "base/base.h"

#include <sys/stat.h>

typedef struct LpTree LpTree;

typedef enum {
    LP_CHANGE_CREATED,
    LP_CHANGE_REMOVED,
    LP_CHANGE_CONTENT,
    LP_CHANGE_MODE,
    LP_CHANGE_TOUCHED, /* Written again, and just as it was. */
} LpChangeKind;

typedef struct {
    LpChangeKind kind;
    char *path;
    mode_t mode; /* As it is now. */
} LpChange;

/* Remembers all that is below `roots` and on their file systems, but for our own folder. */
LpTree *lp_tree_new(const GPtrArray *roots);

/* From now on, what appears at a path that starts with `prefix` is no change, and stays. */
void lp_tree_overlook(LpTree *tree, const char *prefix);

/* What has been created or rewritten so far counts as having been so from the start. */
void lp_tree_adopt(LpTree *tree);

/* LpChange, with folders before what they hold. */
GPtrArray *lp_tree_changes(LpTree *tree);
bool lp_tree_undo(LpTree *tree, const GPtrArray *changes, GError **error);

/* Writes a file with exactly this mode, making the folders above it. */
bool lp_tree_write(const char *path, const char *data, gssize size, mode_t mode, GError **error);
