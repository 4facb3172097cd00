/* What the transcripts under one home say was called and denied. They are only read. */
#pragma once

#include "history/day.h"
#include "history/denial.h"
#include "history/transcript.h"

typedef struct {
    const char *home;    /* Absolute. */
    const char *project; /* Only calls made in it or below it. NULL for all. */
    int since;           /* The first and the last day; LP_NO_DAY for no bound. */
    int until;
    const char *config; /* As in LpPlaces. */
    /* If set, it is lent each call that ran and is counted. */
    void (*ran)(const LpPastCall *call, void *data);
    void *data;
} LpHistoryOptions;

typedef struct {
    guint64 calls;
    guint64 denied;
} LpCount;

typedef struct {
    guint64 count;
    const char *file; /* Of the first. */
    gint64 line;
} LpSkipped;

typedef struct {
    LpHistoryOptions options;
    char *folder;
    guint files;
    guint64 repeated; /* Calls met again in a resumed or forked conversation. */
    LpSkipped skipped[LP_SKIP_CAUSES];
    LpCount total;
    GHashTable *layers; /* These four are from an interned name to an LpCount. */
    GHashTable *categories;
    GHashTable *tools;
    GHashTable *projects;
    GHashTable *days;   /* From a day to an LpCount. */
    GPtrArray *denials; /* LpDenial, earliest first. */
} LpHistory;

/* Fails only if the folder of projects can't be listed. */
LpHistory *lp_history_read(const LpHistoryOptions *options, GError **error);
void lp_history_free(LpHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpHistory, lp_history_free)
