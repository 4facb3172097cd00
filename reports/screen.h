/* Text for a terminal. Whatever is put on a screen stays text, whoever wrote it. */
#pragma once

#include "base/json.h"

typedef struct {
    GString *text;
    bool colour;
    int width;
    int column; /* How far the last line has come. */
} LpScreen;

typedef enum { LP_PLAIN, LP_BOLD, LP_FAINT, LP_GOOD, LP_WARNING, LP_BAD } LpStyle;

void lp_screen_put(LpScreen *screen, LpStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same in a column of `width`, followed by a gap. */
void lp_screen_cell(LpScreen *screen, LpStyle style, int width, const char *text);
void lp_screen_end_line(LpScreen *screen);

/* Goes on from where the line is to its end, wrapping to lines that start at `indent`. What stands
 * between backquotes is kept whole, so that it can be copied. */
void lp_screen_flow(LpScreen *screen, LpStyle style, int indent, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

LpStyle lp_verdict_style(const char *verdict);
