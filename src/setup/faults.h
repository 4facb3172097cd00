/* Reads the client's account of the probe: which files it dropped, and why.
 *
 * `settings` is the inner "response" to the control request get_settings, and `listing` that to
 * get_hooks_listing. Only the second tells of plugins. */
#pragma once

#include "setup/setup.h"

/* The world paths of the sources that the client did not load, for lp_setup_with_dropped. With a
 * NULL `listing`, a plugin's file is among them only for a syntax error. */
GPtrArray *lp_faults_dropped(const LpSetup *setup, const cJSON *settings, const cJSON *listing);

/* Why the client dropped `source`, as a phrase that names the entry: "a trailing comma", or
 * "permissions.deny is a string, where the client needs an array". `errors` is the member of that
 * name in `settings`, and may be NULL or cover other files too. The phrase is not yet masked. */
char *lp_faults_cause(const LpSource *source, const cJSON *errors, int *line);
