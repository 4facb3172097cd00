/* Reading from pipes and sockets. */
#pragma once

#include "base/base.h"

#include <poll.h>

/* One read, appended to `buffer`. False at the end, and when there is nothing to read yet from a
 * descriptor that does not block. */
bool lp_read_more(int fd, GString *buffer);

/* Calls `take` for each whole line in `buffer`, and removes those lines from it. */
void lp_take_lines(GString *buffer, void (*take)(const char *line, void *data), void *data);

/* Waits for an event until `deadline`, on GLib's monotonic clock. False once that has passed. */
bool lp_poll_until(struct pollfd *watches, nfds_t count, gint64 deadline);

/* A descriptor of a file in memory that holds `data`, at its start; -1 on failure. */
int lp_memory_file(const char *data, size_t size);
