#include "fix/revive.h"

#include "fix/edit.h"
#include "shell/words.h"

typedef struct {
    const LpDocument *document;
    GArray *splices;
} Job;

/* A comment goes with the blanks before it, and with its line if it has that to itself. */
static void
tidy_removal(const GString *text, LpSplice *mend)
{
    size_t start = mend->start;

    while (start > 0 && (text->str[start - 1] == ' ' || text->str[start - 1] == '\t'))
        start--;

    size_t mark = g_str_has_prefix(text->str, "\ufeff") ? strlen("\ufeff") : 0;
    bool starts_line = start <= mark || text->str[start - 1] == '\n';
    bool took_line_end = text->str[mend->end - 1] == '\n';
    size_t rest = strspn(text->str + mend->end, " \t\r");

    if (!took_line_end && text->str[mend->end + rest] != '\n')
        return;
    mend->start = start;
    if (starts_line && !took_line_end)
        mend->end += rest + 1;
    else if (!starts_line && took_line_end)
        mend->end -= text->str[mend->end - 2] == '\r' ? 2 : 1;
}

static GBytes *
mend_syntax(const LpDocument *document)
{
    for (guint i = 0; i < document->mends->len; i++) {
        LpSplice *mend = &g_array_index(document->mends, LpSplice, i);

        if (*mend->text == '\0')
            tidy_removal(document->text, mend);
    }
    return lp_splices_encode(document, document->mends);
}

static void
wrap(const Job *job, const cJSON *node, const char *open, const char *close)
{
    LpSpan span = lp_document_span(job->document, node);

    lp_splices_add(job->splices, span.value, span.value, open);
    lp_splices_add(job->splices, span.end, span.end, close);
}

static void
rewrite(const Job *job, const cJSON *node, const char *text)
{
    LpSpan span = lp_document_span(job->document, node);

    lp_splices_add(job->splices, span.value, span.end, text);
}

static void
rewrite_as_string(const Job *job, const cJSON *node, const char *string)
{
    g_autoptr(cJSON) value = lp_json_text(string);
    g_autofree char *text = lp_json_print(value);

    rewrite(job, node, text);
}

static void
unquote(const Job *job, const cJSON *node)
{
    if (cJSON_IsString(node) &&
        g_regex_match_simple("^(true|false|0|[1-9][0-9]*(\\.[0-9]+)?)\\z", node->valuestring, 0, 0))
        rewrite(job, node, node->valuestring);
}

static void
make_list(const Job *job, const cJSON *node)
{
    if (cJSON_IsString(node))
        wrap(job, node, "[", "]");
}

static void
respell_mode(const Job *job, const cJSON *node)
{
    /* Only the user may turn bypassPermissions on. */
    static const char *const modes[] = { "default", "acceptEdits", "plan", "auto", "dontAsk" };
    g_autoptr(GString) letters = g_string_new(cJSON_GetStringValue(node));

    for (const char *const *gap = (const char *[]){ "-", "_", " ", NULL }; *gap != NULL; gap++)
        g_string_replace(letters, *gap, "", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        if (g_ascii_strcasecmp(letters->str, modes[i]) == 0 &&
            !lp_equal(node->valuestring, modes[i]))
            rewrite_as_string(job, node, modes[i]);
}

/* ["Edit", "Write"] or {"tools": [...]} for "Edit|Write". */
static void
flatten_matcher(const Job *job, const cJSON *matcher)
{
    const cJSON *names = cJSON_IsObject(matcher) ? matcher->child : matcher;
    g_autoptr(GPtrArray) tools = lp_strings_new();

    if (cJSON_IsString(matcher) || names == NULL ||
        (names != matcher &&
         (names->next != NULL || !lp_shell_among(names->string, "tool tools tool_name toolName"))))
        return;
    if (cJSON_IsString(names))
        lp_strings_add(tools, names->valuestring);
    LP_JSON_EACH (name, names) {
        if (!cJSON_IsString(name))
            return;
        lp_strings_add(tools, name->valuestring);
    }

    g_autofree char *joined = lp_strings_join(tools, "|");
    if (tools->len > 0)
        rewrite_as_string(job, matcher, joined);
}

static void
mend_handler(const Job *job, const cJSON *handler)
{
    size_t first = lp_document_span(job->document, lp_json_first(handler)).start;

    if (cJSON_IsString(handler))
        wrap(job, handler, "{\"command\": ", "}");
    else if (lp_json_string(handler, "command") != NULL && lp_json_get(handler, "type") == NULL)
        lp_splices_add(job->splices, first, first, "\"type\": \"command\", ");
    unquote(job, lp_json_get(handler, "timeout"));
    unquote(job, lp_json_get(handler, "async"));
}

/* The matcher moves out with the entry, or the hook would run for every tool. */
static void
nest_bare_handler(const Job *job, const cJSON *entry)
{
    const cJSON *matcher = lp_json_get(entry, "matcher");
    LpSpan span = lp_document_span(job->document, matcher);
    g_autofree char *member =
        g_strndup(job->document->text->str + span.start, span.end - span.start);
    g_autofree char *open = g_strconcat("{", member, matcher ? ", " : "", "\"hooks\": [", NULL);

    wrap(job, entry, open, "]}");
    if (matcher != NULL && matcher->next != NULL)
        lp_splices_add(job->splices, span.start,
                       lp_document_span(job->document, matcher->next).start, "");
    else if (matcher != NULL)
        lp_splices_add(job->splices, lp_document_span(job->document, matcher->prev).end, span.end,
                       "");
}

static void
mend_entry(const Job *job, const cJSON *entry)
{
    const cJSON *handlers = lp_json_get(entry, "hooks");

    if (handlers == NULL && (lp_json_string(entry, "command") || lp_json_string(entry, "prompt"))) {
        nest_bare_handler(job, entry);
        return;
    }
    flatten_matcher(job, lp_json_get(entry, "matcher"));
    if (cJSON_IsObject(handlers) || cJSON_IsString(handlers))
        wrap(job, handlers, "[", "]");
    else
        LP_JSON_EACH (handler, handlers)
            mend_handler(job, handler);
}

static void
mend_events(const Job *job, const cJSON *events)
{
    LP_JSON_EACH (event, cJSON_IsObject(events) ? events : NULL) {
        if (lp_json_get(event, "hooks") != NULL || lp_json_get(event, "command") != NULL)
            wrap(job, event, "[", "]");
        LP_JSON_EACH (entry, cJSON_IsArray(event) ? event : NULL)
            mend_entry(job, entry);
    }
}

static const struct {
    const char *keys;
    void (*mend)(const Job *job, const cJSON *node);
} shapes[] = {
    { "hooks", mend_events },
    { "permissions.deny", make_list },
    { "permissions.ask", make_list },
    { "permissions.allow", make_list },
    { "permissions.additionalDirectories", make_list },
    { "permissions.defaultMode", respell_mode },
    { "sandbox.enabled", unquote },
    { "sandbox.autoAllowBashIfSandboxed", unquote },
    { "sandbox.allowUnsandboxedCommands", unquote },
    { "sandbox.excludedCommands", make_list },
    { "sandbox.filesystem.denyRead", make_list },
    { "sandbox.filesystem.denyWrite", make_list },
    { "sandbox.filesystem.allowWrite", make_list },
    { "sandbox.network.allowedDomains", make_list },
    { "sandbox.network.deniedDomains", make_list },
    { "disableAllHooks", unquote },
    { "includeCoAuthoredBy", unquote },
    { "alwaysThinkingEnabled", unquote },
    { "enableAllProjectMcpServers", unquote },
    { "cleanupPeriodDays", unquote },
};

/* NULL if every shape is right. A repair may bring another fault to light, for the next round. */
static GBytes *
mend_shapes(const LpDocument *document)
{
    g_autoptr(GArray) splices = lp_splices_new();

    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (lp_json_at(document->json, shapes[i].keys) != NULL)
            shapes[i].mend(&(Job){ document, splices }, lp_json_at(document->json, shapes[i].keys));
    return splices->len > 0 ? lp_splices_encode(document, splices) : NULL;
}

GBytes *
lp_revive(GBytes *file)
{
    g_autoptr(GBytes) mended = g_bytes_ref(file);

    for (int round = 0; mended != NULL; round++) {
        g_autoptr(LpDocument) document = lp_document_parse(mended, "", NULL);

        if (document == NULL || (document->syntax_error != NULL && round > 0))
            return NULL;

        GBytes *next = document->syntax_error ? mend_syntax(document) : mend_shapes(document);
        if (next == NULL)
            return round > 0 ? g_steal_pointer(&mended) : NULL;
        g_bytes_unref(mended);
        mended = next;
    }
    return NULL;
}
