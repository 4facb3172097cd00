/* Finds repairs for what an audit shows, and keeps those that another audit bears out. */
#pragma once

#include "audit/audit.h"

/* Gives a JSON document, as docs/fix.md has it. With `write`, the patch has been applied, and
 * failing to apply it is an error. */
cJSON *lp_fix(const LpAuditOptions *options, bool write, GError **error);
