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

/* A harmless string that is valid where the string in `node` is, or NULL to keep that. */
static const char *
harmless(const cJSON *node, const char *key)
{
    static const char *const inert[] = { "type",      "matcher", "if", "shell",
                                         "onFailure", "timeout", NULL };
    const char *text = node->valuestring;

    if (*text == '\0' || (key != NULL && g_strv_contains(inert, key)))
        return NULL;
    if (lp_equal(key, "url") && g_uri_is_valid(text, G_URI_FLAGS_PARSE_RELAXED, NULL))
        return "http://127.0.0.1:0/";
    return "true";
}

void
lp_disarm_hooks(cJSON *hooks)
{
    const char *text = cJSON_IsString(hooks) ? harmless(hooks, hooks->string) : NULL;

    if (text != NULL)
        cJSON_SetValuestring(hooks, text);
    LP_JSON_EACH (item, hooks)
        lp_disarm_hooks(item);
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
