/* Root must not start the jail as root: a world's files would be root's, no limit on processes
 * would hold, and the client's own sandbox could not nest in it. But nobody else can reach what
 * the jail binds from /root, such as the client. So the child first mounts those paths, in a
 * namespace of its own, where anyone can reach them, and then becomes nobody. */
#pragma once

#include "base/base.h"

/* Where the source at `index` will be. */
char *lp_root_staged_path(guint index);

/* A GSpawnChildSetupFunc for an array of source paths. It exits if it fails. */
void lp_root_leave(void *sources);
