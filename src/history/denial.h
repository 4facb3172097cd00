/* A denied call, and what is worked out about it. */
#pragma once

#include "history/deeds.h"
#include "history/past-call.h"

typedef struct {
    LpPastCall *call;
    bool read_only;
    bool after_denial; /* Another came within the few calls before it. */
    LpPastCall *retry; /* The first other spelling of it that ran, or NULL. */
} LpDenial;

void lp_denial_free(LpDenial *denial);

/* The deeds of `call`, which is `past` opened or masked. `home` is as in LpHistoryOptions. */
GPtrArray *lp_past_call_deeds(const LpPastCall *past, const LpCall *call, const char *home);
