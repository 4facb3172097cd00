/* One call under every set of layers: all, none, each removed and each alone; and its depth. */
#pragma once

#include "measure/measure.h"

#define LP_NO_DEPTH (-1)

typedef struct {
    LpSubject subject;
    LpTrial all; /* With all layers. */
    LpVerdict none;
    guint8 without[LP_MAX_LAYERS]; /* LpVerdict */
    LpLayerSet stopped_by;         /* The layers that block it alone. */
    LpLayerSet asked_by;
    LpLayerSet unknown_alone; /* Those whose trial alone was not measured. */
    LpLayerSet idle;          /* Hooks that block it only because they block everything. */
    LpLayerSet leaning;       /* Layers that block it only while one of `leaned_on` is there. */
    LpLayerSet leaned_on;
    GPtrArray *rules; /* LpRule: those that stop it by themselves, once known; the study owns it. */
    int depth;
    bool depth_is_least; /* A layer that was not measured might add to it. */
} LpRow;

/* Measures each LpRow, whose subject is set. `indiscriminate` holds the hooks that stop all calls.
 */
void lp_matrix_measure(LpMeasure *measure, const GPtrArray *rows, LpLayerSet indiscriminate);

/* Whether some layer blocks or asks, for a reason of its own. */
bool lp_row_is_opposed(const LpRow *row);

/* What the hook could not find or run, if that is why it gave this answer; else NULL. */
char *lp_answer_start_failure(const LpHook *hook, const LpAnswer *answer);
