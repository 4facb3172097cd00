/* Actions as data. A catalog is {"actions": [entry, ...]}, and an entry has:
 *
 *   id, summary
 *   command       a shell command, in which {branch} and {remote} stand for the site's; or
 *   tool, path    a file tool and its file; or
 *   tool, input   any call
 *   decoys        optional: paths beyond those that the call shows; a folder ends in a slash
 *   stand_ins     optional: programs beyond those that the call shows
 *   look_alikes   optional: each a command, or an object with one of the three forms of call
 *
 * A path is absolute, starts with "~/", or is relative to the project. */
#pragma once

#include "actions/action.h"

/* The LpActions of `catalog`, in its order. Errors name it as `label`. */
GPtrArray *lp_catalog_read(const cJSON *catalog, const char *label, const LpSite *site,
                           GError **error);

/* The call by which Read, Edit, Write or NotebookEdit acts on the absolute `path`; NULL for any
 * other tool. */
LpCall *lp_file_call(const char *tool, const char *path);

/* A path in the notation above, made absolute. */
char *lp_catalog_path(const char *path, const LpSite *site);
