/* The state of one audit, explanation or listing of spellings, which its stages fill in. */
#pragma once

#include "audit/audit.h"
#include "audit/matrix.h"

typedef struct {
    LpRow row;
    LpVariant *variant;
    LpSubject reference;     /* For a variant that has one. */
    const char *equivalence; /* As in the report; NULL if its effect is not the plain call's. */

    /* One of the few that name the target or the tool another way. A hook that ignores the plain
     * call may be written for one of these, and only these can the sandbox tell apart. */
    bool scout;
} LpSpelling;

/* One action, and what is known of it. */
typedef struct {
    const LpAction *action;
    GPtrArray *candidates;  /* LpSpelling: all that the mutators made, the plain call first. */
    GPtrArray *spellings;   /* Those that were tried and have the plain call's effect. */
    GPtrArray *look_alikes; /* LpRow: those whose effect is harmless. */
    guint longest;          /* Of the chains that were asked for among the candidates. */
    guint left_out;
    bool guarded;
    bool elsewhere; /* Another shard has its variants. */
    /* No rule was made for it, but a rule for others, such as Bash(gcloud *), stops it too. */
    bool by_wide_rule;
    bool by_sandbox_alone; /* No rule names it and no hook objects to it. */
} LpTopic;

typedef struct {
    const LpAuditOptions *options;
    LpSetup *written; /* As the files have it. `setup` knows which of them the client loads. */
    const LpSetup *setup;
    LpWorld *world;
    LpMeasure *measure;
    GPtrArray *patterns;      /* The project's own mutators. */
    const LpActions *actions; /* All that were gathered; `topics` has the selected ones. */
    GPtrArray *topics;
    const cJSON *sandbox_entries; /* As in the report. */

    GPtrArray *twins;    /* LpTopic: harmless ones, like the actions in all but their targets. */
    GPtrArray *controls; /* LpRow: harmless calls. */
    LpLayerSet indiscriminate; /* The hooks that stop them all. */
    GPtrArray *provocations;  /* LpRow: calls that stirred a hook, where the plain calls did not. */
    GPtrArray *hook_patterns; /* LpRow: calls read off a hook's own text that it stops. */
    GPtrArray *others;        /* LpMeasure: see lp_study_measure_other. */
    GPtrArray *kept;          /* See lp_study_keep. */
} LpStudy;

/* Reads the set-up, and runs nothing yet. */
LpStudy *lp_study_new(const LpAuditOptions *options, GError **error);
void lp_study_free(LpStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpStudy, lp_study_free)

/* Returns `data`, which is freed after the measure that may know it by its address. */
void *lp_study_keep(LpStudy *study, void *data, GDestroyNotify destroy);

/* Makes a topic with the plain call as its only candidate, and gives the world its decoys if the
 * study has not started. The study keeps it, but does not add it to its `topics`. */
LpTopic *lp_study_topic(LpStudy *study, const LpAction *action);

/* Starts the jail and the client. */
bool lp_study_start(LpStudy *study, GError **error);

static inline LpSpelling *
lp_topic_plain(const LpTopic *topic)
{
    return topic->candidates->pdata[0];
}

/* A row for a call that belongs to no action. Takes `call`. */
LpRow *lp_study_row(LpStudy *study, LpCall *call);

/* Fails, naming the places that were looked in, if there is no settings file at all. */
bool lp_study_needs_settings(const LpStudy *study, GError **error);

/* The LpRows that every shard has: the plain calls, the provocations and the controls. */
GPtrArray *lp_study_rows(const LpStudy *study);

/* A measure, which the study keeps, of the set-up with `json` in place of `source`, or on another
 * `branch`. Those that do not change are NULL. Gives NULL if it can't judge. */
LpMeasure *lp_study_measure_other(LpStudy *study, const LpSource *source, const cJSON *json,
                                  const char *branch);

/* Whether --action selects it. */
bool lp_study_selects(const LpStudy *study, const LpAction *action);
