/* Finds, in one spelling of a call, the words that its guard cares about. */
#pragma once

#include "fix/meaning.h"

typedef enum {
    LP_ROLE_FREE,    /* Anything may stand here. */
    LP_ROLE_OPTIONS, /* Likewise, between the program and its subcommand. */
    LP_ROLE_KEPT,    /* It stands for a flag or an operator that matters. */
    LP_ROLE_MARKED,  /* Only its first character does, as the + of "+main" stands for --force. */
    LP_ROLE_TERM,    /* It spells `term`. */
} LpRole;

typedef struct {
    const LpWord *word;
    LpRole role;
    const LpWord *term; /* Of the meaning. */
} LpPart;

/* LpPart: one for each of `words` after the one at `program`. NULL if something that matters has
 * no counterpart, so that a rule made from the rest would stop too much. */
GArray *lp_align(const LpMeaning *meaning, const GPtrArray *words, guint program);

/* Whether it is a path or a pattern, which may be spelt in many ways. */
bool lp_term_is_path(const LpWord *term);

/* What stays the same in every spelling of a path, such as ".ssh/"; "" if nothing does. */
const char *lp_term_name(const LpWord *term);

/* Whether `word` runs the meaning's program, by whatever path. */
bool lp_names_program(const LpMeaning *meaning, const LpWord *word);

/* Whether `command` is one simple command that is itself what the guard means to stop. */
bool lp_meaning_covers(const LpMeaning *meaning, const char *command);
