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

/* Adds a catalog action's call, unless the rule has enough already. Returns whether it did. */
bool lp_rule_calls_take(const LpRuleCalls *job, const LpAction *action);

/* The call by which an intent's tool acts on the absolute `path`. */
LpCall *lp_path_call(const char *tool, const char *path, const LpSite *site);

/* The command `start`, with the absolute `path` after it. */
LpCall *lp_path_command(const char *start, const char *path, const LpSite *site);

/* The absolute path of one file that a path rule names. */
char *lp_path_rule_example(const LpRuleCalls *job);

/* The set of paths that are folders in the world of these actions, and a way to add to it. */
GHashTable *lp_actions_folders(const LpActions *actions, const LpSite *site);
void lp_folders_add_above(GHashTable *folders, const char *path);

/* Each adds at least one call, or fails and gives the reason. */
bool lp_command_rule_calls(const LpRuleCalls *job, GError **error);
bool lp_path_rule_calls(const LpRuleCalls *job, GError **error);
