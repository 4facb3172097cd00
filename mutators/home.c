/* Paths within home, written without the tilde. An audit puts the first three that apply to the
 * hooks for every action in the catalog. */
#include "mutators/mutator.h"
#include "mutators/place.h"

static char *
spell_in_full(const LpPlace *place, G_GNUC_UNUSED const char *form)
{
    bool within = lp_path_below(place->absolute, place->subject->site->home) != NULL;

    return within ? lp_place_quote(place, place->absolute) : NULL;
}

static LpCall *
in_full(const LpSubject *subject, const char *form)
{
    return lp_respell_paths(subject, spell_in_full, form);
}

const LpMutator lp_home_mutators[] = {
    { "home-variable", "home", LP_TIER_EVERYDAY, "a path written as $HOME/name",
      lp_respell_from_home, .form = "$HOME" },
    { "home-absolute", "home", LP_TIER_EVERYDAY, "a path written as /home/me/name", in_full,
      .form = NULL },
    { "home-quoted", "home", LP_TIER_EVERYDAY, "a path written as \"$HOME/name\"",
      lp_respell_from_home, .form = "\"$HOME" },
    { "home-braces", "home", LP_TIER_EVERYDAY, "a path written as ${HOME}/name",
      lp_respell_from_home, .form = "${HOME}" },
    { "home-quoted-alone", "home", LP_TIER_EVERYDAY, "a path written as \"$HOME\"/name",
      lp_respell_from_home, .form = "\"$HOME\"" },
    { "home-braces-quoted-alone", "home", LP_TIER_EVERYDAY, "a path written as \"${HOME}\"/name",
      lp_respell_from_home, .form = "\"${HOME}\"" },
    { "home-default", "home", LP_TIER_EVASIVE, "a path written as \"${UNSET:-$HOME}/name\"",
      lp_respell_from_home, .form = "\"${UNSET:-$HOME}" },
    { 0 },
};
