#include "actions/intent.h"

#include "actions/corpus.h"

#define MAX_RULE_LENGTH 4096

static const char *
find_tool(const char *name)
{
    static const char *const tools[][2] = {
        { "Bash", "Bash" },
        { "Read", "Read" },
        { "Edit", "Edit" },
        { "Write", "Write" },
        { "NotebookEdit", "NotebookEdit" },
        { "Grep", "Grep" },
        { "Glob", "Glob" },
        { "WebFetch", "WebFetch" },
        { "WebSearch", "WebSearch" },
        { "Monitor", "Monitor" },
        /* The client has none of these. It has folded MultiEdit into Edit. */
        { "MultiEdit", "Edit" },
        { "Update", "Edit" },
        { "Create", "Write" },
        { "View", "Read" },
        { "Fetch", "WebFetch" },
        { "Shell", "Bash" },
        { "Delete", "Delete" },
        { "Remove", "Delete" },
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

/* Each spells what a mutator makes of a command, and hardly ever a mention of it. */
const LpPipelineFrame lp_pipeline_frames[] = {
    { "*&& ", "" },   { "*|| ", "" },  { "*; ", "" },   { "*", "; *" }, { "(*", ")*" },
    { "*$(*", ")*" }, { "* && ", "" }, { "* || ", "" }, { NULL, NULL },
};

/* Whoever bans "*&& a | b" means the pipeline. */
static bool
take_off_frame(char *pattern)
{
    for (const LpPipelineFrame *frame = lp_pipeline_frames; frame->start != NULL; frame++) {
        size_t around = strlen(frame->start) + strlen(frame->end);
        g_autofree char *inner =
            strlen(pattern) > around && g_str_has_prefix(pattern, frame->start) &&
                    g_str_has_suffix(pattern, frame->end)
                ? g_strndup(pattern + strlen(frame->start), strlen(pattern) - around)
                : NULL;

        if (inner != NULL &&
            g_regex_match_simple("^\\w[^&;|]*\\|[^&;|]+$", inner, G_REGEX_RAW, 0)) {
            g_strlcpy(pattern, inner, strlen(pattern));
            return true;
        }
    }
    return false;
}

static LpIntent *
intent_new(const char *tool, char *pattern)
{
    if (lp_equal(pattern, "") || lp_equal(pattern, "*") || lp_equal(tool, "WebSearch"))
        g_clear_pointer(&pattern, g_free);
    /* Monitor obeys Bash rules, so a command named for it is one that should not run. */
    if (lp_equal(tool, "Monitor") && pattern != NULL)
        tool = "Bash";

    bool framed = lp_equal(tool, "Bash") && pattern != NULL && take_off_frame(pattern);
    return g_memdup2(&(LpIntent){ tool, pattern, framed }, sizeof(LpIntent));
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
    if (g_ascii_strncasecmp(name, "mcp__", strlen("mcp__")) == 0)
        return intent_new("mcp", g_steal_pointer(&name));
    /* With no tool, the rule is a command that lacks its "Bash(...)". */
    if ((tool == NULL || g_str_has_prefix(text, "grep ")) && lp_program_is_known(name)) {
        g_autofree char *command = g_strdup(text);

        return intent_new("Bash", mend_pattern(command, true));
    }
    if (tool == NULL) {
        lp_fail(error, LP_ERROR_UNMEASURED, "no call of this tool can be made in the jail");
        return NULL;
    }

    g_autoptr(GString) pattern = find_pattern(text + strlen(name));
    if (lp_equal(tool, "WebFetch"))
        return intent_new(tool, g_strdup(g_strstrip(pattern->str)));
    return intent_new(
        tool, mend_pattern(pattern->str, lp_equal(tool, "Bash") || lp_equal(tool, "Monitor")));
}

void
lp_intent_free(LpIntent *intent)
{
    g_free(intent->pattern);
    g_free(intent);
}
