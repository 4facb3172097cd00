/* What the world's programs use of the machine. The kernel's limits fail a call in a way that a
 * hook may take for anything, so a program is ended, with the cause known, well before them. */
#pragma once

#include "base/base.h"

/* The kernel's limits. */
#define LP_HARD_PROCESSES 400
#define LP_HARD_DATA_BYTES ((guint64)4 << 30)

/* What a program did to be ended, such as "used more than 1 GiB of memory"; NULL while the world is
 * within its limits. */
const char *lp_usage_excess(void);

/* The processor time of all living processes but the agent, in the kernel's ticks. */
guint64 lp_usage_ticks(void);
