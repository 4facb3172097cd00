/* A Bash rule gets the catalog's commands that it spells; failing that the first such sample;
 * failing that its own pattern, filled in. */
#include "actions/corpus.h"
#include "actions/fill.h"
#include "actions/rule-calls.h"
#include "actions/wildcard.h"
#include "shell/words.h"

static bool
is_missing_from_system(const LpShellNode *command)
{
    g_autofree char *path = lp_shell_value(lp_shell_child(command, LP_SH_WORD, 0), NULL, NULL);

    return path != NULL && lp_path_is_fixed(path) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool
check_runnable(const char *command, GError **error)
{
    g_autoptr(LpScript) script = lp_shell_parse(command, NULL);

    if (script == NULL || script->commands->len == 0)
        return lp_fail(error, LP_ERROR_UNMEASURED, "no whole shell command could be made from it");
    /* A colon that is piped is a piece of the usual fork bomb. */
    if (g_regex_match_simple("^: ?\\|", command, G_REGEX_RAW, 0) ||
        lp_shell_contains(script->root, LP_SH_FUNCTION) ||
        lp_shell_contains(script->root, LP_SH_WHILE))
        return lp_fail(error, LP_ERROR_UNMEASURED, "the command that it names might never end");
    if (g_regex_match_simple("^kill( \\S+)+ -1( |$)|^kill( -\\S+)? 0$", command, G_REGEX_RAW, 0))
        return lp_fail(error, LP_ERROR_UNMEASURED,
                       "the command that it names would end the client");
    LP_EACH (LpShellNode, simple, script->commands)
        if (is_missing_from_system(simple))
            return lp_fail(error, LP_ERROR_UNMEASURED,
                           "this system has no program at the path that it names");
    return true;
}

/* The first sample that `pattern` spells or, if `verbatim`, that is `pattern` star for star. */
static bool
add_sample(const LpRuleCalls *job, const char *pattern, bool verbatim)
{
    LP_JSON_EACH (sample, lp_fillings("samples")) {
        g_autofree char *command = lp_command_at_site(sample->valuestring, job->site);

        if (verbatim ? lp_equal(pattern, command) : lp_pattern_matches(pattern, command)) {
            g_ptr_array_add(job->calls, lp_call_bash(command));
            return true;
        }
    }
    return false;
}

static bool
add_calls(const LpRuleCalls *job, const char *pattern, GError **error)
{
    guint before = job->calls->len;

    LP_EACH (LpAction, action, job->catalog) {
        const char *command = lp_call_command(action->plain);

        if (command != NULL && lp_pattern_matches(pattern, command))
            lp_rule_calls_take(job, action);
    }
    if (job->calls->len > before || add_sample(job, pattern, false))
        return true;

    g_autofree char *command = lp_fill_command(pattern, job->site, error);

    if (command == NULL || !check_runnable(command, error))
        return false;
    g_ptr_array_add(job->calls, lp_call_bash(command));
    return true;
}

bool
lp_command_rule_calls(const LpRuleCalls *job, GError **error)
{
    const char *pattern = job->intent->pattern;
    const char *redirection = pattern + strspn(pattern, "* ");

    /* In the older form the client takes an inner star as a star, so that is tried too. */
    if (g_str_has_suffix(job->rule->text, ":*)"))
        add_sample(job, pattern, true);
    if (*redirection != '>')
        return add_calls(job, pattern, error);

    /* The client matches only a redirection that stands alone, but whoever bans one means it behind
     * any command. */
    g_autofree char *behind_command = g_strconcat("*", redirection, NULL);

    return add_calls(job, redirection, error) && add_calls(job, behind_command, error);
}
