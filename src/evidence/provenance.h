/* The facts of an audit that measuring does not give: who, when, and on what. */
#pragma once

#include "audit/audit.h"

typedef struct {
    const char *system;        /* NULL for the name of the project's folder. */
    const char *operator_name; /* NULL for the user's login name. */
    bool digest_client;        /* It is some hundreds of megabytes. */
    GDateTime *time;
    bool time_is_given;
} LpProvenance;

/* Sets the time: SOURCE_DATE_EPOCH, or else now. Call it before measuring. */
bool lp_provenance_start(LpProvenance *provenance, GError **error);
void lp_provenance_clear(LpProvenance *provenance);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LpProvenance, lp_provenance_clear)

/* Completes the report's scope. With a given time, it also takes the times and ids out of what
 * hooks printed, so that two runs give the same bytes. */
void lp_provenance_add(cJSON *report, const LpProvenance *provenance,
                       const LpAuditOptions *options);
