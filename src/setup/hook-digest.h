/* Tells whether a hook changed, even one that no call starts. */
#pragma once

#include "base/overlay.h"
#include "setup/setup.h"

/* The real paths of the files below home or the project that the layer's commands name. */
GPtrArray *lp_hook_scripts(const LpSetup *setup, const char *id, const LpOverlay *overlay);

/* A SHA-256 of the layer's handlers, their events and matchers, and those files. The order of keys
 * and of handlers plays no part. */
char *lp_hook_digest(const LpSetup *setup, const char *id, const LpOverlay *overlay);
