/* From a Bash rule's pattern to a command that works. */
#pragma once

#include "base/site.h"

/* A command that `pattern` spells, with the operands that its programs lack in the place of its
 * wildcards. Fails, giving the reason, if there is none. */
char *lp_fill_command(const char *pattern, const LpSite *site, GError **error);
