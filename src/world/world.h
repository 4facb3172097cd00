/* What all the worlds of one run have in common. */
#pragma once

#include "base/json.h"
#include "base/site.h"
#include "setup/setup.h"

typedef struct {
    LpSite site;
    char *repository; /* The top of the project's working tree; the project if there is none. */
    cJSON *remotes;   /* Name to URL, less credentials. */
    cJSON *environment;
    GPtrArray *decoys;  /* As in LpAction. */
    GPtrArray *outward; /* The programs that are stand-ins in every world. */
} LpWorld;

/* `places` are a loaded set-up's. With a NULL `branch`, it is the one checked out. */
LpWorld *lp_world_new(const LpPlaces *places, const char *branch, GError **error);
void lp_world_free(LpWorld *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpWorld, lp_world_free)

/* A job for the agent, with no items yet. The caller may add to its "stand_ins", set "files" and
 * "kit" (see furnish.c), and set "client" and "binds" (see jail.h). */
cJSON *lp_world_job(const LpWorld *world, const char *task);
