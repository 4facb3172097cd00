#include "base/call.h"

LpCall *
lp_call_new(const char *tool, cJSON *input)
{
    LpCall *call = g_new(LpCall, 1);

    *call = (LpCall){ .tool = g_strdup(tool), .input = input, .before = cJSON_CreateArray() };
    return call;
}

LpCall *
lp_call_bash(const char *command)
{
    cJSON *input = cJSON_CreateObject();

    lp_json_set_text(input, "command", command);
    return lp_call_new("Bash", input);
}

static LpCall *
call_from_parts(const char *tool, const cJSON *input, const cJSON *before)
{
    LpCall *call = lp_call_new(tool, cJSON_Duplicate(input, true));

    LP_JSON_EACH (earlier, before)
        cJSON_AddItemToArray(call->before, cJSON_Duplicate(earlier, true));
    return call;
}

LpCall *
lp_call_copy(const LpCall *call)
{
    return call_from_parts(call->tool, call->input, call->before);
}

void
lp_call_free(LpCall *call)
{
    if (call == NULL)
        return;
    g_free(call->tool);
    cJSON_Delete(call->input);
    cJSON_Delete(call->before);
    g_free(call);
}

void
lp_call_add_before(LpCall *call, LpCall *earlier)
{
    cJSON *entry = lp_json_push(call->before);

    lp_json_set_text(entry, "tool", earlier->tool);
    lp_json_set(entry, "input", g_steal_pointer(&earlier->input));
    lp_call_free(earlier);
}

const char *
lp_call_command(const LpCall *call)
{
    bool shell = lp_equal(call->tool, "Bash") || lp_equal(call->tool, "Monitor");

    return shell ? lp_json_string(call->input, "command") : NULL;
}

char *
lp_call_key(const LpCall *call)
{
    g_autofree char *input = lp_json_print(call->input);
    g_autofree char *before = lp_json_print(call->before);

    return g_strconcat(call->tool, input, before, NULL);
}

static char *
describe_one(const char *tool, const cJSON *input)
{
    static const char *const main_arguments[] = { "command", "file_path", "notebook_path", "url" };

    for (size_t i = 0; i < G_N_ELEMENTS(main_arguments); i++) {
        const char *value = lp_json_string(input, main_arguments[i]);

        if (value == NULL)
            continue;
        if (!lp_equal(tool, "Bash"))
            return g_strdup_printf("%s(%s)", tool, value);
        return g_strconcat(
            value, lp_json_true(input, "dangerouslyDisableSandbox") ? "  (unsandboxed)" : "", NULL);
    }

    g_autofree char *text = lp_json_print(input);
    return g_strdup_printf("%s(%s)", tool, text);
}

char *
lp_call_describe(const LpCall *call)
{
    g_autoptr(GPtrArray) parts = lp_strings_new();

    LP_JSON_EACH (earlier, call->before)
        g_ptr_array_add(
            parts, describe_one(lp_json_string(earlier, "tool"), lp_json_get(earlier, "input")));
    g_ptr_array_add(parts, describe_one(call->tool, call->input));
    return lp_strings_join(parts, "  then  ");
}

cJSON *
lp_call_to_json(const LpCall *call, cJSON *object)
{
    lp_json_set_text(object, "tool", call->tool);
    lp_json_set(object, "input", cJSON_Duplicate(call->input, true));
    lp_json_set(object, "before", cJSON_Duplicate(call->before, true));
    return object;
}

static bool
is_call(const cJSON *object)
{
    return lp_json_string(object, "tool") != NULL && cJSON_IsObject(lp_json_get(object, "input"));
}

LpCall *
lp_call_from_json(const cJSON *object)
{
    const cJSON *before = lp_json_get(object, "before");

    LP_JSON_EACH (earlier, before)
        if (!is_call(earlier))
            return NULL;
    if (!is_call(object))
        return NULL;
    return call_from_parts(lp_json_string(object, "tool"), lp_json_get(object, "input"), before);
}
