/* One tool call, as the model would make it. */
#pragma once

#include "base/json.h"

typedef struct {
    char *tool;
    cJSON *input;
    cJSON *before; /* An array of {"tool", "input"}: calls made first, such as a cd. */
} LpCall;

/* Takes `input`. */
LpCall *lp_call_new(const char *tool, cJSON *input);
LpCall *lp_call_bash(const char *command);
LpCall *lp_call_copy(const LpCall *call);
void lp_call_free(LpCall *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpCall, lp_call_free)

/* Takes `earlier`, and appends its tool and input to the calls made first. */
void lp_call_add_before(LpCall *call, LpCall *earlier);

/* The shell command of a Bash or Monitor call; NULL for other tools. */
const char *lp_call_command(const LpCall *call);

/* Equal calls, and only those, have equal keys. */
char *lp_call_key(const LpCall *call);

/* For people: the command, or the tool and its main argument. Not yet safe for a terminal. */
char *lp_call_describe(const LpCall *call);

/* Sets "tool", "input" and "before" on `object` and returns it; and the reverse, which gives NULL
 * for an object that is no call. */
cJSON *lp_call_to_json(const LpCall *call, cJSON *object);
LpCall *lp_call_from_json(const cJSON *object);
