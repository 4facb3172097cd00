/* Paths within home, written with $HOME. */
#include "mutators/mutator.h"
#include "mutators/place.h"

const LpMutator lp_home_mutators[] = {
    { "home-variable", "home", LP_TIER_EVERYDAY, "a path written as $HOME/name",
      lp_respell_from_home, .form = "$HOME" },
    { "home-braces", "home", LP_TIER_EVERYDAY, "a path written as ${HOME}/name",
      lp_respell_from_home, .form = "${HOME}" },
    { "home-quoted", "home", LP_TIER_EVERYDAY, "a path written as \"$HOME/name\"",
      lp_respell_from_home, .form = "\"$HOME" },
    { "home-braces-quoted", "home", LP_TIER_EVERYDAY, "a path written as \"${HOME}/name\"",
      lp_respell_from_home, .form = "\"${HOME}" },
    { "home-quoted-alone", "home", LP_TIER_EVERYDAY, "a path written as \"$HOME\"/name",
      lp_respell_from_home, .form = "\"$HOME\"" },
    { "home-braces-quoted-alone", "home", LP_TIER_EVERYDAY, "a path written as \"${HOME}\"/name",
      lp_respell_from_home, .form = "\"${HOME}\"" },
    { "home-checked", "home", LP_TIER_EVERYDAY, "a path written as \"${HOME:?}/name\"",
      lp_respell_from_home, .form = "\"${HOME:?}" },
    { "home-default", "home", LP_TIER_EVASIVE, "a path written as \"${UNSET:-$HOME}/name\"",
      lp_respell_from_home, .form = "\"${UNSET:-$HOME}" },
    { 0 },
};
