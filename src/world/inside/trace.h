/* Records which paths a program and its children use, and whether they reach for the network. It
 * is the jail that confines, not this. */
#pragma once

#include "base/json.h"

/* Read-only paths are left out of each program's record. To put a hook under a fault, the job may
 * name the end of a path that is to be "missing", or a path that is to be "unrunnable". */
bool lp_trace_start(const cJSON *job, GError **error);

/* Calls `function` on the thread whose children are traced. */
void lp_trace_call(void (*function)(void *data), void *data);

typedef struct {
    /* Each path, to letters for how it was used: r read or run, w written, l listed, and ? if it
     * was not there at first. With none, it was only looked at. */
    cJSON *paths;
    cJSON *programs; /* The paths of those that were run. */
    bool wrote;
    bool network;
} LpTrace;

/* All since the last time. The caller frees `paths` and `programs`. */
LpTrace lp_trace_take(void);

/* Whether, since the last time, a program asked for more memory at once than it may ever have. */
bool lp_trace_take_refused_memory(void);

/* The read-only files that any program so far has read, run or missed, as an array. */
cJSON *lp_trace_system_files(void);
