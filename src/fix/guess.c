/* Guesses what a Bash rule stops. The client has the last word. */
#include "fix/candidates.h"

#include "actions/wildcard.h"

static void
add_texts(GPtrArray *texts, const GPtrArray *words)
{
    g_autoptr(GPtrArray) typed = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new();

    LP_EACH (const LpWord, word, words) {
        const char *slash = typed->len == 0 ? strrchr(word->value, '/') : NULL;

        g_ptr_array_add(typed, word->typed);
        g_ptr_array_add(values, slash != NULL              ? (char *)slash + 1
                                : strchr(word->typed, '$') ? word->typed
                                                           : word->value);
    }
    g_ptr_array_add(texts, lp_strings_join(typed, " "));
    g_ptr_array_add(texts, lp_strings_join(values, " "));
}

GPtrArray *
lp_call_texts(const LpCall *call)
{
    GPtrArray *texts = lp_strings_new();
    const char *command = lp_call_command(call);
    g_autoptr(LpScript) script = command != NULL ? lp_shell_parse(command, NULL) : NULL;

    if (script == NULL)
        return texts;
    if (strchr(command, '|') != NULL && strchr(command, '\n') == NULL)
        lp_strings_add(texts, command);
    LP_EACH (const LpShellNode, simple, script->commands) {
        g_autoptr(GPtrArray) words = lp_words_of(script, simple);

        add_texts(texts, words);
    }
    return texts;
}

bool
lp_rule_may_stop(const char *rule, const GPtrArray *texts)
{
    if (!g_str_has_prefix(rule, "Bash(") || !g_str_has_suffix(rule, ")"))
        return false;

    g_autofree char *pattern = g_strndup(rule + strlen("Bash("), strlen(rule) - strlen("Bash()"));
    LP_EACH (const char, text, texts)
        if (lp_pattern_matches(pattern, text))
            return true;
    return false;
}
