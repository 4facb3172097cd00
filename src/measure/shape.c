/* Says which hook answers are alike, so that the client need judge only one of them. It does not
 * say what an answer means: it only sets aside the fields that hold a message for people. */
#include "measure/parts.h"

static void
blank_messages(cJSON *json)
{
    static const char *const messages[] = {
        "permissionDecisionReason", "reason",     "message", "systemMessage",
        "additionalContext",        "stopReason", NULL
    };

    LP_JSON_EACH (item, json) {
        if (lp_equal(item->string, "updatedInput"))
            continue;
        if (cJSON_IsString(item) && item->string != NULL &&
            g_strv_contains(messages, item->string) && *item->valuestring != '\0')
            cJSON_SetValuestring(item, "x");
        blank_messages(item);
    }
}

/* Only JSON that is beyond doubt is looked into. A message with a raw quote or newline in it, as a
 * shell script writes when it pastes the command in, makes another answer altogether. */
static char *
shape_of_output(const char *out)
{
    if (strchr(out, '{') == NULL)
        return g_strdup(*out != '\0' ? "text" : "");

    g_autoptr(GBytes) bytes = g_bytes_new_static(out, strlen(out));
    g_autoptr(LpDocument) document = *out == '{' ? lp_document_parse(bytes, "answer", NULL) : NULL;
    if (document == NULL || document->syntax_error != NULL)
        return g_strconcat("raw ", out, NULL);
    blank_messages(document->json);
    return lp_json_print(document->json);
}

const char *
lp_answer_shape(const cJSON *runs)
{
    g_autoptr(GString) shape = g_string_new(NULL);
    bool speaks = false;

    LP_JSON_EACH (run, runs) {
        g_autofree char *out = shape_of_output(lp_json_string(run, "out"));
        int status = lp_json_int(run, "status", 0);
        bool late = lp_json_true(run, "timed_out");

        speaks |= status != 0 || late || *out != '\0';
        g_string_append_printf(shape, "%d %d %d %d %s\n", lp_json_int(run, "step", 0), status, late,
                               *lp_json_string(run, "err") != '\0', out);
    }
    return speaks ? g_intern_string(shape->str) : NULL;
}

bool
lp_shape_rewrites(const char *shape)
{
    return shape != NULL && strstr(shape, "updatedInput") != NULL;
}
