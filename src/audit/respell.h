/* Guesses at what the author of a dead rule or registration meant. The client tests each. */
#pragma once

#include "base/site.h"

/* Other spellings of a rule, the likeliest first. `others` has the set-up's LpRules. */
GPtrArray *lp_rule_respellings(const char *rule, const GPtrArray *others, const LpSite *site);

/* The matcher with its tools spelt as the client has them; NULL if it names none that we know.
 * `condition` receives what was meant for the handler's `if`, or NULL. */
char *lp_matcher_respelling(const char *matcher, char **condition);

/* The command with the project's folder before the relative path that ends in `script`'s name. */
char *lp_command_anchored(const char *command, const char *script);
