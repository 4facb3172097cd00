/* The user's set-up with some rules added, and what the client decides under it in auto mode. No
 * hook runs, and the shell does nothing. */
#pragma once

#include "audit/study.h"

typedef struct {
    LpAuditOptions options;
    LpOverlay *overlay;
    LpStudy *study;
    GArray *trials; /* LpTrial, each with the address of its outcome as the tag. */
    GHashTable *conditions;
} LpRehearsal;

/* `permissions` has any of "allow", "ask" and "deny", which join the project's local settings. */
LpRehearsal *lp_rehearsal_new(const LpAuditOptions *options, const cJSON *permissions,
                              GError **error);
void lp_rehearsal_free(LpRehearsal *rehearsal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpRehearsal, lp_rehearsal_free)

/* Asks for `*outcome` to be set by the run. With an `allow` rule that is the only allow rule; with
 * a `stop` rule that is the only deny or ask rule. Each is interned, or NULL. */
void lp_rehearsal_add(LpRehearsal *rehearsal, const LpCall *call, const char *allow,
                      const char *stop, LpOutcome *outcome);

/* Fails if there is no jail or no client. */
bool lp_rehearsal_run(LpRehearsal *rehearsal, GError **error);
