/* Starts a world with bubblewrap. */
#pragma once

#include "base/json.h"

#include <sys/types.h>

/* This machine's files that every world has, read-only; ends with NULL. */
extern const char *const lp_jail_system[];
bool lp_jail_is_system(const char *path);

typedef struct {
    pid_t pid; /* Ending it ends the world, and so does our own end. */
    int output;
    int errors;
} LpJail;

/* Starts the agent with `input` as its standard input. Of `job`, the jail heeds "roots" (empty file
 * systems), "binds" (more paths to have read-only), "stand_ins" and "client" (a file's path). */
bool lp_jail_start(const cJSON *job, int input, LpJail *jail, GError **error);

/* What to do about a jail that would not start and said `complaint`. */
char *lp_jail_remedy(const char *complaint);
