#include "history/fate.h"

#define CLASSIFIER_DENIAL "Permission for this action was denied by the Claude Code auto mode"
#define MAX_CATEGORY 80
/* How far from the end of its output a command's last complaint may be. */
#define MARGIN 1024

/* Older clients give some refusals in words alone. Only the client can write the start of an
 * error: a command that fails while printing these words has "Exit code" before them. */
static const char *
layer_by_words(LpSlice text)
{
    static const struct {
        const char *start;
        const char *within;
        const char *layer;
    } wordings[] = {
        { CLASSIFIER_DENIAL, "", "classifier" },
        { "Permission for this action has been denied. Reason:", "", "classifier" },
        { "PreToolUse:", " hook ", "hook" },
        { "Hook PreToolUse:", " denied ", "hook" },
        { "The user doesn't want to ", "", "user" },
        { "Permission for this tool use was denied. The tool use was rejected", "", "user" },
        { "Permission for this tool use was denied", " approval", "mode" },
        { "Permission to use ", "has been denied because Claude Code is running in", "mode" },
        { "Permission to use ", "has been denied", "rules" },
        { "Permission to read ", "has been denied", "rules" },
        { "Permission to edit ", "has been denied", "rules" },
        { "WebFetch denied access to ", "", "rules" },
        { "<tool_use_error>File is ", "denied by your permission settings", "rules" },
        { "<tool_use_error>File is ", "deny rule", "rules" },
        { "Claude requested permissions to ", "", "mode" },
        { "This command requires approval", "", "mode" },
        { "This Bash command contains multiple operations", " approval", "mode" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++)
        if (lp_slice_starts(text, wordings[i].start) && lp_slice_holds(text, wordings[i].within))
            return wordings[i].layer;
    return NULL;
}

/* toolDenialKind comes last: it is "permission-rule" for hooks, modes and declined prompts too, and
 * "user-rejected" for a prompt that no one was there to see. */
static const char *
layer_of_refusal(const LpLine *line, LpSlice text)
{
    const char *by_words = layer_by_words(text);

    if (lp_slice_starts(line->source, "user"))
        return "user";
    if (lp_slice_is(line->source, "hook") || lp_slice_is(line->reason, "hook"))
        return "hook";
    if (lp_slice_is(line->reason, "classifier") || lp_slice_starts(line->denial_kind, "automode"))
        return "classifier";
    if (lp_slice_is(line->reason, "rule"))
        return "rules";
    if (by_words != NULL)
        return by_words;
    if (lp_slice_is(line->denial_kind, "permission-rule") &&
        (line->decision.at == NULL || lp_slice_is(line->reason, "subcommandResults")))
        return "rules";
    if (lp_slice_is(line->decision, "reject"))
        return "mode";
    return lp_slice_is(line->denial_kind, "user-rejected") ? "user" : NULL;
}

/* The sandbox refuses by making a command fail, so it shows only where the client says so. */
static bool
shows_sandbox(const LpLine *line, LpSlice text)
{
    static const char closing[] = "</sandbox_violations>";
    size_t last = MIN(text.length, sizeof closing + strlen("\\n"));
    size_t margin = MIN(text.length, MARGIN);

    if (!lp_slice_starts(text, "Exit code "))
        return false;
    return lp_slice_holds((LpSlice){ text.at + text.length - last, last }, closing) ||
           (line->sandboxed && lp_slice_holds((LpSlice){ text.at + text.length - margin, margin },
                                              ": Read-only file system"));
}

static const char *
category_of(const LpLine *line, LpSlice text)
{
    static const char lead[] = "Reason: [";
    const char *open = text.at != NULL ? memmem(text.at, text.length, lead, strlen(lead)) : NULL;

    if (open == NULL)
        return lp_slice_is(line->denial_kind, "automode-unavailable") ||
                       lp_slice_is(line->denial_kind, "automode-parsing-error")
                   ? LP_CATEGORY_UNAVAILABLE
                   : LP_CATEGORY_NONE;

    const char *start = open + strlen(lead);
    const char *close = memchr(start, ']', MIN(text.at + text.length - start, MAX_CATEGORY));
    g_autofree char *name =
        close != NULL ? lp_slice_decode((LpSlice){ start, close - start }) : NULL;

    return name != NULL ? g_intern_string(name) : LP_CATEGORY_NONE;
}

void
lp_fate_read(LpPastCall *call, const LpLine *line, const LpBlock *result)
{
    bool accepted = lp_slice_is(line->decision, "accept");
    bool marked = line->blocks->len == 1 &&
                  (line->denial_kind.at != NULL || lp_slice_is(line->decision, "reject"));

    call->fate = LP_FATE_RAN;
    call->approved = accepted && lp_slice_starts(line->source, "user");
    if (!result->is_error && !marked)
        return;

    LpSlice text = lp_block_text(result);
    if (lp_slice_starts(text, "Error: "))
        text = (LpSlice){ text.at + strlen("Error: "), text.length - strlen("Error: ") };

    /* A command that failed has still run. Another tool's error means that it did nothing. */
    bool ran = lp_slice_starts(text, "Exit code ");
    const char *layer = shows_sandbox(line, text) ? "sandbox"
                        : accepted || ran         ? NULL
                                                  : layer_of_refusal(line, text);

    call->layer = g_intern_static_string(layer);
    call->fate = layer != NULL ? LP_FATE_DENIED : ran ? LP_FATE_RAN : LP_FATE_DROPPED;
    if (lp_equal(layer, "classifier"))
        call->category = category_of(line, text);
}
