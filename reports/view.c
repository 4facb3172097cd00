#include "reports/view.h"

#include "base/embedded.h"
#include "base/text.h"

LpView
lp_view_new(const cJSON *report, LpLanguage language)
{
    LpView view = { report, language, cJSON_CreateObject() };

    lp_json_set_text(view.json, "lang", lp_languages[language]);
    lp_view_findings(&view);
    lp_view_results(&view);
    lp_view_checks(&view);
    lp_view_scope(&view);
    return view;
}

void
lp_view_take(cJSON *object, const char *key, char *text)
{
    lp_json_set_text(object, key, text);
    g_free(text);
}

void
lp_view_say(const LpView *view, cJSON *object, const char *key, const char *group, const char *name)
{
    g_autofree char *phrase = lp_phrase(view->language, group, name, object);

    lp_json_set_text(object, key, phrase != NULL ? phrase : name);
}

void
lp_view_prose(cJSON *object, const char *key, const char *sentence, bool split)
{
    g_auto(GStrv) pieces = g_strsplit(sentence != NULL ? sentence : "", "`", 0);
    cJSON *parts = lp_json_set(object, key, cJSON_CreateArray());

    if (*pieces != NULL && (!split || g_strv_length(pieces) % 2 == 0)) {
        lp_json_set_text(lp_json_push(parts), "text", sentence);
        return;
    }
    for (size_t i = 0; pieces[i] != NULL; i++)
        lp_json_set_text(lp_json_push(parts), i % 2 == 0 ? "text" : "code", pieces[i]);
}

char *
lp_view_list(const LpView *view, const cJSON *strings, int most)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(cJSON) values = cJSON_CreateObject();
    int more = MAX(cJSON_GetArraySize(strings) - most, 0);

    LP_JSON_EACH (string, strings)
        if ((int)shown->len < most)
            g_ptr_array_add(shown, string->valuestring);
    lp_view_take(values, "list", lp_strings_join(shown, ", "));
    cJSON_AddNumberToObject(values, "more", more);
    return lp_phrase(view->language, "list", "short", values);
}

char *
lp_view_summary(const LpView *view, const cJSON *action)
{
    if (view->language == LP_ENGLISH)
        return g_strdup(lp_json_string(action, "summary"));

    char *phrase = lp_phrase(view->language, "area", lp_json_string(action, "area"), NULL);
    return phrase != NULL ? phrase : lp_phrase(view->language, "area", "unknown", NULL);
}

char *
lp_view_reason(const LpView *view, const char *reason)
{
    static cJSON *reasons;

    if (view->language == LP_ENGLISH || reason == NULL)
        return g_strdup(reason);
    if (reasons == NULL)
        reasons = lp_embedded_json("reasons.json");
    LP_JSON_EACH (row, reasons)
        if (g_pattern_match_simple(row->string, reason))
            return g_strdup(lp_json_string(row, lp_languages[view->language]));
    g_return_val_if_reached(NULL);
}

static void
add_argument(GString *command, const char *option, const char *value)
{
    bool bare = *value != '\0' &&
                value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./")] == '\0';
    g_autofree char *quoted = bare ? g_strdup(value) : g_shell_quote(value);

    g_string_append_printf(command, " %s%s%s", option, *option != '\0' ? " " : "", quoted);
}

static void
add_json_argument(GString *command, const char *option, const cJSON *value)
{
    g_autofree char *text = lp_json_print(value);

    add_argument(command, option, text);
}

/* Any other command goes as JSON, whose escapes survive being shown and copied. */
static bool
can_be_typed(const cJSON *object)
{
    const cJSON *input = lp_json_get(object, "input");
    const char *command = lp_json_string(input, "command");
    g_autofree char *visible = lp_text_visible(command);

    return lp_is(object, "tool", "Bash") && cJSON_GetArraySize(input) == 1 &&
           lp_equal(visible, command) && *command != '-';
}

char *
lp_view_explain(const LpView *view, const cJSON *object)
{
    const cJSON *scope = lp_json_get(view->report, "scope");
    const cJSON *before = lp_json_get(object, "before");
    const char *mode = lp_json_string(view->report, "mode");
    GString *command = g_string_new("layerproof explain");

    if (lp_json_true(scope, "project_only"))
        g_string_append(command, " --project-only");
    if (mode != NULL)
        add_argument(command, "--mode", mode);
    add_argument(command, "--branch", lp_json_string(scope, "branch"));
    if (lp_json_first(before) != NULL)
        add_json_argument(command, "--before", before);
    if (can_be_typed(object)) {
        add_argument(command, "", lp_json_at(object, "input.command")->valuestring);
    } else {
        add_argument(command, "--tool", lp_json_string(object, "tool"));
        add_json_argument(command, "--input", lp_json_get(object, "input"));
    }
    return g_string_free(command, FALSE);
}
