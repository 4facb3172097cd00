/* Texts that a hook may be looking for, read off its own source. */
#pragma once

#include "base/base.h"

/* Adds to `samples` the strings and case patterns in `source`, with each regular expression or
 * glob turned into a few texts that it would match. They are guesses, and most are only messages.
 */
void lp_samples_add(GPtrArray *samples, const char *source);
