#include "tests/history/writer.h"

#include "history/summary.h"

#include <stdio.h>

#define MARCH_FIRST 1803859200

LpCall *
writer_call(const char *call)
{
    g_autofree char *tool = g_strndup(call, strcspn(call, " "));
    cJSON *input =
        g_str_has_prefix(call + strlen(tool), " {\"") ? cJSON_Parse(call + strlen(tool)) : NULL;

    return input != NULL ? lp_call_new(tool, input) : lp_call_bash(call);
}

/* Takes `line` and `block`. */
static void
append_line(Writer *writer, const char *type, cJSON *line, cJSON *block)
{
    g_autoptr(cJSON) owned = line;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(writer->time);
    g_autofree char *stamp = g_date_time_format(time, "%FT%T.000Z");

    cJSON_AddItemToArray(
        cJSON_AddArrayToObject(cJSON_AddObjectToObject(line, "message"), "content"), block);
    lp_json_set_text(line, "type", type);
    lp_json_set_text(line, "timestamp", stamp);
    lp_json_set_text(line, "cwd", writer->cwd != NULL ? writer->cwd : fixture_path("project"));
    lp_json_set_text(line, "gitBranch", "main");

    g_autofree char *text = lp_json_print(line);
    g_string_append_printf(writer->text, "%s\n", text);
}

void
writer_add_result(Writer *writer, const char *call, const char *text, bool is_error,
                  const char *members)
{
    static guint calls;
    g_autofree char *id = g_strdup_printf("toolu_%u", calls++);
    g_autofree char *line = g_strconcat("{", members, "}", NULL);
    g_autoptr(LpCall) parsed = writer_call(call);
    cJSON *use = cJSON_Parse("{\"type\":\"tool_use\"}");
    cJSON *result = cJSON_Parse("{\"type\":\"tool_result\"}");

    writer->text = writer->text != NULL ? writer->text : g_string_new(NULL);
    writer->time = writer->time != 0 ? writer->time : MARCH_FIRST;
    lp_json_set_text(use, "id", id);
    lp_json_set_text(use, "name", parsed->tool);
    lp_json_set(use, "input", g_steal_pointer(&parsed->input));
    append_line(writer, "assistant", cJSON_CreateObject(), use);
    lp_json_set_text(result, "tool_use_id", id);
    lp_json_set_text(result, "content", text);
    cJSON_AddBoolToObject(result, "is_error", is_error);
    append_line(writer, "user", cJSON_Parse(fixture_json(line)), result);
    writer->time++;
}

void
writer_add(Writer *writer, const char *call, const char *fate)
{
    static const struct {
        const char *fate, *text;
        bool is_error;
        const char *members;
    } fates[] = {
        { "ran", "Done.", false, "" },
        { "approved", "Done.", false,
          "'permissionDecision':{'decision':'accept','source':'user_temporary'}" },
        { "failed", "Exit code 1\nIt failed.", true, "" },
        { "invalid", "<tool_use_error>File has not been read yet.</tool_use_error>", true, "" },
        { "rules", "Permission to use Bash with command x has been denied.", true, "" },
        { "hook", "PreToolUse:Bash hook error: no", true, "" },
        { "user", "The user doesn't want to proceed with this tool use.", true, "" },
    };
    g_autofree char *classified = g_strconcat(CLASSIFIER_WORDS, fate, ".", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(fates); i++)
        if (lp_equal(fates[i].fate, fate)) {
            writer_add_result(writer, call, fates[i].text, fates[i].is_error, fates[i].members);
            return;
        }
    assert_int_equal(*fate, '[');
    writer_add_result(writer, call, classified, true, "");
}

void
writer_save(const Writer *writer, const char *name)
{
    g_autofree char *path = g_build_filename(fixture_path(PROJECTS), name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0700);
    /* Written so, it is not synced, which is slow; nor, by some versions of GLib, truncated. */
    remove(path);
    assert_true(g_file_set_contents_full(path, writer->text->str, (gssize)writer->text->len,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

void
writer_clear(Writer *writer)
{
    if (writer->text != NULL)
        g_string_free(g_steal_pointer(&writer->text), TRUE);
}

cJSON *
summary_of(const LpHistoryOptions *options)
{
    LpHistoryOptions own =
        options != NULL ? *options : (LpHistoryOptions){ .since = LP_NO_DAY, .until = LP_NO_DAY };

    own.home = fixture_path("home");

    g_autoptr(LpHistory) history = lp_history_read(&own, NULL);
    assert_non_null(history);
    return lp_history_summary(history, true, NULL);
}

void
assert_member(const cJSON *object, const char *keys, const char *json)
{
    g_autofree char *text = lp_json_print(lp_json_at(object, keys));

    if (!lp_equal(text, fixture_json(json)))
        fail_msg("%s is %s, not %s", keys, text != NULL ? text : "missing", fixture_json(json));
}
