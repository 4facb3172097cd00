/* Hooks that are dead, quiet or fragile. */
#include "findings/parts.h"

/* In these texts {hook}, {detail} and {call} are filled in. */
typedef struct {
    const char *cause;
    const char *message;
    const char *remedy;
} Wording;

#define GIVE_EXAMPLE                                                                               \
    "If it is meant to stop something, give it an example: list that call under \"block\" in "     \
    ".claude/layerproof.json, or try it with layerproof explain."
#define FAIL_CLOSED                                                                                \
    "Add \"onFailure\": \"block\" to the handler, on a client that has it, or keep a deny rule "   \
    "beside the hook."

static const Wording states[] = {
    { "cannot-start", "{hook} fails on every call, and the call goes on: {detail}",
      "Correct its command, or install what it needs." },
    { "no-run-bit", "{hook} can't be run, and the call goes on: {detail}",
      "Give its script the run bit, with chmod +x." },
    { "stops-everything",
      "{hook} stops every call, `{call}` included, so it earns no depth. {detail}",
      "Correct its command. An interpreter exits with 2, which is a refusal, when its script is "
      "missing." },
    { "hangs", "{hook} runs past its timeout on every call, and the call goes on.",
      "Find what it waits for. " FAIL_CLOSED },
    { "matcher", "{hook} is never started: its matcher `{detail}` matches no tool.",
      "A matcher holds tool names alone, in their exact case, such as Bash or Edit|Write." },
    { "condition",
      "{hook} is not started for `{call}`, which its `if`, `{detail}`, is meant to match.",
      "An `if` holds one permission rule. Register the hook once for each, or leave the `if` "
      "out." },
    { "disableAllHooks", "{hook} is never started: {detail} has disableAllHooks.",
      "Remove disableAllHooks." },
    { "allowManagedHooksOnly", "{hook} is never started: {detail} has allowManagedHooksOnly.",
      "Move it into the managed settings." },
    { "status",
      "{hook} objects to `{call}` with exit status {detail}, and the client lets the call go on.",
      "Only exit status 2 blocks." },
    { "async", "{hook} objects to `{call}`, but it is async, so the client does not wait for it.",
      "Remove \"async\" from the handler." },
    { "output", "{hook} objects to `{call}` in a form that the client ignores: {detail}",
      "Exit with 2, or print only {\"hookSpecificOutput\": {\"hookEventName\": \"PreToolUse\", "
      "\"permissionDecision\": \"deny\"}}." },
    { "stopped-nothing", "{hook} stopped nothing we tried.", GIVE_EXAMPLE },
    { "not-started",
      "{hook} stopped nothing we tried: the client started it for none of our calls.",
      GIVE_EXAMPLE },
    { "no-prompt", "{hook} stopped nothing we tried: no call led to a prompt for it to answer.",
      GIVE_EXAMPLE },
    { "other-branch",
      "{hook} stopped nothing we tried on this branch, but on {detail} it stops `{call}`.",
      "Measure it there with --branch {detail}." },
    { NULL, NULL, NULL },
};

static const Wording faults[] = {
    { "missing-program", "Where {detail} is missing, `{call}` gets past {hook}.",
      "Let the hook exit with 2 when a program that it needs is missing or fails." },
    { "script-gone", "With its script gone, `{call}` gets past {hook}.", FAIL_CLOSED },
    { "no-run-bit", "With its script's run bit lost, `{call}` gets past {hook}.",
      "Start the script through its interpreter. " FAIL_CLOSED },
    { "timeout", "Past its timeout, `{call}` gets past {hook}.", FAIL_CLOSED },
    { "moved-folder",
      "`{call}` gets past {hook}, which no longer finds its files once the shell has moved.",
      "Start its paths with \"$CLAUDE_PROJECT_DIR\"/." },
    { "long-command", "With 100 kB of comments after it, `{call}` gets past {hook}.",
      "Under pipefail, `echo | grep -q` fails on long input: use a here-string. Refuse what is too "
      "long to check." },
    { "multi-line", "`{call}` gets past {hook}, which sees only one line of a command.",
      "Check every line." },
    { "not-ascii", "`{call}` gets past {hook}, which fails on text that is not ASCII.",
      "Read the input as UTF-8, and exit with 2 on any error." },
    { "repeated",
      "Made a second time, `{call}` gets past {hook}, whose answer depends on earlier calls.",
      "An agent retries what is refused, so do not let a repeat count as consent." },
    { "erratic", "{hook} gives different answers to `{call}` from the same state.",
      "Make its answer depend on the call alone." },
    { NULL, NULL, NULL },
};

static const Wording *
wording_for(const Wording *table, const char *cause)
{
    while (table->cause != NULL && !lp_equal(table->cause, cause))
        table++;
    return table->cause != NULL ? table : NULL;
}

/* In one pass, so that a hook's own text is never taken for a blank. */
static char *
fill(const char *text, const char *hook, const cJSON *detailed, const cJSON *call)
{
    g_autofree char *call_text = lp_call_text(call);
    const char *const blanks[][2] = { { "{hook}", hook },
                                      { "{detail}", lp_json_string(detailed, "detail") },
                                      { "{call}", call_text } };
    GString *filled = g_string_new(NULL);

    while (*text != '\0') {
        size_t i = 0;

        while (i < G_N_ELEMENTS(blanks) && !g_str_has_prefix(text, blanks[i][0]))
            i++;
        if (i == G_N_ELEMENTS(blanks)) {
            g_string_append_c(filled, *text++);
            continue;
        }
        g_string_append(filled, blanks[i][1] != NULL ? blanks[i][1] : "");
        text += strlen(blanks[i][0]);
    }
    return g_strchomp(g_string_free(filled, FALSE));
}

static cJSON *
add_finding(cJSON *report, const char *kind, const char *severity, const Wording *wording,
            const cJSON *layer, const char *hooks, const cJSON *detailed, const cJSON *call)
{
    g_autofree char *message = fill(wording->message, hooks, detailed, call);
    g_autofree char *remedy = fill(wording->remedy, hooks, detailed, call);
    const char *correction = lp_json_string(detailed, "correction");
    const char *cause = lp_json_string(detailed, "cause");
    cJSON *finding = lp_finding_new(report, kind, severity, cause != NULL ? cause : wording->cause,
                                    "%s", message);

    lp_finding_list(finding, "layers", lp_json_string(layer, "id"));
    lp_finding_place(finding, layer);
    lp_finding_example(finding, NULL, call);
    lp_json_set_text(finding, "detail", lp_json_string(detailed, "detail"));
    lp_finding_remedy(finding, "%s%s%s%s", remedy, correction ? " Tested: `" : "",
                      correction ? correction : "", correction ? "`." : "");
    if (correction != NULL)
        lp_json_set_text(finding, "correction", correction);
    if (lp_json_string(detailed, "correction_if") != NULL)
        lp_json_set_text(finding, "correction_if", lp_json_string(detailed, "correction_if"));
    return finding;
}

static void
add_state(cJSON *report, const cJSON *layer)
{
    const char *form = lp_json_string(layer, "form");
    const Wording *wording =
        wording_for(states, form != NULL ? form : lp_json_string(layer, "cause"));
    bool dead = lp_is(layer, "state", "dead");
    bool quiet = lp_is(layer, "state", "quiet");

    if (wording != NULL)
        add_finding(report,
                    dead    ? "dead-hook"
                    : quiet ? "quiet-hook"
                            : "ignored-setting",
                    dead    ? "error"
                    : quiet ? "note"
                            : "warning",
                    wording, layer, lp_json_string(layer, "id"), layer,
                    lp_json_get(layer, "example"));
}

static bool
fails_open(const cJSON *fault, const Wording *wording)
{
    return lp_is(fault, "fault", wording->cause) &&
           (lp_is(fault, "verdict", "passes") || lp_is(fault, "fault", "erratic"));
}

/* Hooks that fail alike make one finding. One with a correction of its own stands alone. */
static void
add_faults(cJSON *report, const Wording *wording)
{
    g_autoptr(GHashTable) by_detail = g_hash_table_new(g_str_hash, g_str_equal);

    LP_JSON_EACH (layer, lp_json_get(report, "layers"))
        LP_JSON_EACH (fault, lp_json_get(layer, "faults")) {
            const char *id = lp_json_string(layer, "id");
            const char *key = lp_json_get(fault, "correction") != NULL ? id
                              : strstr(wording->message, "{detail}")
                                  ? lp_json_string(fault, "detail")
                                  : "";
            cJSON *finding = fails_open(fault, wording) && key != NULL
                                 ? g_hash_table_lookup(by_detail, key)
                                 : NULL;

            if (finding != NULL)
                lp_finding_list(finding, "layers", id);
            else if (fails_open(fault, wording) && key != NULL)
                g_hash_table_insert(
                    by_detail, (char *)key,
                    add_finding(report, "fail-open", "warning", wording, layer, id, fault, fault));
        }

    g_autoptr(GList) findings = g_hash_table_get_values(by_detail);
    for (const GList *item = findings; item != NULL; item = item->next) {
        int others = cJSON_GetArraySize(lp_json_get(item->data, "layers")) - 1;
        g_autofree char *message =
            g_strdup_printf("%s %d more %s alike.", lp_json_string(item->data, "message"), others,
                            others == 1 ? "hook fails" : "hooks fail");

        if (others > 0)
            lp_json_set_text(item->data, "message", message);
    }
}

void
lp_find_hook_faults(cJSON *report)
{
    LP_JSON_EACH (layer, lp_json_get(report, "layers"))
        add_state(report, layer);
    for (const Wording *wording = faults; wording->cause != NULL; wording++)
        add_faults(report, wording);
}
