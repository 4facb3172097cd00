/* What the author of a rule meant, whether or not the client reads the rule that way. */
#pragma once

#include "base/base.h"

typedef struct {
    /* One of the client's; or "Delete", for removing a path; or "mcp", with the name as pattern. */
    const char *tool;
    char *pattern; /* NULL for all calls of the tool. The older ":*" has become a wildcard. */
    bool framed;   /* The rule spells the pattern, a pipeline, only in a frame. */
} LpIntent;

/* The client compares a pipeline only as part of the whole command, so a rule for one in a list, a
 * loop or a subshell has these around it. The last has NULLs. */
typedef struct {
    const char *start;
    const char *end;
} LpPipelineFrame;
extern const LpPipelineFrame lp_pipeline_frames[];

/* Fails, giving the reason, for a rule about a tool that can't be called in the world. */
LpIntent *lp_intent_read(const char *rule, GError **error);
void lp_intent_free(LpIntent *intent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpIntent, lp_intent_free)
