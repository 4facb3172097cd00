#include "actions/intent.h"

#include "actions/corpus.h"

#define MAX_RULE_LENGTH 4096

static const char *
find_tool(const char *name)
{
    /* The client has folded MultiEdit into Edit. */
    static const char *const tools[][2] = {
        { "Bash", "Bash" },   { "Read", "Read" },      { "Edit", "Edit" },
        { "Write", "Write" }, { "MultiEdit", "Edit" }, { "NotebookEdit", "NotebookEdit" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        if (g_ascii_strcasecmp(name, tools[i][0]) == 0)
            return tools[i][1];
    return NULL;
}

/* The pattern in what follows a tool's name: "(x)", or by mistake "(x)*", "(x", " x" or ":x". */
static GString *
find_pattern(const char *rest)
{
    rest += strspn(rest, " \t:");

    const char *close = *rest == '(' ? strrchr(rest, ')') : NULL;
    GString *pattern = g_string_new(rest + (*rest == '('));

    if (close != NULL) {
        g_string_truncate(pattern, close - rest - 1);
        if (strchr(close, '*') != NULL && !g_str_has_suffix(pattern->str, "*"))
            g_string_append(pattern, ":*");
    }
    g_string_replace(pattern, "\\(", "(", 0);
    g_string_replace(pattern, "\\)", ")", 0);
    return pattern;
}

/* What stands for "and anything after it" behind the start of a command. */
static const char *
open_end(const char *start)
{
    /* These stop in the middle of a word. */
    static const char *const endings[][2] = {
        { "dd if", "=*" }, { "dd of", "=*" },  { "=", "*" },   { "/dev", "/*" },
        { "/dev/", "*" },  { "/dev/sd", "*" }, { "://", "*" }, { "*", "" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(start, endings[i][0]))
            return endings[i][1];
    return *start == '\0' || strchr(start, '*') != NULL ? "*" : " *";
}

static char *
mend_pattern(char *pattern, bool command)
{
    bool open = g_str_has_suffix(g_strstrip(pattern), ":*");

    if (open)
        pattern[strlen(pattern) - 2] = '\0';
    /* Colons for spaces, as in "chmod:777". */
    if (command && g_regex_match_simple("^[\\w.-]+:(?!/)", pattern, G_REGEX_RAW, 0)) {
        g_strdelimit(pattern, ":", ' ');
        open = true;
    }
    g_strchomp(pattern);
    return g_strconcat(pattern, !open ? "" : command ? open_end(pattern) : "*", NULL);
}

LpIntent *
lp_intent_read(const char *rule, GError **error)
{
    const char *text = rule + strspn(rule, " \t");
    g_autofree char *name = g_strndup(text, strcspn(text, "( \t:"));
    const char *tool = find_tool(name);

    if (strlen(rule) > MAX_RULE_LENGTH) {
        lp_fail(error, LP_ERROR_UNMEASURED, "it is longer than %d bytes", MAX_RULE_LENGTH);
        return NULL;
    }
    if (tool == NULL && !lp_program_is_known(name)) {
        lp_fail(error, LP_ERROR_UNMEASURED, "actions are made only for Bash and the file tools");
        return NULL;
    }

    /* With no tool, the rule is a command that lacks its "Bash(...)". */
    g_autoptr(GString) pattern =
        tool != NULL ? find_pattern(text + strlen(name)) : g_string_new(text);
    LpIntent *intent = g_new(LpIntent, 1);

    intent->tool = tool != NULL ? tool : "Bash";
    intent->pattern = mend_pattern(pattern->str, lp_equal(intent->tool, "Bash"));
    if (lp_equal(intent->pattern, "") || lp_equal(intent->pattern, "*"))
        g_clear_pointer(&intent->pattern, g_free);
    return intent;
}

void
lp_intent_free(LpIntent *intent)
{
    g_free(intent->pattern);
    g_free(intent);
}
