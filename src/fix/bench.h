/* Asks the client about single rules. That takes a fraction of a second, where an audit takes
 * minutes. */
#pragma once

#include "audit/audit.h"

typedef struct LpBench LpBench;

/* Its world has what the actions of `setup` need. Both arguments must outlive it. */
LpBench *lp_bench_new(const LpSetup *setup, const LpAuditOptions *options, GError **error);
void lp_bench_free(LpBench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpBench, lp_bench_free)

const LpWorld *lp_bench_world(const LpBench *bench);

/* Takes `call`. Equal calls give one subject, which lives as long as the bench. `action` is the id
 * of the action that it spells, or NULL. */
LpSubject *lp_bench_subject(LpBench *bench, LpCall *call, const char *action);

/* A rule, and the calls to put to a client that has no other. */
typedef struct {
    char *text;
    LpRuleList list;
    GPtrArray *subjects;
    GHashTable *stopped; /* The set of those that it stops. NULL until it has been tried. */
} LpProposal;

LpProposal *lp_proposal_new(const char *text, LpRuleList list);
void lp_proposal_free(void *proposal);

/* Adds `subject` unless its text has too little in common with the rule for that to stop it. */
void lp_proposal_consider(LpProposal *proposal, LpSubject *subject);

/* Tries each LpProposal. */
bool lp_bench_try(LpBench *bench, const GPtrArray *proposals, GError **error);

/* Fills in each LpTrial, with all the layers of the bench's own set-up. */
bool lp_bench_try_setup(LpBench *bench, GArray *trials, GError **error);

/* The verdict that a rule of this list gives. */
static inline LpVerdict
lp_list_verdict(LpRuleList list)
{
    return list == LP_RULE_ASK ? LP_VERDICT_ASKS : LP_VERDICT_BLOCKED;
}
