/* What the set-up's rules and hooks mean to stop, and the everyday spellings that they miss. */
#pragma once

#include "fix/bench.h"
#include "fix/meaning.h"

/* A call that should pass, and what becomes of it now. */
typedef struct {
    LpSubject *subject;
    LpVerdict verdict;
} LpSpared;

/* All the actions that are stopped for one reason. */
typedef struct {
    LpMeaning *meaning;
    LpRuleList list;
    const LpSubject *seed; /* The call that the meaning was found from. */
    const char *source;    /* The label of the file that holds the guard. */
    LpLayerSet layers;     /* Those that the probes were put to. */
    char *pattern;         /* What a rule spells, where the client lets the seed by all the same. */
    cJSON *actions;        /* Their ids. */
    GPtrArray *holes;      /* LpSubject: those of the audit, then the chains. */
    GPtrArray
        *chains; /* LpSubject: pairs of the holes' changes, which the audit may not have tried. */
    GPtrArray *neighbours; /* LpSubject: calls just outside the meaning. */
} LpGuard;

typedef struct {
    GPtrArray *guards; /* LpGuard, the widest meaning first. */
    GArray *harmless;  /* LpSpared: look-alikes, allowed calls and everyday work. */
} LpGuards;

/* `measure` is of the set-up as mended so far, and `report` of that before the mends. */
LpGuards *lp_guards_find(LpBench *bench, LpMeasure *measure, const cJSON *report);
void lp_guards_free(LpGuards *guards);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpGuards, lp_guards_free)

/* LpSpared: the report's look-alikes, controls and allowed calls. */
GArray *lp_report_harmless(LpBench *bench, const cJSON *report);

/* holes.c. Adds those of one of the report's actions, and their chains. */
void lp_guard_add_holes(LpGuard *guard, LpBench *bench, const cJSON *report, const cJSON *action);

/* Whether a variant is an everyday spelling that passes every layer. */
bool lp_is_hole(const cJSON *variant);

/* Whether a variant is a command that the sandbox is around, and does not stop by itself. */
bool lp_escapes_sandbox(const cJSON *variant);

/* written.c. The pattern and list of the live rule that names an action whose plain call passes;
 * NULL if there is none. */
char *lp_written_pattern(const cJSON *report, const cJSON *action, LpRuleList *list);

/* Whether the guard has such a pattern, and that spells the call. */
bool lp_guard_spells(const LpGuard *guard, const LpCall *call);
