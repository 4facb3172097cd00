/* For tests that call the measuring service themselves. */
#pragma once

#include "audit/spellings.h"

/* A started study of the test's folders, with a topic for each command, whose spellings are
 * checked. */
LpStudy *e2e_study(const LpAuditOptions *options, const char *const *commands, size_t count);
