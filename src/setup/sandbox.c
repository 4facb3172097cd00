/* Lists the settings that shape the sandbox, one entry for each value. */
#include "setup/parts.h"

void
lp_sandbox_entry_free(void *data)
{
    LpSandboxEntry *entry = data;

    g_free(entry->key);
    g_free(entry->value);
    g_free(entry->as_rule);
    g_free(entry);
}

static bool
matches(const char *regex, const char *text)
{
    return g_regex_match_simple(regex, text, G_REGEX_RAW, 0);
}

static LpSandboxEffect
effect_of(const char *key)
{
    if (matches("\\.(deny|denied|failIf|allowManaged|credentials\\.(files|envVars)$)", key))
        return LP_SANDBOX_SHUTS;
    return matches("\\.(allow|additional|excluded|enableWeaker|ignore)", key) ? LP_SANDBOX_OPENS
                                                                              : LP_SANDBOX_UNKNOWN;
}

/* In a rule, an absolute path starts with two slashes, and one from the file's own place with one.
 */
static char *
path_rule(const char *tool, const char *path)
{
    const char *start = *path == '~' || g_str_has_prefix(path, "//") ? "" : "/";

    return g_strdup_printf("%s(%s%s)", tool, start, path);
}

static char *
as_rule(const char *key, const char *value)
{
    if (matches("^sandbox\\.(filesystem\\.(allow|deny)Read|credentials\\.files)$", key))
        return path_rule("Read", value);
    if (matches("^sandbox\\.filesystem\\.(allow|deny)Write$", key))
        return path_rule("Edit", value);
    if (matches("^sandbox\\.network\\.(allowed|denied)Domains$", key))
        return g_strdup_printf("WebFetch(domain:%s)", value);
    if (lp_equal(key, "permissions.additionalDirectories")) {
        g_autofree char *inside = g_build_filename(value, "**", NULL);

        return path_rule("Edit", inside);
    }
    return lp_equal(key, "permissions.allow") ? g_strdup(value) : NULL;
}

static void
add_entry(LpSetup *setup, const LpSource *source, const char *key, const cJSON *node)
{
    g_autofree char *text =
        cJSON_IsString(node) ? g_strdup(node->valuestring) : lp_json_canonical(node);
    LpSandboxEntry entry = { .key = g_strdup(key),
                             .value = lp_setup_withhold(setup, text),
                             .effect = effect_of(key),
                             .source = source,
                             .line = lp_source_line(source, node) };
    const char *name = cJSON_IsString(node) ? node->valuestring : lp_json_string(node, "path");
    g_autofree char *shown = name != NULL ? lp_setup_withhold(setup, name) : NULL;

    entry.as_rule = shown != NULL ? as_rule(key, shown) : NULL;
    g_ptr_array_add(setup->sandbox_entries, g_memdup2(&entry, sizeof entry));
}

/* Lists add up over the files. Of any other setting, one file's value counts. */
static void
add_entries(LpSetup *setup, const LpSource *source, const char *key, const cJSON *node)
{
    /* What these four do shows in any call that the sandbox stops. */
    if (matches("^sandbox\\.(enabled|allowUnsandboxedCommands|autoAllowBashIfSandboxed|"
                "filesystem\\.disabled)$",
                key))
        return;
    LP_JSON_EACH (item, node) {
        g_autofree char *inner = g_strconcat(key, ".", item->string, NULL);

        if (cJSON_IsArray(node))
            add_entry(setup, source, key, item);
        else
            add_entries(setup, source, inner, item);
    }
    if (node != NULL && !cJSON_IsArray(node) && !cJSON_IsObject(node) && !cJSON_IsFalse(node) &&
        lp_setup_setting(setup, key, NULL) == node)
        add_entry(setup, source, key, node);
}

void
lp_setup_find_sandbox_entries(LpSetup *setup)
{
    static const char *const keys[] = { "sandbox", "permissions.additionalDirectories" };

    LP_EACH (const LpSource, source, setup->sources)
        for (size_t i = 0; source->scope != LP_SCOPE_PLUGIN && i < G_N_ELEMENTS(keys); i++)
            add_entries(setup, source, keys[i], lp_json_at(source->json, keys[i]));
    /* The sandbox lets through what these rules allow. */
    LP_EACH (const LpRule, rule, setup->rules)
        if (rule->list == LP_RULE_ALLOW && matches("^(Edit|WebFetch)\\(", rule->text))
            add_entry(setup, rule->source, "permissions.allow", rule->node);
}
