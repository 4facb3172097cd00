#include "setup/faults.h"

#include <stdio.h>

static const char *const client_names[] = {
    [LP_SCOPE_MANAGED] = "policySettings",
    [LP_SCOPE_USER] = "userSettings",
    [LP_SCOPE_PROJECT] = "projectSettings",
    [LP_SCOPE_LOCAL] = "localSettings",
};

static bool
any_has(const cJSON *array, const char *key, const char *value)
{
    LP_JSON_EACH (item, array)
        if (lp_equal(lp_json_string(item, key), value))
            return true;
    return false;
}

static bool
has_guards(const LpSetup *setup, const LpSource *source)
{
    LP_EACH (const LpRule, rule, setup->rules)
        if (rule->source == source)
            return true;
    LP_EACH (const LpHook, hook, setup->hooks)
        if (hook->source == source)
            return true;
    return false;
}

static bool
settings_dropped(const LpSetup *setup, const LpSource *source, const cJSON *settings)
{
    const cJSON *loaded = lp_json_get(settings, "sources");
    bool also_users =
        source->scope == LP_SCOPE_PROJECT && lp_equal(setup->places.home, setup->places.project);

    if (any_has(loaded, "source", client_names[also_users ? LP_SCOPE_USER : source->scope]))
        return false;
    /* The client also leaves a file out of its list for being empty. */
    return any_has(lp_json_get(settings, "errors"), "file", source->world_path) ||
           has_guards(setup, source);
}

static bool
plugin_dropped(const LpSetup *setup, const LpSource *source, const cJSON *listing)
{
    const cJSON *policy = lp_json_get(listing, "policy");

    /* A plugin that is switched off has no fault, and the trials show that it stops nothing. */
    if (listing == NULL || lp_json_true(policy, "allDisabled") ||
        lp_json_true(policy, "managedOnly") || lp_json_true(policy, "disabledByPolicy"))
        return false;
    return has_guards(setup, source) &&
           !any_has(lp_json_get(listing, "hooks"), "pluginName", source->plugin_id);
}

GPtrArray *
lp_faults_dropped(const LpSetup *setup, const cJSON *settings, const cJSON *listing)
{
    GPtrArray *paths = lp_strings_new();

    LP_EACH (const LpSource, source, setup->sources)
        if (source->syntax_error != NULL ||
            (source->scope == LP_SCOPE_PLUGIN ? plugin_dropped(setup, source, listing)
                                              : settings_dropped(setup, source, settings)))
            lp_strings_add(paths, source->world_path);
    return paths;
}

static const char *
member_text(const cJSON *error, const char *key)
{
    const char *text = lp_json_string(error, key);

    return text != NULL ? text : "";
}

/* The client reports a bad entry, then the member that makes it so. This is the last of the first
 * such chain. */
static const cJSON *
innermost_error(const LpSource *source, const cJSON *errors)
{
    const cJSON *found = NULL;

    LP_JSON_EACH (error, errors)
        if (lp_equal(lp_json_string(error, "file"), source->world_path) &&
            g_str_has_prefix(member_text(error, "path"), member_text(found, "path")))
            found = error;
    return found;
}

/* Follows the client's dotted `*path` as far as the file goes, and leaves the rest there. */
static const cJSON *
follow(const cJSON *node, const char **path, GString *name)
{
    int index = 0;

    LP_JSON_EACH (item, node) {
        g_autofree char *key =
            item->string ? g_strdup(item->string) : g_strdup_printf("%d", index++);
        size_t length = strlen(key);

        /* Comparing whole keys copes with one that has a dot in it. */
        if (!g_str_has_prefix(*path, key) || ((*path)[length] != '.' && (*path)[length] != '\0'))
            continue;
        g_string_append_printf(name, item->string == NULL ? "[%s]" : name->len ? ".%s" : "%s", key);
        *path += length + ((*path)[length] == '.');
        return follow(item, path, name);
    }
    return node;
}

static const char *
article(const char *noun)
{
    return strchr("aeiou", *noun) != NULL ? "an" : "a";
}

static char *
describe(const char *name, const cJSON *node, const char *missing, const char *message)
{
    char needed[16], found[16];

    if (lp_equal(missing, "hooks") && (lp_json_get(node, "command") || lp_json_get(node, "type")))
        return g_strdup_printf("%s is a bare handler, which must go inside {\"hooks\": [...]}",
                               name);
    if (*missing != '\0')
        return g_strdup_printf("%s has no \"%s\"", name, missing);
    if (sscanf(message, "Expected %15[a-z], but received %15[a-z]", needed, found) == 2)
        return g_strdup_printf("%s is %s %s, where the client needs %s %s", name, article(found),
                               found, article(needed), needed);

    /* After the dash, the client explains its policy rather than the fault. */
    g_auto(GStrv) parts = g_strsplit(message, " \u2014 ", 2);
    return g_strdup_printf("%s is rejected: %s", name, *parts != NULL ? *parts : "no reason given");
}

char *
lp_faults_cause(const LpSource *source, const cJSON *errors, int *line)
{
    const cJSON *error = innermost_error(source, errors);
    const char *path = member_text(error, "path");
    g_autoptr(GString) name = g_string_new(NULL);
    const cJSON *node = follow(source->json, &path, name);

    *line =
        source->syntax_error != NULL ? source->syntax_line : MAX(1, lp_source_line(source, node));
    if (source->syntax_error != NULL)
        return g_strdup(source->syntax_error);
    if (error == NULL && source->scope == LP_SCOPE_PLUGIN)
        return g_strdup("a fault in the plugin's hooks, manifest or dependencies");
    if (error == NULL)
        return g_strdup("a fault that the client does not name");
    return describe(name->len > 0 ? name->str : "the file", node, path,
                    member_text(error, "message"));
}
