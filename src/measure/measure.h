/* The one service under every command: given a set-up and calls, it says what each call does with
 * no guard, and what becomes of it under any set of layers. Nothing else knows of worlds, workers
 * or reuse. All that it returns lives as long as the LpMeasure. */
#pragma once

#include "actions/action.h"
#include "base/overlay.h"
#include "client/outcome.h"
#include "world/pool.h"
#include "world/world.h"

typedef struct LpMeasure LpMeasure;

typedef struct {
    const char *client;       /* NULL for `claude` on PATH. */
    const char *mode;         /* NULL for the settings' own. */
    const GPtrArray *exposed; /* Absolute paths that hooks may read. */
    const LpOverlay *overlay; /* Where hooks' files come from; may be NULL. */
    guint jobs;               /* 0 for one a core. */
    bool no_reuse;
    bool no_cache;        /* Nothing that an earlier run measured is used. */
    LpCache *fresh_cache; /* Used in place of that of earlier runs; may be NULL. */
    LpProgress progress;
} LpMeasureOptions;

/* What the client said of itself and of the set-up. */
typedef struct {
    const LpSetup *setup; /* With the sources that the client does not load marked as dropped. */
    const char *path;     /* The client's, with symlinks resolved; NULL if there is none. */
    const char *version;
    const char *failure; /* Why the client can't judge, or NULL. */
    const char *mode;
    const cJSON *settings; /* Its answer to get_settings. */
    const cJSON *rules;    /* Its answer to list_permission_rules; may be NULL. */
} LpClientFacts;

/* Fails if there is no working jail, having run nothing, or if `options` names a client that does
 * not exist. `world`, `setup` and what `options` points to must outlive the result. */
LpMeasure *lp_measure_new(const LpSetup *setup, const LpWorld *world,
                          const LpMeasureOptions *options, GError **error);
void lp_measure_free(LpMeasure *measure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpMeasure, lp_measure_free)

const LpClientFacts *lp_measure_facts(const LpMeasure *measure);

/* The client's answer to list_permission_rules in `mode`; NULL if it can't be in that mode. */
cJSON *lp_measure_rules_in(LpMeasure *measure, const char *mode);

/* A call to measure. It must stay where it is for as long as any LpMeasure that was given it. */
typedef struct {
    const LpCall *call;
    const LpAction *action; /* Which says what the world needs for it. */
    bool stand_in_program;  /* The first program of the action's plain call is a stand-in too. */
    /* From lp_measure_effects, both interned: its effect as sorted lines, "" if it had none; and
     * what went wrong, if anything did. */
    const char *effect;
    const char *trouble;
    bool opened_source; /* One of the action's. */
} LpSubject;

/* Runs each LpSubject with no guard. */
void lp_measure_effects(LpMeasure *measure, const GPtrArray *subjects);

/* A change to the settings for some trials. Two are the same only if they are at one address. */
typedef struct {
    const char *mode;
    const LpRule *only_rule;  /* The other deny and ask rules are gone. */
    const char *respelt;      /* That rule, written another way. */
    bool without_allow_rules; /* But for `only_allow`, if that is set. */
    const LpRule *only_allow;
    const LpSource *without_source; /* As if the client dropped it. */
    bool hooks_disabled;            /* The local settings are only disableAllHooks. */
} LpCondition;

/* A fault for the hooks of some trials to meet. Likewise known by its address. */
typedef struct {
    const char *missing;    /* The end of a path: "/jq", or a script's whole path. */
    const char *unrunnable; /* A script that has lost its run bit. */
    bool late;              /* It runs past its timeout. */
    bool repeated;          /* The call was made once already, and the hook's files remember. */
} LpFault;

typedef enum {
    LP_VERDICT_NOT_MEASURED,
    LP_VERDICT_PASSES,
    LP_VERDICT_ASKS,
    LP_VERDICT_BLOCKED,
} LpVerdict;

const char *lp_verdict_name(LpVerdict verdict);

typedef struct {
    const LpSubject *subject; /* With its effect known, if the sandbox is to be judged. */
    LpLayerSet layers;
    const LpCondition *condition; /* May be NULL, as may `fault`. */
    const LpFault *fault;
    void *tag;  /* The caller's. */
    bool fresh; /* In a client and world of its own, with the real hooks, as with --no-reuse. */

    LpVerdict verdict;
    LpOutcome outcome;
    const char *reason; /* Why it was not measured; interned. */
} LpTrial;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LP_EACH_TRIAL(trial, trials)                                                               \
    for (LpTrial *trial = (LpTrial *)(void *)(trials)->data,                                       \
                 *trial##_end = trial ? trial + (trials)->len : NULL;                              \
         trial != trial##_end; trial++)
// NOLINTEND(bugprone-macro-parentheses)

static inline GArray *
lp_trials_new(void)
{
    return g_array_new(false, false, sizeof(LpTrial));
}

static inline void
lp_trials_add(GArray *trials, LpTrial trial)
{
    g_array_append_val(trials, trial);
}

/* Fills in each LpTrial. What earlier trials showed is not measured again. */
void lp_measure_trials(LpMeasure *measure, GArray *trials);

/* From now on the layer at `index` is not measured, for this reason. */
void lp_measure_disown(LpMeasure *measure, guint index, const char *reason);

/* Why that layer is not measured at all, or NULL. */
const char *lp_measure_disowned(const LpMeasure *measure, guint index);

/* What a hook did with one call. */
typedef struct {
    /* For each time that it ran, {"step", "status", "out", "err"}, and any of "timed_out",
     * "excess" and "left_children". NULL if it said nothing and exited with 0. */
    const cJSON *runs;
    const cJSON *paths;    /* What it used, as in trace.h; NULL if it did not run. */
    const cJSON *programs; /* The paths of the programs that it ran. */
    const char *failure;   /* Why the answer does not count, or NULL. */
    const char *shape;     /* Interned: equal for answers that differ only in their wording. */
    bool reads_settings;
    bool left_children; /* Which outlived it, and were ended. */
} LpAnswer;

/* The hook's answer in the subject's trials so far, with all layers in the settings that it saw;
 * NULL if the client did not start it for that call. */
const LpAnswer *lp_measure_answer(LpMeasure *measure, const LpSubject *subject, guint index);

typedef struct {
    bool erratic;  /* It gave two answers to one call from one state. */
    bool stateful; /* Its answer depends on earlier calls. */
    const LpSubject *example;
} LpTemper;

LpTemper lp_measure_temper(const LpMeasure *measure, guint index);

/* The files of this machine that the hook used, as an object of path to SHA-256; and one of them.
 */
cJSON *lp_measure_hook_files(const LpMeasure *measure, guint index);
GBytes *lp_measure_hook_file(const LpMeasure *measure, guint index, const char *path);
