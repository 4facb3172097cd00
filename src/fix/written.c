/* Where a live rule spells a call and the client lets it by, only the rule's text tells what it
 * means. A Bash rule does not reach a redirection, and a relative path does not reach home. */
#include "fix/guards.h"

#include "actions/intent.h"
#include "actions/wildcard.h"
#include "findings/findings.h"

char *
lp_written_pattern(const cJSON *report, const cJSON *action, LpRuleList *list)
{
    const char *text = cJSON_GetStringValue(lp_json_first(lp_json_get(action, "named_by")));
    const cJSON *rule = lp_find(lp_json_get(report, "rules"), "rule", text);
    const cJSON *plain = lp_json_first(lp_json_get(action, "variants"));
    bool lives = lp_is(rule, "state", "alive") || lp_is(rule, "state", "shadowed");
    g_autoptr(LpIntent) intent = lives ? lp_intent_read(text, NULL) : NULL;

    if (intent == NULL || intent->pattern == NULL)
        return NULL;
    *list = lp_is(rule, "list", "ask") ? LP_RULE_ASK : LP_RULE_DENY;
    if (lp_equal(intent->tool, "Bash"))
        return g_strconcat(*intent->pattern == '>' ? "*" : "", intent->pattern, NULL);
    return lp_json_at(plain, "input.file_path") != NULL && strchr("~/", *intent->pattern) == NULL
               ? g_strconcat("**/", intent->pattern, NULL)
               : NULL;
}

bool
lp_guard_spells(const LpGuard *guard, const LpCall *call)
{
    const char *command = lp_call_command(call);
    const char *path = lp_json_string(call->input, "file_path");
    const char *in_home = path != NULL ? lp_path_below(path, guard->meaning->site->home) : NULL;

    if (guard->pattern == NULL)
        return false;
    return command != NULL ? lp_pattern_matches(guard->pattern, command)
                           : in_home != NULL && lp_glob_matches(guard->pattern, in_home);
}
