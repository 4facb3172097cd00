/* What the files behind revision.h share. */
#pragma once

#include "base/git.h"
#include "diff/revision.h"

struct LpRevision {
    char *name;
    char *top; /* Of the working tree. */
    git_repository *repository;
    git_tree *tree;   /* NULL for the index, and before the first commit. */
    git_index *index; /* Every path, whichever of the two this is. */
    const LpRevision *other;
    LpOverlay *overlay;
    GPtrArray *kept;
    GHashTable *asked;      /* A path to its LpOverlayFile, or to NULL if it is the disk's. */
    GPtrArray *listed;      /* Folders. */
    GHashTable *submodules; /* A submodule's folder to its LpRevision, or to NULL. */
    char *trouble;
};

LpOverlaySource lp_revision_source(LpRevision *revision);
