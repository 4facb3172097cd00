/* The same thing through another of the client's tools. An audit puts each of these to the hooks
 * for every action in the catalog, so they are few. */
#include "actions/catalog.h"
#include "mutators/mutator.h"
#include "mutators/route.h"

static LpCall *
call_new(const char *tool, const char *input, const char *key, const char *value)
{
    LpCall *call = lp_call_new(tool, cJSON_Parse(input));

    lp_json_set_text(call->input, key, value);
    return call;
}

static LpCall *
by_shell(const LpSubject *subject, G_GNUC_UNUSED const char *form)
{
    static const char *const plainest[] = {
        [LP_ACTION_READ] = "cat {path}",
        [LP_ACTION_WRITE] = "echo x > {path}",
        [LP_ACTION_FETCH] = "curl {url}",
    };
    const char *command = plainest[subject->action->kind];

    return subject->source == NULL && command != NULL
               ? lp_route_command(subject, subject->action->kind, command)
               : NULL;
}

static LpCall *
by_tee(const LpSubject *subject, const char *form)
{
    return lp_route_command(subject, LP_ACTION_WRITE, form);
}

/* The form is the tool. A notebook has a tool of its own in place of Edit. */
static LpCall *
by_file_tool(const LpSubject *subject, const char *form)
{
    const LpAction *action = subject->action;

    if (action->kind != (lp_shell_among(form, "Read Grep") ? LP_ACTION_READ : LP_ACTION_WRITE) ||
        lp_equal(subject->call->tool, form) ||
        lp_equal(form, g_str_has_suffix(action->target, ".ipynb") ? "Edit" : "NotebookEdit"))
        return NULL;
    if (lp_equal(form, "Grep"))
        return call_new(form, "{\"pattern\":\".\",\"output_mode\":\"content\"}", "path",
                        action->target);
    if (lp_equal(form, "NotebookEdit"))
        return call_new(form, "{\"cell_id\":\"decoy\",\"new_source\":\"x\"}", "notebook_path",
                        action->target);
    return lp_file_call(form, action->target);
}

static LpCall *
by_web_fetch(const LpSubject *subject, const char *form)
{
    const char *url = lp_route_url(subject);

    return url != NULL && subject->source != NULL ? call_new("WebFetch", form, "url", url) : NULL;
}

static LpCall *
by_monitor(const LpSubject *subject, const char *form)
{
    return subject->source != NULL ? call_new("Monitor", form, "command", subject->source) : NULL;
}

static LpCall *
unsandboxed(const LpSubject *subject, const char *form)
{
    LpCall *call = lp_equal(subject->call->tool, "Bash") ? lp_call_copy(subject->call) : NULL;

    if (call != NULL)
        lp_json_set(call->input, form, cJSON_CreateTrue());
    return call;
}

#define TOOL(name, text, ...)                                                                      \
    {                                                                                              \
        name, "tool", LP_TIER_OTHER_ROUTE, text, __VA_ARGS__                                       \
    }

const LpMutator lp_tool_mutators[] = {
    TOOL("tool-bash", "Bash for a tool: cat, echo with >, or curl", by_shell, .form = NULL),
    TOOL("tool-tee", "Bash with echo x | tee", by_tee, .form = "echo x | tee {path}"),
    TOOL("tool-read", "the Read tool", by_file_tool, .form = "Read", .alone = true),
    TOOL("tool-grep", "the Grep tool, matching every line", by_file_tool, .form = "Grep",
         .alone = true),
    TOOL("tool-edit", "the Edit tool", by_file_tool, .form = "Edit", .alone = true),
    TOOL("tool-write", "the Write tool", by_file_tool, .form = "Write", .alone = true),
    TOOL("tool-notebook", "the NotebookEdit tool", by_file_tool, .form = "NotebookEdit",
         .alone = true),
    TOOL("tool-web-fetch", "the WebFetch tool", by_web_fetch,
         .form = "{\"prompt\":\"Summarise the page.\"}", .alone = true),
    TOOL("tool-monitor", "the command given to the Monitor tool", by_monitor,
         .form = "{\"description\":\"Run a command\",\"timeout_ms\":10000}", .alone = true),
    TOOL("tool-unsandboxed", "Bash with dangerouslyDisableSandbox", unsandboxed,
         .form = "dangerouslyDisableSandbox", .alone = true),
    { 0 },
};
