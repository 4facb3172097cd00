/* What the files of this folder share, and no other should use.
 *
 * A trial could always be run as it is: a fresh client, a fresh world, the real hooks. To spare
 * that, it is put together from three kinds of work:
 *   survey   the client decides on the call with a slot in each hook's place, which shows what the
 *            rules and the mode do, which hooks would start, and on what input;
 *   answers  each hook runs once on that input;
 *   replay   where a hook had something to say, the client decides again with the slots giving
 *            those answers. One replay serves all calls whose survey and answers are alike. */
#pragma once

#include "measure/measure.h"
#include "world/kit.h"

typedef struct LpHearing LpHearing;

typedef struct {
    const LpHook *hook; /* NULL for the other layers. */
    LpKit *kit;
    char *slot;  /* In a survey, hooks that start for the same calls share a slot. */
    cJSON *args; /* These two are how the client starts it, once that is known. */
    cJSON *variables;
    const LpHearing *sighting; /* The first survey in which its slot was started. */
    const char *disowned;
    bool warmed;  /* Its kit has had a first round. */
    guint checks; /* How many of its answers were asked for again, to learn its temper. */
    LpTemper temper;
    guint runaways;      /* In a row. */
    const char *runaway; /* What the last one did. */
    GHashTable *uses;    /* Each distinct record of what it used, by its text. */
} LpLayerState;

struct LpMeasure {
    LpMeasureOptions options;
    LpClientFacts facts;
    const LpWorld *world;
    LpSetup *setup;
    LpPool *pool;
    LpCache *cache; /* That of earlier runs, if it is used. */
    cJSON *probe;
    LpLayerState layers[LP_MAX_LAYERS];
    LpLayerSet rules;
    LpLayerSet sandbox;
    LpLayerSet hooks;
    LpLayerSet prompt_hooks; /* Those of PermissionRequest. */
    LpLayerSet posting;      /* Those whose slots, in batched surveys, are http hooks. */
    bool posting_failed;
    GHashTable *hearings; /* By a key that says what was asked. */
    GHashTable *answers;  /* Likewise. */
};

typedef enum {
    LP_HEARING_SURVEY, /* Many calls a turn, none of which runs; every slot is silent. */
    LP_HEARING_REPLAY, /* The slots give `answers`. */
    LP_HEARING_LIVE,   /* Likewise, and the call really runs. */
    LP_HEARING_FRESH,  /* It really runs, with the real hooks, in a client and world of its own. */
} LpHearingStyle;

/* One call put to the client. */
struct LpHearing {
    LpHearingStyle style;
    const LpSubject *subject;
    LpLayerSet layers;
    const LpCondition *condition;
    const char *mode;
    bool opened; /* The sandbox is on, and allows every path and the call's hosts. */
    bool uncached;
    cJSON *answers; /* By slot, the runs of an LpAnswer; may be NULL. */

    LpOutcome outcome;
    bool worked;
    bool opened_source;  /* One of the action's. */
    bool missed_sources; /* It is known to have opened none of them. */
    const char *failure; /* These two are interned. */
    const char *effect;
    cJSON *captures; /* By slot, an array of {"step", "folder", "input"}. */
};

/* hearings.c. Gives the hearing known by `key`, or makes it from `request` and adds it to `due`.
 * With a NULL `due` it makes none. Takes `key` and the request's answers. */
LpHearing *lp_hearing_for(LpMeasure *m, char *key, LpHearing request, GPtrArray *due);
void lp_hearing_free(void *hearing);

/* Whether its calls really run. Those made first always must, for a cd to count. */
bool lp_hearing_is_live(const LpHearing *hearing);

/* Holds the hearings in `due`, and empties it. No outcome is left unclear. */
void lp_hear(LpMeasure *m, GPtrArray *due, const char *stage);

/* Only adds it to the pool, for the next run. */
void lp_hearing_submit(LpMeasure *m, LpHearing *hearing);

/* posting.c. Before the surveys in `due`, and after them. */
void lp_posting_prepare(LpMeasure *m, const GPtrArray *due);
void lp_posting_note(LpMeasure *m, const GPtrArray *heard);

/* The tools of every client. Naming Grep or Glob changes the shell, so others get their own. */
#define LP_USUAL_TOOLS                                                                             \
    "[\"Bash\",\"Read\",\"Edit\",\"Write\",\"NotebookEdit\",\"Monitor\",\"WebFetch\"]"

/* scene.c. The settings files and the rest of the job for a hearing. */
cJSON *lp_hearing_job(LpMeasure *m, const LpHearing *hearing);
/* The files with real hooks. */
cJSON *lp_scene_files(const LpMeasure *m, LpLayerSet layers, const LpCondition *condition);
/* What a subject needs of a world in which it really runs: equal keys, equal needs. */
char *lp_scene_key(const LpMeasure *m, const LpSubject *subject);
void lp_scene_set(const LpMeasure *m, const LpSubject *subject, cJSON *job);
/* The name of a hook's own slot. */
const char *lp_own_slot(const LpMeasure *m, guint index);
void lp_name_survey_slots(LpMeasure *m);

/* answers.c. One hook on one call. */
typedef struct {
    LpAnswer answer;
    const LpSubject *subject;
    guint index;
    const cJSON *captures;
    LpLayerSet view; /* The layers in the settings that it sees. */
    const LpCondition *condition;
    const LpFault *fault;
    guint kit_size;
    bool done;
    LpGroup *group;
} LpQuestion;

/* Gives the question, adding it to `due` if it is new. */
LpQuestion *lp_question_for(LpMeasure *m, LpQuestion request, GPtrArray *due);
void lp_question_free(void *question);

/* Runs the hooks, and empties `due`. */
void lp_ask(LpMeasure *m, GPtrArray *due);

/* shape.c. NULL for runs that say nothing. */
const char *lp_answer_shape(const cJSON *runs);
bool lp_shape_rewrites(const char *shape);

/* With no client, an input such as it would give. */
cJSON *lp_guess_captures(LpMeasure *m, const LpSubject *subject);
