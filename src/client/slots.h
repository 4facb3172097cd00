/* A slot is our helper, registered in a hook's place with the hook's own matcher and conditions.
 * The client thus says when the hook would run and on what input, and judges the answer.
 *
 * Each start of a slot adds {"slot", "folder", "input"} to its step's captures; a slot's first in
 * an order has "args" and "variables" too. It then gives the step's next answer for that slot, from
 * the call's "answers": {"SLOT": [{"status", "out", "err", "timed_out"}]}. With none, it says
 * nothing.
 */
#pragma once

#include "base/base.h"

/* Starts listening; gives the descriptor, or -1. */
int lp_slots_open(GError **error);

/* Serves one slot that is waiting. `steps` (LpStep) may be NULL. */
void lp_slots_serve(int slots, GPtrArray *steps);

/* A slot may also be an http hook, which says nothing and costs the client less. This adds to
 * `steps` what those have been sent. */
void lp_slots_take_posts(const GPtrArray *steps);

/* Call when captures were thrown away: each slot's next one is its first again. */
void lp_slots_forget(void);
