/* The helper is started thousands of times in the world, so it is a program of its own that links
 * with nothing but libc. The name that it is run by says what it does. */
#pragma once

#include "world/layout.h"

#include <stdbool.h>

/* Takes a hook's place: hands the call to the agent and answers as the agent says. */
int lp_slot_main(char **args);

/* Takes the place of the program `name`. */
int lp_stand_in_main(const char *name, char **args);

/* Whether `host` answers, through the proxy that the environment names. */
bool lp_reach(const char *host);
