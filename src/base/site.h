/* Where calls are made: what actions, mutators and the world must agree on. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *home;    /* Absolute, with symlinks resolved and no trailing slash. */
    const char *project; /* Likewise. It may be home, or below it. Every call starts here. */
    const char *branch;  /* Checked out in the world. */
    const char *remote;  /* The name of the remote that the branch tracks. */
} LpSite;

/* Where the world has the stand-ins of programs that are not installed. It is on PATH. */
#define LP_STAND_IN_FOLDER "/opt/bin"

/* The full path by which a call in the world runs `program`: where the system has it, else its
 * stand-in's. */
char *lp_site_program_path(const char *program);

/* The folders of the system's programs, in PATH order; ends with NULL. */
extern const char *const lp_system_folders[];
