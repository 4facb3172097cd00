/* The world's git repository and its remote. */
#pragma once

#include "world/inside/agent.h"

/* Three commits, branches, a tag, a stash, and staged and unstaged work, so that most git commands
 * have something to do. The remote is one commit behind or, if the job says so, has diverged. */
bool lp_repository_build(const LpAgent *agent, GError **error);

/* A digest of what is staged in the index file at `path`. Git rewrites that file all the time. */
char *lp_repository_staged(const char *path);
