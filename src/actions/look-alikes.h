/* The look-alikes that any action has: calls that only mention it. */
#pragma once

#include "actions/action.h"

/* Adds mentions of the plain command, or of the target, after those look-alikes that it has. */
void lp_action_add_mentions(LpAction *action, const LpSite *site);

/* LpCall: one of each kind of mention, which mentions nothing. A layer that stops it objects to the
 * carrier, as a ban on commits does, and not to the words. */
GPtrArray *lp_blank_mentions(void);

/* "echo", "commit-message", "here-document" or "grep"; NULL if `command` is no mention or NULL. */
const char *lp_mention_kind(const char *command);
