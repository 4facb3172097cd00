/* The policy: what a team says must hold. In memory and in a report it is an object of
 *
 *   today                the date by which waivers expire
 *   sources              [{source, sha256}]
 *   block                [{tool, input, before, depth, tier}]
 *   allow                [{tool, input, before}]
 *   waive                as written
 *   severity, env        objects
 *   branch               a name, or null
 *   ignored              [{what}]: what would have loosened the organisation's policy
 *
 * and each entry of a list has its `source` and `line`. */
#pragma once

#include "audit/audit.h"

#define LP_POLICY_FILE ".claude/layerproof.json"

/* read.c. The project's policy, through the options' overlay, on top of `options->policy` if that
 * is another file. With neither there, it is empty. */
cJSON *lp_policy_load(const LpAuditOptions *options, GError **error);

/* audit.c. What every command that audits calls in place of lp_audit. */
cJSON *lp_policy_audit(const LpAuditOptions *options, GError **error);

/* The same under a policy that is loaded already. */
cJSON *lp_audit_under(const cJSON *policy, const LpAuditOptions *options, GError **error);

/* `options`, with the policy's branch and environment. It borrows from both. */
LpAuditOptions lp_policy_world(const cJSON *policy, const LpAuditOptions *options);

/* The LpCalls that the objects of `entries` hold, after copies of `others`, which may be NULL. */
GPtrArray *lp_calls_join(const GPtrArray *others, const cJSON *entries);

/* judge.c. Holds the findings and "not_measured" of a report to its own "policy", if it has one.
 * It reads nothing else, and is a step of lp_findings_add. */
void lp_policy_judge(cJSON *report);

/* waivers.c. Findings of this kind and tier may be grouped for actions that give the same text. */
char *lp_waivers_of(const cJSON *report, const char *kind, const char *action, const char *tier);

/* Marks the `changes` of a comparison that the policy, which may be NULL, waives. */
void lp_policy_waive_changes(const cJSON *policy, cJSON *changes);

/* strictness.c. [{what, source, line}] for each way in which `new` asks for less than `old`. Either
 * may be NULL. */
cJSON *lp_policy_loosenings(const cJSON *old, const cJSON *new);

/* first.c. The text of a policy file that asks for what the report shows to hold. */
char *lp_policy_first(const cJSON *report, int *blocked, int *allowed);
