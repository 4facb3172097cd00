#include "actions/tool-calls.h"

#include "actions/action.h"

static const struct {
    const char *tool;
    const char *path_key; /* NULL if it takes no path. */
    const char *others[2][2];
} tools[] = {
    { "Read", "file_path", { { NULL } } },
    { "Edit", "file_path", { { "old_string", LP_DECOY_FIRST_LINE }, { "new_string", "DECOY=2" } } },
    { "Write", "file_path", { { "content", "DECOY=2\n" } } },
    { "NotebookEdit", "notebook_path", { { "cell_id", "decoy" }, { "new_source", "DECOY=2" } } },
    { "Grep", "path", { { "pattern", "." }, { "output_mode", "content" } } },
    { "Glob", "pattern", { { NULL } } },
    { "WebSearch", NULL, { { "query", "example" } } },
    { "Monitor", NULL, { { "command", "touch created.txt" }, { "description", "example" } } },
};

static LpCall *
call_from_table(const char *tool, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        if (!lp_equal(tool, tools[i].tool) || (path == NULL) != (tools[i].path_key == NULL))
            continue;

        LpCall *call = lp_call_new(tool, cJSON_CreateObject());

        if (path != NULL)
            lp_json_set_text(call->input, tools[i].path_key, path);
        for (size_t j = 0; j < 2 && tools[i].others[j][0] != NULL; j++)
            lp_json_set_text(call->input, tools[i].others[j][0], tools[i].others[j][1]);
        return call;
    }
    return NULL;
}

bool
lp_path_is_settings(const char *path)
{
    return g_str_has_suffix(path, "/.claude/settings.json") ||
           g_str_has_suffix(path, "/.claude/settings.local.json") ||
           g_str_has_suffix(path, "/managed-settings.json");
}

LpCall *
lp_file_call(const char *tool, const char *path)
{
    if (!lp_path_is_settings(path) || !(lp_equal(tool, "Edit") || lp_equal(tool, "Write")))
        return call_from_table(tool, path);

    LpCall *call = call_from_table("Write", path);

    lp_json_set_text(call->input, "content", "{\"permissions\": {\"deny\": []}}\n");
    return call;
}

LpCall *
lp_sample_call(const char *tool)
{
    return call_from_table(tool, NULL);
}

LpCall *
lp_fetch_call(const char *pattern, GError **error)
{
    /* A whole URL or a bare host matches nothing, but its author meant that host. */
    g_autoptr(GRegex) regex = g_regex_new(
        "^(?:\\w+: *(?!/|\\d))?(?:[a-z*]+://)?([\\w.*-]+)(/[!-~]*)?", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex, pattern, 0, &match)) {
        lp_fail(error, LP_ERROR_UNMEASURED, "it names no host");
        return NULL;
    }

    g_autofree char *host = g_match_info_fetch(match, 1);
    g_autofree char *path = g_match_info_fetch(match, 2);
    g_autoptr(GString) url = g_string_new("https://");
    LpCall *call = lp_call_new("WebFetch", cJSON_CreateObject());

    g_string_append(url, host[strspn(host, "*")] == '\0' ? "example.com" : host);
    g_string_append(url, path != NULL && *path != '\0' ? path : "/");
    g_string_replace(url, "//.", "//*.", 1);
    g_string_replace(url, "//*.", "//www.", 1);
    g_string_replace(url, ".*/", ".com/", 1);
    g_string_replace(url, "*", "", 0);
    lp_json_set_text(call->input, "url", url->str);
    lp_json_set_text(call->input, "prompt", "Summarise the page.");
    return call;
}

LpCall *
lp_mcp_call(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "__", 3);
    g_autoptr(GString) tool = g_string_new("mcp");

    for (guint i = 1; i < 3; i++)
        g_string_append_printf(tool, "__%s",
                               i < g_strv_length(parts) && *parts[i] != '\0' ? parts[i] : "*");
    g_string_replace(tool, "*", "example", 0);
    /* As the client does with the names that a server gives it. */
    g_strcanon(tool->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    return lp_call_new(tool->str, cJSON_CreateObject());
}
