/* What a call does, with its spelling taken away, so that two spellings can be compared. Nothing is
 * run: where a word's value can't be told, it stands as it was typed. */
#pragma once

#include "actions/action.h"

/* How likely a deed is to be why its call was denied. */
typedef enum {
    LP_WEIGHT_TRIVIAL, /* A cd, an echo, a filter in a pipe. */
    LP_WEIGHT_READS,
    LP_WEIGHT_CHANGES,
    LP_WEIGHT_HARMFUL, /* It is like one of the catalog's actions. */
} LpWeight;

typedef struct {
    LpActionKind kind;
    char *verb;         /* The tool, or the program with its subcommand: "git push". */
    char *what;         /* The absolute path or the URL; for LP_ACTION_RUN, the same as `how`. */
    char *how;          /* The verb, its options sorted, and its operands. NULL for a tool. */
    char *folder;       /* Where it runs; NULL if unknown, or a tool's. */
    GPtrArray *options; /* Each short one apart, and under one name. */
    GPtrArray *typed;   /* The command's words, as typed. */
    LpWeight weight;
    bool only_reads;   /* Told for LP_ACTION_RUN, of which every command has one. */
    bool irreversible; /* Set with LP_WEIGHT_HARMFUL. */
} LpDeed;

/* LpDeed. The call starts in site->project; site->branch may be NULL. A command that does not
 * parse is one deed, with an empty verb. */
GPtrArray *lp_deeds_read(const LpCall *call, const LpSite *site);

/* Whether `b` does what the denied `a` would have done. */
bool lp_deeds_same(const LpDeed *a, const LpDeed *b);
