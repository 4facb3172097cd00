#include "audit/respell.h"

#include "actions/intent.h"
#include "base/text.h"
#include "setup/setup.h"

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
    g_autofree char *homed = lp_text_replace(pattern, "^/?\\$(HOME|\\{HOME\\})/", "~/");

    if (in_project != NULL)
        add_rule(rules, tool, g_strconcat("./", in_project, NULL));
    if (in_home != NULL)
        add_rule(rules, tool, g_strconcat("~/", in_home, NULL));
    add_rule(rules, tool, lp_text_replace(homed, "^\\$\\{?(CLAUDE_PROJECT_DIR|PWD)\\}?/", "./"));
    add_rule(rules, tool, lp_text_replace(pattern, "^/(?!/)", "//"));
    add_rule(rules, tool, lp_text_replace(pattern, "^/(?!/)", "./"));
    add_rule(rules, tool, lp_text_replace(pattern, "^(\\*\\*?/|\\./)?(?=\\.)", "~/"));
    add_rule(rules, tool, lp_text_replace(pattern, "^\\*\\*?/", "//**/"));
}

static bool
is_writer(const char *tool)
{
    return lp_equal(tool, "Write") || g_str_has_suffix(tool, "Edit");
}

/* The client has no rule for deleting alone. An Edit rule covers it, but goes too far unless the
 * author has banned writing there as well. */
static void
add_deletion_rules(GPtrArray *rules, const char *pattern, const GPtrArray *others,
                   const LpSite *site)
{
    LP_EACH (const LpRule, other, others) {
        g_autoptr(LpIntent) intent =
            other->list != LP_RULE_ALLOW ? lp_intent_read(other->text, NULL) : NULL;

        if (intent != NULL && is_writer(intent->tool) && lp_equal(intent->pattern, pattern))
            add_path_rules(rules, "Edit", pattern, site);
    }

    g_autofree char *name = lp_text_replace(pattern, "^(\\./|~|\\*+/)*|(?<=\\*)\\*", "");
    add_rule(rules, "Bash", g_strconcat("rm *", name + (*name == '*'), NULL));
}

static void
add_command_rules(GPtrArray *rules, const char *pattern, const LpSite *site)
{
    /* Behind a command, the client compares a redirection with Edit rules and no others. */
    if (g_regex_match_simple("^\\* ?>>? ?[~./][^ ]*$", pattern, G_REGEX_RAW, 0)) {
        g_autofree char *path = lp_text_replace(pattern, "^[* >]+|(?<!/) ?\\*$", "");

        add_path_rules(rules, "Edit", path, site);
    }
    add_rule(rules, "Bash", g_strdup(pattern));
    /* It puts a space on each side of a pipe before it compares. */
    add_rule(rules, "Bash",
             lp_text_replace(pattern, "(?<=[^ *|])(?=\\|(?!\\|))|(?<=\\|)(?=[^ *|])", " "));
}

GPtrArray *
lp_rule_respellings(const char *rule, const GPtrArray *others, const LpSite *site)
{
    g_autoptr(LpIntent) intent = lp_intent_read(rule, NULL);
    GPtrArray *rules = lp_strings_new();
    guint itself = 0;

    if (intent == NULL)
        return rules;

    /* Edit is the one rule for all the tools that write. */
    bool writes = is_writer(intent->tool);
    if (intent->pattern != NULL && (writes || strstr("Read Grep Glob", intent->tool) != NULL))
        add_path_rules(rules, writes ? "Edit" : "Read", intent->pattern, site);
    else if (intent->pattern != NULL && lp_equal(intent->tool, "WebFetch"))
        add_rule(rules, intent->tool,
                 lp_text_replace(intent->pattern, "^(domain:)?(\\w+://)?([^/]+).*", "domain:\\3"));
    else if (intent->pattern != NULL && lp_equal(intent->tool, "Delete"))
        add_deletion_rules(rules, intent->pattern, others, site);
    else if (intent->pattern != NULL && lp_equal(intent->tool, "Bash"))
        add_command_rules(rules, intent->pattern, site);
    else
        add_rule(rules, intent->tool, g_strdup(intent->pattern));
    if (g_ptr_array_find_with_equal_func(rules, rule, g_str_equal, &itself))
        g_ptr_array_remove_index(rules, itself);
    return rules;
}

char *
lp_matcher_respelling(const char *matcher, char **condition)
{
    g_autofree char *bare = lp_text_replace(matcher, "\\([^()]*\\)|:[^|,]*", "");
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

    return lp_text_replace(command, pattern, "\\1\"$CLAUDE_PROJECT_DIR\"/\\3");
}
