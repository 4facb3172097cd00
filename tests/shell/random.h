/* Seeded bash source, for comparing the parser with bash. */
#pragma once

#include "base/base.h"

/* A sound script. It is only for parsing. */
char *lp_random_script(GRand *random);

/* One word whose value is known from $HOME and $PWD, and which runs nothing. */
char *lp_random_word(GRand *random);
