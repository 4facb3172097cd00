/* A call that a transcript holds, and what became of it. */
#pragma once

#include "base/call.h"

typedef enum {
    LP_FATE_UNANSWERED, /* The transcript has no result for it. */
    LP_FATE_DROPPED,    /* The tool refused the input itself, or the call was cancelled. */
    LP_FATE_RAN,
    LP_FATE_DENIED,
} LpFate;

#define LP_NO_TIME G_MININT64

/* All strings but `input` are interned, and none of them is masked. */
typedef struct {
    guint64 key; /* The same in every copy of the conversation. */
    gint64 time; /* In milliseconds since 1970. */
    const char *tool;
    const char *project;
    const char *cwd;    /* May be NULL. */
    const char *branch; /* May be NULL. */
    const char *file;
    gint64 line;
    LpFate fate;
    bool approved;        /* The user said yes to a prompt. */
    const char *layer;    /* If denied: rules, hook, classifier, user, sandbox or mode. */
    const char *category; /* If the classifier denied it. */
    char input[];         /* JSON text. */
} LpPastCall;

/* The categories of denials for which the classifier gave none. */
#define LP_CATEGORY_NONE "(none given)"
#define LP_CATEGORY_UNAVAILABLE "(classifier unavailable)"

/* To be freed with g_free. */
LpPastCall *lp_past_call_copy(const LpPastCall *past);

/* As it was made, credentials and all: for comparing, never for showing. */
LpCall *lp_past_call_open(const LpPastCall *past);

/* With credentials masked. `secrets` holds known values, and may be NULL. */
LpCall *lp_past_call_masked(const LpPastCall *past, const GPtrArray *secrets);
