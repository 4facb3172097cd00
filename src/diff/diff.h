/* Measures two states of a set-up with the same calls, and says what changed and why. */
#pragma once

#include "audit/audit.h"

typedef struct {
    LpAuditOptions audit;
    /* Each a revision, a saved report, or NULL for the working tree. */
    const char *old;
    const char *new;
    bool staged;            /* The new side is the index. */
    const char *old_client; /* NULL for the new side's. */
} LpDiffOptions;

/* The document that docs/diff.md describes. lp_changes_status of its "changes" is the outcome. */
cJSON *lp_diff(const LpDiffOptions *options, GError **error);
