/* A kit is what one hook needs from this machine: its script, what that reads, and its interpreter.
 * It starts empty and grows by what the hook is seen to look for, so that a project of any size
 * costs the same, and nothing enters a world unless a hook needs it. */
#pragma once

#include "base/overlay.h"
#include "setup/setup.h"
#include "world/world.h"

typedef struct LpKit LpKit;

/* All are borrowed. `exposed` holds the paths that the user lets in whatever they are. */
LpKit *lp_kit_new(const LpSetup *setup, const LpWorld *world, const LpOverlay *overlay,
                  const GPtrArray *exposed);
void lp_kit_free(LpKit *kit);

typedef struct {
    bool incomplete;      /* The kit has more now than that run had: run it again. */
    bool reads_settings;  /* So its answer holds for one set of layers only. */
    const char *withheld; /* A file that it read, of which the world has only the name; or NULL. */
} LpReview;

/* Reviews the `paths` of one run (see trace.h) in a world that had this kit as it was at `size`,
 * and lets in what the hook may have. */
LpReview lp_kit_review(LpKit *kit, const cJSON *paths, guint size);
guint lp_kit_size(const LpKit *kit);

/* Adds to the job's "kit" and "binds". */
void lp_kit_pack(const LpKit *kit, cJSON *job);

/* The files that were copied in, by sorted path, as an object of path to SHA-256. */
cJSON *lp_kit_digests(const LpKit *kit);

/* The content of one of those files. */
GBytes *lp_kit_content(const LpKit *kit, const char *path);
