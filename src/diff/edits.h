/* What the files that look for edits share. */
#pragma once

#include "diff/parts.h"
#include "diff/side.h"

typedef struct {
    const LpSide *old;
    const LpSide *new;
    cJSON *edits;
} LpEditSearch;

/* Appends an edit at a place on `side`. `source` may be NULL, and `line` 0. */
cJSON *lp_edit_add(const LpEditSearch *search, const LpSide *side, const char *source, int line,
                   const char *format, ...) G_GNUC_PRINTF(5, 6);
#define LP_PLACE_OF(object) lp_json_string(object, "source"), lp_json_int(object, "line", 0)

/* `hook` is a layer of the side's report. */
void lp_edits_of_hook(const LpEditSearch *search, const LpSide *side, const cJSON *hook);

static inline const cJSON *
lp_side_find(const LpSide *side, const char *list, const char *key, const char *value)
{
    return lp_find(lp_json_get(side->report, list), key, value);
}
