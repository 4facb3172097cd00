/* The measurements that users ask for. Each gives a JSON document: see docs/report-format.md. */
#pragma once

#include "measure/measure.h"
#include "mutators/variants.h"

typedef struct {
    LpPlaces places;
    const char *branch; /* NULL for the one checked out. */
    LpMeasureOptions measure;
    LpLevel level;
    guint32 seed;
    guint shard; /* From 1 to `shards`, which is 0 for a whole audit. */
    guint shards;
    char **action_globs; /* NULL for all. */
    bool for_comparison; /* No shared faults, tampering or other modes: it reads none. */

    /* Each may be NULL. */
    const char *policy;          /* An organisation's file. Only policy/policy.h reads it. */
    const cJSON *environment;    /* More variables for the world. */
    const GPtrArray *also_rules; /* LpRule: those of another set-up, whose actions are tried too. */
    const GPtrArray *also_sandbox_entries; /* LpSandboxEntry: likewise. */
    const GPtrArray
        *also_guarded; /* LpCall: actions that count as guarded, whatever the layers do. */
    const GPtrArray *also_tried;   /* LpCall: actions that are guarded only if a layer objects. */
    const GPtrArray *also_allowed; /* LpCall: harmless calls. They are decided on, and never run. */
    const GPtrArray *also_samples; /* As in samples.h: put to every hook, quiet or not. */
    const GPtrArray *also_hook_patterns; /* LpCall: those of another report. */
    const cJSON *judged_by;              /* The policy for the findings; may be NULL. */
} LpAuditOptions;

/* The whole report, with its findings. */
cJSON *lp_audit(const LpAuditOptions *options, GError **error);

/* One call, layer by layer. */
cJSON *lp_explain(const LpAuditOptions *options, const LpCall *call, GError **error);

/* The spellings of one call that have its effect. */
cJSON *lp_mutate(const LpAuditOptions *options, const LpCall *call, GError **error);
