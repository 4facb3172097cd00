#include "setup/faults.h"

#include "tests/setup/fixture.h"

#define ERROR(path, message) "{'file':'^/" PROJECT "','path':'" path "','message':'" message "'}"

/* The errors have the form that both pinned clients give. */
static const struct {
    const char *settings, *errors, *cause;
    int line;
} cases[] = {
    { "{\n'a':1,\n}", ERROR("", "Invalid or malformed JSON"), "a trailing comma", 2 },
    { "[]", ERROR("", "Expected object, but received array"),
      "the file is an array, where the client needs an object", 1 },
    { "{'hooks':{'PreToolUse':[\n" HANDLER("x") "]}}",
      ERROR("hooks.PreToolUse.0", "Hook matcher") "," ERROR(
          "hooks.PreToolUse.0.hooks", "Expected array, but received undefined"),
      "hooks.PreToolUse[0] is a bare handler, which must go inside {\"hooks\": [...]}", 2 },
    { "{" HOOKS("{},{'type':'command',\n\n'timeout':'5'}") "}",
      ERROR("hooks.PreToolUse.0.hooks.1.timeout", "Expected number, but received string"),
      "hooks.PreToolUse[0].hooks[1].timeout is a string, where the client needs a number", 3 },
    { "{\n'statusLine':{}}", ERROR("statusLine.command", "Expected string, but received undefined"),
      "statusLine has no \"command\"", 2 },
    { "{'a':{\n'b.c':1}}", ERROR("a.b.c", "Invalid value \u2014 policy"),
      "a.b.c is rejected: Invalid value", 2 },
    { "{'permissions':{'deny':['A']}}", "", "a fault that the client does not name", 1 },
};

static guint
count_dropped(const LpSetup *setup, const cJSON *settings, const char *listing)
{
    g_autoptr(cJSON) hooks = cJSON_Parse(fixture_json(listing));
    g_autoptr(GPtrArray) dropped = lp_faults_dropped(setup, settings, hooks);

    return dropped->len;
}

static void
test_causes(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *answer = g_strdup_printf("{'sources':[],'errors':[%s]}", cases[i].errors);
        g_autoptr(cJSON) settings = cJSON_Parse(fixture_json(answer));
        int line = 0;

        fixture_write(PROJECT, cases[i].settings);
        g_autoptr(LpSetup) setup = fixture_load();
        g_autofree char *cause =
            lp_faults_cause(setup->sources->pdata[0], lp_json_get(settings, "errors"), &line);
        assert_string_equal(cause, cases[i].cause);
        assert_int_equal(line, cases[i].line);
        assert_int_equal(count_dropped(setup, settings, "{}"), 1);
    }
}

static void
test_plugins_and_empty_files(G_GNUC_UNUSED void **state)
{
    fixture_write(PROJECT, "");
    fixture_write(USER, "{'enabledPlugins':{'p@m':true},'permissions':{'deny':['A']}}");
    fixture_write("home/.claude/plugins/known_marketplaces.json",
                  "{'m':{'source':{'source':'directory'},'installLocation':'^/m'}}");
    fixture_write("m/.claude-plugin/marketplace.json",
                  "{'plugins':[{'name':'p','source':'./p'," HOOKS(HANDLER("g.sh")) "}]}");

    g_autoptr(LpSetup) setup = fixture_load();
    g_autoptr(cJSON) settings =
        cJSON_Parse(fixture_json("{'sources':[{'source':'userSettings'}]}"));
    assert_int_equal(count_dropped(setup, settings, "{'hooks':[{'pluginName':'p@m'}]}"), 0);
    assert_int_equal(count_dropped(setup, settings, "{'policy':{'allDisabled':true}}"), 0);
    assert_int_equal(count_dropped(setup, settings, "{'hooks':[]}"), 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = { FIXTURE_TEST(test_causes),
                                        FIXTURE_TEST(test_plugins_and_empty_files) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
