/* The agent is this program as process 1 of a world. It reads a job on standard input and builds
 * the world's files. Each further line is an order, {"items", "files"}: it does the job's task for
 * each item, and writes one line of JSON. */
#pragma once

#include "base/json.h"
#include "base/site.h"
#include "world/inside/tree.h"

typedef struct {
    const cJSON *job;
    const cJSON *items; /* Of the order in hand. */
    const cJSON *files; /* The settings files as they are now. */
    bool files_changed; /* With this order. */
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

/* Waits for the next order, and puts its files in place. False if there are no more. */
bool lp_agent_take_order(LpAgent *agent, GError **error);

/* Writes `result`, which it takes, for the item at `index`. */
void lp_agent_emit(int index, cJSON *result);
