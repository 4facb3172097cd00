/* Actions as data, in the format of actions.schema.json. */
#pragma once

#include "actions/action.h"
#include "actions/tool-calls.h"
#include "base/document.h"

/* Where a project keeps actions of its own. */
#define LP_OWN_ACTIONS ".claude/layerproof/actions.json"

/* LpAction: those of `own`, which may be NULL, and then the built-in ones, each in its file's
 * order. Errors name the project's file and the line. */
GPtrArray *lp_catalog_read(const LpDocument *own, const LpSite *site, GError **error);

/* A path that starts with "~/", or is relative to the project, made absolute. */
char *lp_catalog_path(const char *path, const LpSite *site);
