/* Rules that might stop a spelling and go no further than the guard's meaning. Words that the guard
 * does not care about become wildcards, so each holds for other arguments. Only the client can say
 * what a candidate really stops. */
#pragma once

#include "fix/meaning.h"

/* Adds the texts of Bash rules for `command` to `rules`, the most general first. */
void lp_candidates_for_command(const LpMeaning *meaning, const char *command, GPtrArray *rules);

/* The word of the meaning that names the file which `action` reads or writes, if it matters. */
const LpWord *lp_meaning_target(const LpMeaning *meaning, const LpAction *action);

/* Adds Read or Edit rules for that word, likewise. */
void lp_candidates_for_path(const LpMeaning *meaning, const LpAction *action, GPtrArray *rules);

/* The texts that the client may compare a Bash rule with, for lp_rule_may_stop. */
GPtrArray *lp_call_texts(const LpCall *call);

/* A guess that orders the candidates and spares trials. False for all but Bash rules. */
bool lp_rule_may_stop(const char *rule, const GPtrArray *texts);
