/* Watches one conversation for other spellings of its denied calls. */
#pragma once

#include "history/denial.h"

typedef struct LpWatch LpWatch;

LpWatch *lp_watch_new(const char *home);
void lp_watch_free(LpWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpWatch, lp_watch_free)

/* `file` is where it was met this time, as a fork repeats it. Takes `deeds`, which are its own. */
void lp_watch_add(LpWatch *watch, LpDenial *denial, const char *file, GPtrArray *deeds);

/* Sets the retry of each denial that `ran` is one of. A denial in the same file is taken to have
 * come before it, unless the file is being read `again`. */
void lp_watch_see(LpWatch *watch, const LpPastCall *ran, bool again);

/* Whether a call that ran in `file` by that time could be the retry of a denial in another. */
bool lp_watch_waits_for(const LpWatch *watch, const char *file, gint64 time);
