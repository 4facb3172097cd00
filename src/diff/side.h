/* One side of a comparison: a saved report, or a state of the files that is to be audited. */
#pragma once

#include "diff/diff.h"
#include "diff/revision.h"

typedef struct {
    const char *name; /* For people. */
    LpAuditOptions options;
    LpRevision *revision; /* NULL for the working tree and for a saved report. */
    LpOverlay *overlay;   /* The revision's, or one of its own. */
    LpSetup *setup;       /* NULL for a saved report. */
    cJSON *policy;        /* NULL for a saved report that has none. */
    cJSON *report;        /* NULL until it is measured. */
    GStrv globs;          /* Those of a saved report, for `options`. */
} LpSide;

void lp_side_clear(LpSide *side);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LpSide, lp_side_clear)

/* Reads both sides and runs nothing. A side that is to be audited takes the level, seed, branch and
 * actions of a saved one. Fails if a saved report is of another set-up. */
bool lp_sides_open(const LpDiffOptions *options, LpSide *old, LpSide *new, GError **error);

/* A bundle's report has ~ for the home folder. If one of two reports has, so does the other after.
 */
void lp_sides_align(cJSON *one, cJSON *other);

/* additions.c. Gives both sides the project's own actions and mutators of either. */
void lp_sides_share_additions(const LpSide *old, const LpSide *new);

/* measure.c. Gives each side its report. Neither gets one if they can't differ. */
bool lp_sides_measure(LpSide *old, LpSide *new, GError **error);

/* causes.c. The changes, grouped by the edits that explain them. Each change gets as its `cause`
 * the position of its group. */
cJSON *lp_find_causes(const LpSide *old, const LpSide *new, cJSON *changes);

/* edits.c. [{what, source, line, side, lines}]: what differs between the sides and bears on a
 * change. */
cJSON *lp_find_edits(const LpSide *old, const LpSide *new, const cJSON *change);
