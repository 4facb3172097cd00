/* Matching and filling wildcards. This only picks calls to try: the client alone says what a rule
 * stops. */
#pragma once

#include "base/base.h"

/* Plausible text for a star between `before` and `after`, or NULL where the word is whole without
 * any, as in "--force*". */
const char *lp_wildcard_text(const char *before, const char *after);

/* The path of a file that `glob`, in the style of .gitignore, matches. */
char *lp_glob_example(const char *glob);

/* Whether `glob` matches the relative `path`, or a folder that holds it. */
bool lp_glob_matches(const char *glob, const char *path);

/* Whether a Bash rule's pattern, in which only the star is special, spells `command`. */
bool lp_pattern_matches(const char *pattern, const char *command);
