/* The agent is this program as process 1 of a world. It reads one job on standard input, builds
 * the world's files, does the job's task, and writes one line of JSON for each item. */
#pragma once

#include "base/json.h"
#include "base/site.h"
#include "world/inside/tree.h"

typedef struct {
    const cJSON *job;
    LpSite site;
    const char *repository; /* The project, or a folder above it. */
    GStrv environment;
    LpTree *tree;
    char *staged;        /* See lp_repository_staged. */
    GHashTable *markers; /* Marker to the path of its decoy. */
    int record;          /* What stand-ins write, to be read without blocking. */
} LpAgent;

/* The first argument by which the program knows that it is the agent. */
#define LP_AGENT_ARGUMENT "--inside-world"

int lp_agent_main(void);

/* Writes `result`, which it takes, for the item at `index`. */
void lp_agent_emit(int index, cJSON *result);
