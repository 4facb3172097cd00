#include "history/line.h"

#include "shell/parse.h"

static void
read_block(LpScan *scan, GArray *blocks)
{
    LpBlock block = { 0 };
    LpSlice type = { 0 };

    for (LpSlice key; lp_scan_member(scan, &key);) {
        if (lp_slice_is(key, "type"))
            type = lp_scan_string(scan);
        else if (lp_slice_is(key, "id") || lp_slice_is(key, "tool_use_id"))
            block.id = lp_scan_string(scan);
        else if (lp_slice_is(key, "name"))
            block.tool = lp_scan_string(scan);
        else if (lp_slice_is(key, "input"))
            block.input = lp_scan_value(scan);
        else if (lp_slice_is(key, "content"))
            block.content = lp_scan_value(scan);
        else if (lp_slice_is(key, "is_error"))
            block.is_error = lp_slice_is(lp_scan_value(scan), "true");
        else
            lp_scan_value(scan);
    }
    block.is_result = lp_slice_is(type, "tool_result");
    if (block.id.at != NULL && (block.is_result || lp_slice_is(type, "tool_use")))
        g_array_append_val(blocks, block);
}

static void
read_message(LpScan *scan, LpLine *line)
{
    for (LpSlice key; lp_scan_member(scan, &key);) {
        if (!lp_slice_is(key, "content"))
            lp_scan_value(scan);
        else if (lp_scan_enter(scan, '['))
            while (lp_scan_element(scan))
                if (lp_scan_enter(scan, '{'))
                    read_block(scan, line->blocks);
    }
}

static void
read_decision(LpScan *scan, LpLine *line)
{
    for (LpSlice key; lp_scan_member(scan, &key);) {
        LpSlice value = lp_scan_string(scan);

        if (lp_slice_is(key, "decision"))
            line->decision = value;
        else if (lp_slice_is(key, "source"))
            line->source = value;
        else if (lp_slice_is(key, "reasonType"))
            line->reason = value;
    }
}

/* A chain of tests and not a table: with constant keys each is one comparison of lengths, and this
 * runs for every member of every line. */
static void
read_member(LpScan *scan, LpSlice key, LpLine *line)
{
    if (lp_slice_is(key, "type")) {
        line->type = lp_scan_string(scan);
    } else if (lp_slice_is(key, "timestamp")) {
        line->timestamp = lp_scan_string(scan);
    } else if (lp_slice_is(key, "cwd")) {
        line->cwd = lp_scan_string(scan);
    } else if (lp_slice_is(key, "gitBranch")) {
        line->branch = lp_scan_string(scan);
    } else if (lp_slice_is(key, "toolDenialKind")) {
        line->denial_kind = lp_scan_string(scan);
    } else if (lp_slice_is(key, "sandboxed")) {
        line->sandboxed = lp_slice_is(lp_scan_value(scan), "true");
    } else if (lp_slice_is(key, "message")) {
        if (lp_scan_enter(scan, '{'))
            read_message(scan, line);
    } else if (lp_slice_is(key, "permissionDecision")) {
        if (lp_scan_enter(scan, '{'))
            read_decision(scan, line);
    } else {
        lp_scan_value(scan);
    }
}

bool
lp_line_read(LpLine *line, LpSlice text)
{
    LpScan scan = lp_scan_of(text);

    *line = (LpLine){ .blocks = g_array_set_size(line->blocks, 0) };
    if (!lp_scan_enter(&scan, '{'))
        return false;
    for (LpSlice key; lp_scan_member(&scan, &key);)
        read_member(&scan, key, line);
    return lp_scan_finished(&scan);
}

static bool
is_among(LpSlice slice, const char *const *texts)
{
    for (; *texts != NULL; texts++)
        if (slice.length > 0 && *slice.at == **texts && lp_slice_is(slice, *texts))
            return true;
    return false;
}

bool
lp_line_is_known(const LpLine *line)
{
    // clang-format off
    static const char *const types[] = {
        "user", "assistant", "attachment", "system", "progress", "summary", "queue-operation",
        "file-history-snapshot", "last-prompt", "api-request", "api-request-blob",
        "api-request-route", "api-request-shape", "atis-latch", "cost-state", "tools-used",
        "custom-title", "ai-title", "agent-name", "permission-mode", "mode", "pr-link", "tag",
        "call-started", "declined-call", "bridge-session", "fork-context-ref", NULL,
    };
    // clang-format on

    return is_among(line->type, types);
}

LpSlice
lp_block_text(const LpBlock *block)
{
    LpScan scan = lp_scan_of(block->content);

    if (lp_slice_starts(block->content, "\""))
        return (LpSlice){ block->content.at + 1, block->content.length - 2 };
    if (lp_scan_enter(&scan, '[') && lp_scan_element(&scan) && lp_scan_enter(&scan, '{'))
        for (LpSlice key; lp_scan_member(&scan, &key);) {
            LpSlice value = lp_scan_string(&scan);

            if (lp_slice_is(key, "text"))
                return value;
        }
    return (LpSlice){ 0 };
}

void
lp_block_append_input(const LpBlock *block, GString *text)
{
    /* No masking can be trusted with a file's contents, so they are never kept. */
    static const char *const bulk[] = { "content",    "old_string",  "new_string", "edits",
                                        "new_source", "description", "prompt",     "plan",
                                        "todos",      NULL };
    LpScan scan = lp_scan_of(block->input);
    size_t start = g_string_append_c(text, '{')->len;

    if (lp_scan_enter(&scan, '{'))
        for (LpSlice key; lp_scan_member(&scan, &key);) {
            const char *from = key.at - 1;

            lp_scan_value(&scan);
            if (is_among(key, bulk) || text->len - start + (scan.at - from) > LP_SHELL_MAX_LENGTH)
                continue;
            if (text->len > start)
                g_string_append_c(text, ',');
            g_string_append_len(text, from, scan.at - from);
        }
    g_string_append_c(text, '}');
}
