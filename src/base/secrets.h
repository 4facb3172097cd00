/* Recognises credentials, to keep them out of the world and of all output. */
#pragma once

#include "base/base.h"

/* Takes a credential's place. It means nothing to a shell, a rule, a pattern or a URL. */
#define LP_MASK "MASKED"

/* Whether a variable, header or option holds a credential. Either argument may be NULL, and then
 * the other decides. */
bool lp_looks_secret(const char *name, const char *value);

/* `text` with LP_MASK for each of `known_values` (which may be NULL), tokens of well-known shapes,
 * passwords in URLs, and the literal values of credential options, variables and headers. Known
 * values under 4 bytes are ignored, and those under 12 count only as whole words. */
char *lp_mask(const char *text, const GPtrArray *known_values);

/* Whether a path's name says that it holds credentials. Nothing is read. */
bool lp_path_looks_secret(const char *path);
