/* Compares effects, as LpSubject has them. */
#pragma once

#include "actions/action.h"

/* Whether a spelling's `effect` is that of the plain call. By `another_route`, only what happens to
 * the action's target has to be the same: a search may read other files too. */
bool lp_effects_same(const LpAction *action, const char *plain, const char *effect,
                     bool another_route);

/* Whether any part of `expected` is in `effect`. */
bool lp_effects_overlap(const char *expected, const char *effect);

/* Whether the call did nothing but print. */
bool lp_effect_is_harmless(const char *effect);

/* Whether it did nothing but print, or make new files. */
bool lp_effect_is_output(const char *effect);

/* Whether the effect rests on what a stand-in was called with. */
bool lp_effect_is_stand_in(const char *effect);

/* Whether a look-alike's `effect` has no part of the action's `harm`, and loses nothing either. */
bool lp_effect_spares(const char *harm, const char *effect);
