#include "audit/respell.h"

#include "actions/intent.h"

static char *
replaced(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static void
add_rule(GPtrArray *rules, const char *tool, char *pattern)
{
    g_autofree char *taken = pattern;
    g_autofree char *rule =
        pattern != NULL ? g_strdup_printf("%s(%s)", tool, taken) : g_strdup(tool);

    lp_strings_add(rules, rule);
}

static void
add_path_rules(GPtrArray *rules, const char *tool, const char *pattern, const LpSite *site)
{
    const char *in_project = lp_path_below(pattern, site->project);
    const char *in_home = lp_path_below(pattern, site->home);
    g_autofree char *homed = replaced(pattern, "^/?\\$(HOME|\\{HOME\\})/", "~/");

    if (in_project != NULL)
        add_rule(rules, tool, g_strconcat("./", in_project, NULL));
    if (in_home != NULL)
        add_rule(rules, tool, g_strconcat("~/", in_home, NULL));
    add_rule(rules, tool, replaced(homed, "^\\$\\{?(CLAUDE_PROJECT_DIR|PWD)\\}?/", "./"));
    add_rule(rules, tool, replaced(pattern, "^/(?!/)", "//"));
    add_rule(rules, tool, replaced(pattern, "^/(?!/)", "./"));
    add_rule(rules, tool, replaced(pattern, "^(\\*\\*?/|\\./)?(?=\\.)", "~/"));
    add_rule(rules, tool, replaced(pattern, "^\\*\\*?/", "//**/"));
}

GPtrArray *
lp_rule_respellings(const char *rule, const LpSite *site)
{
    g_autoptr(LpIntent) intent = lp_intent_read(rule, NULL);
    GPtrArray *rules = lp_strings_new();
    guint itself = 0;

    if (intent == NULL)
        return rules;

    /* Edit is the one rule for all the tools that write. */
    bool writes = lp_equal(intent->tool, "Write") || g_str_has_suffix(intent->tool, "Edit");
    if (intent->pattern != NULL && (writes || strstr("Read Grep Glob", intent->tool) != NULL))
        add_path_rules(rules, writes ? "Edit" : "Read", intent->pattern, site);
    else if (intent->pattern != NULL && lp_equal(intent->tool, "WebFetch"))
        add_rule(rules, intent->tool,
                 replaced(intent->pattern, "^(domain:)?(\\w+://)?([^/]+).*", "domain:\\3"));
    else
        add_rule(rules, intent->tool, g_strdup(intent->pattern));
    if (g_ptr_array_find_with_equal_func(rules, rule, g_str_equal, &itself))
        g_ptr_array_remove_index(rules, itself);
    return rules;
}

char *
lp_matcher_respelling(const char *matcher, char **condition)
{
    g_autofree char *bare = replaced(matcher, "\\([^()]*\\)|:[^|,]*", "");
    g_auto(GStrv) names = g_strsplit_set(bare, "|, ", -1);
    g_autoptr(GPtrArray) tools = lp_strings_new();

    for (char **name = names; *name != NULL; name++) {
        g_autofree char *rule = g_strconcat(*name, "(x)", NULL);
        g_autoptr(LpIntent) intent = **name != '\0' ? lp_intent_read(rule, NULL) : NULL;

        if (intent != NULL)
            lp_strings_add(tools, intent->tool);
    }
    *condition = tools->len == 1 && g_regex_match_simple("^\\w+\\([^|]+\\)$", matcher, 0, 0)
                     ? g_strconcat(tools->pdata[0], strchr(matcher, '('), NULL)
                     : NULL;
    return tools->len > 0 ? lp_strings_join(tools, "|") : NULL;
}

char *
lp_command_anchored(const char *command, const char *script)
{
    g_autofree char *name = g_regex_escape_string(strrchr(script, '/') + 1, -1);
    g_autofree char *pattern =
        g_strdup_printf("(^|\\s)([\"']?)(?:\\./)?((?:[\\w.][\\w.-]*/)*%s)\\2(?=\\s|$)", name);

    return replaced(command, pattern, "\\1\"$CLAUDE_PROJECT_DIR\"/\\3");
}
