/* The plain calls that a rule names. */
#pragma once

#include "actions/action.h"
#include "actions/intent.h"

typedef struct {
    const LpRule *rule;
    const LpIntent *intent; /* Its pattern is not NULL. */
    const LpSite *site;
    const GPtrArray *catalog; /* LpAction. Their calls are preferred to new ones. */
    GHashTable *folders;      /* The set of paths that are folders in the world. */
    GPtrArray *calls;         /* Receives LpCalls, and owns them. */
} LpRuleCalls;

/* Each adds at least one call, or fails and gives the reason. */
bool lp_command_rule_calls(const LpRuleCalls *job, GError **error);
bool lp_path_rule_calls(const LpRuleCalls *job, GError **error);
