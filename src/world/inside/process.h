/* Starts programs in the world. */
#pragma once

#include "base/base.h"

#include <sys/types.h>

typedef struct {
    char **argv; /* The first is a full path. */
    char **environment;
    const char *folder;
    const char *input; /* May be NULL. */
    bool traced;       /* See trace.h. */
} LpProgram;

typedef struct {
    int status; /* The exit status, or minus the signal that ended it. */
    bool timed_out;
    const char *excess; /* The limit that it was ended for passing, as in usage.h; or NULL. */
    bool left_children; /* Which were ended. */
    GString *out;
    GString *err;
} LpEnding;

void lp_ending_clear(LpEnding *ending);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LpEnding, lp_ending_clear)

/* Gives the process id, or -1 with errno set. */
pid_t lp_process_start(const LpProgram *program, const int stdio[3]);

/* Runs it to its end, then ends every other process in the world. */
LpEnding lp_process_run(const LpProgram *program, double seconds);

/* Orphans are the agent's, and count toward the world's limit until this is called. */
void lp_process_reap(void);

/* Ends all processes but the agent, and tells whether there were any. */
bool lp_process_end_all(void);
