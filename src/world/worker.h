/* One running world, seen from outside. Starting one costs more than most of the work that it is
 * given, so those that are idle are kept for the next order of the same job. */
#pragma once

#include "base/json.h"

#include <poll.h>

typedef struct LpWorker LpWorker;

/* `key` says which orders it can take: see lp_worker_idle. */
LpWorker *lp_worker_start(const cJSON *job, const char *key, GError **error);

/* Takes out the idle worker that was started with `key`; NULL if there is none. */
LpWorker *lp_worker_idle(const char *key);

/* Keeps it among the idle, of which the longest unused beyond `most` are ended. */
void lp_worker_rest(LpWorker *worker, guint most);
void lp_workers_end_idle(void);

/* Ends the world, and gives what it wrote as errors if `complaint` is not NULL. */
void lp_worker_end(LpWorker *worker, char **complaint);

/* Queues one line for the agent. */
void lp_worker_send(LpWorker *worker, const char *line);

enum { LP_WORKER_WATCHES = 2 };
void lp_worker_watch(const LpWorker *worker, struct pollfd watches[LP_WORKER_WATCHES]);

/* Acts on the outcome of a poll, and calls `take` for each line that the agent has written. False
 * if the world has ended or is broken. */
bool lp_worker_attend(LpWorker *worker, const struct pollfd watches[LP_WORKER_WATCHES],
                      void (*take)(const char *line, void *data), void *data);
