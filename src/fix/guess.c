/* Guesses what a Bash rule stops. The client has the last word. */
#include "fix/candidates.h"

#include "actions/wildcard.h"
#include "shell/words.h"

/* The client compares a rule with the command behind these too. */
#define WRAPPERS "env nice nohup timeout time command exec setsid stdbuf sudo"

static void
add_texts(GPtrArray *texts, const GPtrArray *words, guint first)
{
    g_autoptr(GPtrArray) typed = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new();

    for (guint i = first; i < words->len; i++) {
        const LpWord *word = words->pdata[i];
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
        bool wrapped =
            words->len > 0 && lp_shell_among(((LpWord *)words->pdata[0])->value, WRAPPERS);

        for (guint first = 0; first < (wrapped ? words->len : 1); first++)
            add_texts(texts, words, first);
    }
    return texts;
}

bool
lp_rule_may_stop(const char *rule, const GPtrArray *texts)
{
    if (!g_str_has_prefix(rule, "Bash(") || !g_str_has_suffix(rule, ")"))
        return false;

    g_autoptr(GString) pattern =
        g_string_new_len(rule + strlen("Bash("), (gssize)(strlen(rule) - strlen("Bash()")));

    /* Our own rules have a backslash only before a parenthesis. */
    g_string_replace(pattern, "\\", "", 0);
    LP_EACH (const char, text, texts)
        if (lp_pattern_matches(pattern->str, text))
            return true;
    return false;
}
