/* Case files: key files in which each group is one test. */
#pragma once

#include "base/base.h"

typedef struct {
    GKeyFile *file;
    const char *name;
} LpCase;

/* As typed, backslashes included, but with a newline for each ␤ and a tab for each ␉; or NULL. */
char *lp_case_text(const LpCase *c, const char *key);

/* Runs `test`, whose state is the LpCase, on each group of a file below tests/. Returns how many
 * failed. */
int lp_cases_run(const char *name, void (*test)(void **state));
