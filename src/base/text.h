/* Text, mostly on its way to a person. */
#pragma once

#include "base/base.h"

/* One line of valid UTF-8, in which every character that is not drawn, such as a newline, an escape
 * or a change of direction, is spelt out. */
char *lp_text_visible(const char *text);

/* The columns that a visible text takes up in a terminal. */
int lp_text_width(const char *text);

/* A visible text cut, with an ellipsis, or padded to exactly `width` columns. */
char *lp_text_fit(const char *text, int width);

/* `text` with each match of `pattern` replaced. The result is valid UTF-8. */
char *lp_text_replace(const char *text, const char *pattern, const char *replacement);
