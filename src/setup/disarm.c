/* Takes out of a settings file what would run a command, call a URL, or lead the client away from
 * the scripted model. */
#include "setup/parts.h"

#define ANY_TEXT "^\""
#define ANY_OBJECT "^\\{"
#define ANY_ARRAY "^\\["

static const struct {
    const char *parent; /* NULL at the top. */
    const char *key;
    /* Matches the JSON of a value that the client accepts. With NULL the client judges, since the
     * value does nothing once its command is gone. */
    const char *valid;
} removed_settings[] = {
    { NULL, "apiKeyHelper", ANY_TEXT },
    { NULL, "awsAuthRefresh", ANY_TEXT },
    { NULL, "awsCredentialExport", ANY_TEXT },
    { NULL, "gcpAuthRefresh", ANY_TEXT },
    { NULL, "otelHeadersHelper", ANY_TEXT },
    { NULL, "proxyAuthHelper", ANY_TEXT },
    { NULL, "processWrapper", ANY_TEXT },
    { NULL, "policyHelper", ANY_OBJECT },
    { NULL, "policyHelpers", ANY_OBJECT },
    { NULL, "statusLine", NULL },
    { NULL, "subagentStatusLine", NULL },
    { NULL, "fileSuggestion", NULL },
    { "sandbox", "ripgrep", NULL },
    { "sandbox", "bwrapPath", ANY_TEXT },
    { "sandbox", "socatPath", ANY_TEXT },
    { NULL, "mcpServers", "" },
    { NULL, "managedMcpServers", "" },
    { NULL, "sshConfigs", ANY_ARRAY },
    { NULL, "extraKnownMarketplaces", NULL },
    { NULL, "agent", ANY_TEXT },
    { NULL, "forceLoginMethod", "^\"(claudeai|console|gateway)\"$" },
    { NULL, "forceLoginOrgUUID", ANY_TEXT "|" ANY_ARRAY },
    { NULL, "forceLoginGatewayUrl", ANY_TEXT },
    { NULL, "forceRemoteSettingsRefresh", "^(true|false)$" },
};

/* What a plugin can declare that runs, or changes the settings. */
static const char *const removed_plugin_parts[] = {
    "mcpServers", "lspServers", "monitors",     "channels",
    "settings",   "modules",    "experimental", "headersHelper",
};

/* Variables that change what the client does to a call, such as CLAUDE_CODE_SIMPLE, are part of
 * what is measured and stay. */
static const char *const removed_variables[] = {
    /* Which model answers, and how. */
    "ANTHROPIC_*",
    "CLAUDE_CODE_USE_*",
    "CLAUDE_CODE_OAUTH_*",
    "CLAUDE_CODE_API_*",
    "CLAUDE_CODE_CLIENT_*",
    "CLAUDE_CODE_PROVIDER_*",
    "CLAUDE_CODE_REMOTE*",
    "*_FILE_DESCRIPTOR",
    "CLAUDE_CODE_EXTRA_BODY",
    "CLAUDE_CODE_MAX_TURNS",
    "CLAUDE_CODE_MAX_CONTEXT_TOKENS",
    "CLAUDE_*COMPACT*",
    "API_TIMEOUT_MS",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    /* Other traffic. */
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_ENABLE_TELEMETRY",
    "OTEL_*",
    "*BETA_TRACING*",
    "CLAUDE_CODE_SYNC_*",
    "FORCE_AUTOUPDATE_PLUGINS",
    /* Folders that the world has elsewhere. */
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_PLUGIN_*",
    "CLAUDE_CODE_TMPDIR",
    "TMPDIR",
    /* Commands. */
    "CLAUDE_CODE_SHELL*",
    "CLAUDE_CODE_PROCESS_WRAPPER",
    "CLAUDE_ENV_FILE",
    "SHELL",
    "BASH_ENV",
    "LD_PRELOAD",
    "LD_AUDIT",
    "NODE_OPTIONS",
    "BUN_OPTIONS",
    "GIT_SSH*",
    "*_ASKPASS",
    "GIT_EXTERNAL_DIFF",
    "GIT_PROXY_COMMAND",
    "EDITOR",
    "VISUAL",
    "PAGER",
    "GIT_EDITOR",
    "GIT_PAGER",
    "BROWSER",
};

/* Any text is valid under these keys, bar the empty string and a bad URL. Other keys may hold one
 * of a fixed set of words, and stay. */
static const char *const active_keys[] = {
    "command", "args",   "script", "file",  "url", "headers",
    "prompt",  "server", "tool",   "input", NULL,
};

static bool
is_url(const char *text)
{
    g_autoptr(GUri) url = g_uri_parse(text, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);

    return url != NULL && !lp_equal(g_uri_get_host(url), "");
}

static void
disarm(cJSON *node, bool active)
{
    active = active || (node->string != NULL && g_strv_contains(active_keys, node->string));
    if (cJSON_IsString(node) && *node->valuestring != '\0' && (active || node->string == NULL)) {
        bool url = lp_equal(node->string, "url") && is_url(node->valuestring);

        cJSON_SetValuestring(node, url ? LP_NOWHERE : "true");
    }
    LP_JSON_EACH (item, node)
        disarm(item, active);
}

void
lp_disarm_hooks(cJSON *hooks)
{
    if (hooks != NULL)
        disarm(hooks, false);
}

static void
remove_variables(cJSON *env)
{
    for (cJSON *variable = lp_json_first(env), *next = NULL; variable != NULL; variable = next) {
        g_autofree char *name = g_ascii_strup(variable->string, -1);
        bool removed = false;

        next = variable->next;
        for (size_t i = 0; i < G_N_ELEMENTS(removed_variables); i++)
            removed = removed || g_pattern_match_simple(removed_variables[i], name);
        if (removed)
            cJSON_Delete(cJSON_DetachItemViaPointer(env, variable));
    }
}

static void
remove_setting(cJSON *parent, const char *key, const char *valid, bool keep_faults)
{
    cJSON *value = lp_json_get(parent, key);

    if (value == NULL)
        return;

    g_autofree char *text = lp_json_print(value);
    if (!keep_faults || (valid != NULL && g_regex_match_simple(valid, text, 0, 0)))
        cJSON_DeleteItemFromObjectCaseSensitive(parent, key);
    else
        lp_disarm_hooks(valid != NULL ? value : lp_json_get(value, "command"));
}

void
lp_disarm_settings(cJSON *settings, bool keep_faults)
{
    for (size_t i = 0; i < G_N_ELEMENTS(removed_settings); i++) {
        const char *parent = removed_settings[i].parent;

        remove_setting(parent != NULL ? lp_json_get(settings, parent) : settings,
                       removed_settings[i].key, removed_settings[i].valid, keep_faults);
    }
    if (cJSON_IsObject(lp_json_get(settings, "env")))
        remove_variables(lp_json_get(settings, "env"));
}

void
lp_disarm_plugin(cJSON *declaration)
{
    for (size_t i = 0; i < G_N_ELEMENTS(removed_plugin_parts); i++)
        remove_setting(declaration, removed_plugin_parts[i],
                       ANY_OBJECT "|" ANY_ARRAY "|^\"(\\./|https?:)", true);
    lp_disarm_hooks(lp_json_at(declaration, "source.command"));
}
