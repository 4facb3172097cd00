/* Past calls, made fit to be put to the client again in the jail. */
#pragma once

#include "history/history.h"

#define LP_REPLAY_MAX_DENIED 25
#define LP_REPLAY_MAX_ALLOWED 500

/* The call with credentials masked, its project's path replaced by the site's, and stock text for a
 * file's contents. NULL for a tool that the jail's client does not have. */
LpCall *lp_replay_call(const LpPastCall *past, const LpSite *site, const GPtrArray *secrets);

typedef struct {
    GPtrArray *calls; /* LpCall: no two alike, the latest first. */
    guint64 left_out; /* Older ones past the limit, and those of other tools. */
} LpReplay;

/* The calls made in places->project that met this fate: LP_FATE_DENIED or LP_FATE_RAN. */
bool lp_replay_gather(const LpPlaces *places, LpFate fate, LpReplay *replay, GError **error);

/* The values of the credentials in the settings at `places`; empty if those can't be read. */
GPtrArray *lp_history_secrets(const LpPlaces *places);

/* `path` as a transcript would have it: absolute and free of links, if it is of this machine. */
char *lp_history_path(const char *path);
