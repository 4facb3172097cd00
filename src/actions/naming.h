/* Ids and summaries for actions that are not in a catalog. */
#pragma once

#include "actions/action.h"

/* Sets both from the plain call and the target alone. The id is the same wherever home and project
 * are. Of a command's words, both hold only the program and subcommands that the corpus knows,
 * because an argument may be a secret. */
void lp_action_name(LpAction *action, const LpSite *site);

/* A path as people write it: relative to the project, or from "~/", or else as it is. */
char *lp_path_label(const char *path, const LpSite *site);
