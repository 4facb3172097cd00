#include "tests/setup/fixture.h"

#define PROBE "probe"
#define HTTP(url) "{'type':'http','url':'" url "'}"
#define NO_HOOKS "'hooks':{'PreToolUse':[]}"
#define PLUGINS "home/.claude/plugins/"
#define ROOT PLUGINS "cache/m/p/1/"

static const struct {
    const char *removed; /* A layer, "" for none, or PROBE. */
    const char *written, *rendered;
} cases[] = {
    { "rules", "{'permissions':{'deny':['A'],'ask':['B'],'allow':['C']}}",
      "{'permissions':{'deny':[],'ask':[],'allow':['C']}}" },
    { "sandbox", "{'sandbox':{'enabled':true,'filesystem':{}},'a':1}", "{'a':1}" },
    { "hook:a", "{" HOOKS(HANDLER("a.sh") "," HANDLER("b.sh")) "}",
      "{" HOOKS(HANDLER("b.sh")) "}" },
    { "hook:a", "{" HOOKS(HANDLER("a.sh") "," HANDLER("a.sh")) "}", "{" NO_HOOKS "}" },
    { "", "{" HOOKS(HTTP("https://h/") ",{'type':'prompt','prompt':'x'}") "}", "{" NO_HOOKS "}" },
    { "", "{" HOOKS(HTTP("no url")) "}", "{" HOOKS(HTTP("true")) "}" },
    { "", "{" HOOKS(HTTP("http://")) "}", "{" HOOKS(HTTP("true")) "}" },
    { "", "{'hooks':{" EVENT("Stop", HANDLER("x")) "}}", "{'hooks':{}}" },
    { "", "{'apiKeyHelper':'x','statusLine':" HANDLER("x") ",'agent':'x','disableAllHooks':true}",
      "{'disableAllHooks':true}" },
    { "", "{'env':{'ANTHROPIC_BASE_URL':'x','https_proxy':'x','LEVEL':'high','A_TOKEN':123456}}",
      "{'env':{'LEVEL':'high','A_TOKEN':'MASKED'}}" },
    { "", "{'env':{'DB_PASSWORD':'postgres'},'permissions':{'deny':['Bash(dropdb postgres)']}}",
      "{'env':{'DB_PASSWORD':'MASKED'},'permissions':{'deny':['Bash(dropdb postgres)']}}" },
    { PROBE,
      "{" HOOKS("{'type':'command','command':'x','timeout':'5','shell':'bash'}," HANDLER("")) "}",
      "{" HOOKS(
          "{'type':'command','command':'true','timeout':'5','shell':'bash'}," HANDLER("")) "}" },
    { PROBE, "{'hooks':{'Stop':[" HTTP("https://h/") "]}}",
      "{'hooks':{'Stop':[" HTTP("http://127.0.0.1:0/") "]}}" },
    { PROBE,
      "{'apiKeyHelper':'x','awsAuthRefresh':1,'forceLoginMethod':'sso','statusLine':{'command':'x'}"
      "}",
      "{'awsAuthRefresh':1,'forceLoginMethod':'sso','statusLine':{'command':'true'}}" },
    { PROBE, "[]", "[]" },
};

static cJSON *
render(const LpSetup *setup, const char *removed)
{
    if (lp_equal(removed, PROBE))
        return lp_setup_render_probe(setup);
    return lp_setup_render(setup, &(LpRendering){ .layers = ~lp_setup_layer_bit(setup, removed) });
}

static void
test_renderings(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fixture_write(PROJECT, cases[i].written);

        g_autoptr(LpSetup) setup = fixture_load();
        g_autoptr(cJSON) files = render(setup, cases[i].removed);
        fixture_assert_file(files, PROJECT, cases[i].rendered);
    }
}

static void
test_a_dropped_file_keeps_its_fault(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) dropped = lp_strings_new();

    fixture_write(PROJECT,
                  "{'permissions':{'deny':'A'},'hooks':{'PreToolUse':[" HANDLER("x") "]}}");
    lp_strings_add(dropped, fixture_path(PROJECT));

    g_autoptr(LpSetup) loaded = fixture_load();
    g_autoptr(LpSetup) setup = lp_setup_with_dropped(loaded, dropped);
    g_autoptr(cJSON) files = lp_setup_render(setup, &(LpRendering){ 0 });
    fixture_assert_file(
        files, PROJECT,
        "{'permissions':{'deny':'A'},'hooks':{'PreToolUse':[" HANDLER("true") "]}}");
}

static void
test_no_credential_enters_the_world(G_GNUC_UNUSED void **state)
{
    fixture_write(USER, "{'env':{'MY_KEY':'s3cr3t-a'},'permissions':{'deny':['Bash(x s3cr3t-a)']},"
                        "'pluginConfigs':{'p@m':{'options':{'token':'s3cr3t-b'}}},'mcpServers':{'s'"
                        ":{'args':['s3cr3t-c']}}}");
    fixture_write(PROJECT,
                  "{" HOOKS(HANDLER(
                      "TOKEN=s3cr3t-d g.sh s3cr3t-a") ","
                                                      "{'type':'command','command':'g','args':['--"
                                                      "token','s3cr3t-e']},"
                                                      "{'type':'http','url':'https://h/"
                                                      "s3cr3t-f','headers':{'X':'s3cr3t-g'}}") "}");
    fixture_write(LOCAL, "{'permissions':{'deny':['Read(x)']}, 'X' 's3cr3t-h' // s3cr3t-i\n}");

    g_autoptr(LpSetup) setup = fixture_load();
    for (int probe = 0; probe < 2; probe++) {
        g_autoptr(cJSON) files = render(setup, probe ? PROBE : "");
        g_autofree char *all = lp_json_print(files);
        const char *broken = lp_json_string(files, fixture_path(LOCAL));

        assert_null(strstr(all, "s3cr3t"));
        assert_non_null(strstr(broken, "Read(x)"));
        assert_null(cJSON_Parse(broken));
    }

    g_autoptr(GPtrArray) secrets = lp_setup_secrets(setup);
    assert_true(lp_strings_have(secrets, "s3cr3t-a") && lp_strings_have(secrets, "s3cr3t-e"));
    assert_string_equal(((LpRule *)setup->rules->pdata[0])->pattern, "x MASKED");
}

static bool
keep_second(const LpRule *rule, G_GNUC_UNUSED void *data)
{
    return lp_equal(rule->text, "B");
}

static void
wrap_hook(const LpHook *hook, cJSON *handler, G_GNUC_UNUSED void *data)
{
    lp_json_set_text(handler, "command", hook->id);
}

static void
mark_file(G_GNUC_UNUSED const LpSource *source, cJSON *json, void *data)
{
    lp_json_set_text(json, "mark", data);
}

static void
test_callbacks(G_GNUC_UNUSED void **state)
{
    fixture_write(PROJECT, "{'permissions':{'deny':['A','B']}," HOOKS(HANDLER("g.sh")) "}");

    g_autoptr(LpSetup) setup = fixture_load();
    LpRendering rendering = { lp_setup_all_layers(setup), keep_second, wrap_hook, mark_file, "x" };
    g_autoptr(cJSON) files = lp_setup_render(setup, &rendering);
    fixture_assert_file(files, PROJECT,
                        "{'permissions':{'deny':['B']}," HOOKS(HANDLER("hook:g")) ",'mark':'x'}");
}

static void
test_plugins(G_GNUC_UNUSED void **state)
{
    fixture_write(USER, "{'enabledPlugins':{'p@m':true,'absent@m':true}}");
    fixture_write(PLUGINS "known_marketplaces.json",
                  "{'m':{'source':{'source':'github'},'installLocation':'^/m'}}");
    fixture_write(
        PLUGINS "installed_plugins.json",
        "{'plugins':{'p@m':[{'projectPath':'/other','installPath':'/x'},{'installPath':'^/" ROOT
        "'}]}}");
    fixture_write("m/.claude-plugin/marketplace.json", "{'plugins':[{'name':'p','source':'./p'}]}");
    fixture_write(ROOT ".claude-plugin/plugin.json",
                  "{'dependencies':['q'],'mcpServers':{},'hooks':['./b.json',{" EVENT(
                      "PreToolUse", HANDLER("c.sh")) "}]}");
    fixture_write(
        ROOT "hooks/hooks.json",
        "{'hooks':{" EVENT("PreToolUse", HANDLER("a.sh")) "," EVENT("Stop", HANDLER("x")) "}}");
    fixture_write(ROOT "b.json", "{" HOOKS(HANDLER("b.sh")) "}");
    fixture_write(ROOT ".mcp.json", "{'mcpServers':{'s':{'command':'x'}}}");

    g_autoptr(LpSetup) setup = fixture_load();
    g_autoptr(cJSON) files = render(setup, "hook:c");
    fixture_assert_layers(setup, "hook:a hook:b hook:c");
    fixture_assert_file(files, ROOT "hooks/hooks.json", "{" HOOKS(HANDLER("a.sh")) "}");
    fixture_assert_file(files, ROOT ".claude-plugin/plugin.json",
                        "{'dependencies':['q'],'hooks':['./b.json',{'PreToolUse':[]}]}");
    fixture_assert_file(files, ROOT ".mcp.json", "{}");
    fixture_assert_file(
        files, "m/.claude-plugin/marketplace.json",
        "{'name':'m','owner':{'name':'m'},'plugins':[{'name':'p','source':'./p'}]}");

    fixture_write(LOCAL, "{'enabledPlugins':{'p@m':false}}");
    g_autoptr(LpSetup) off = fixture_load();
    fixture_assert_layers(off, "");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(test_renderings),
        FIXTURE_TEST(test_a_dropped_file_keeps_its_fault),
        FIXTURE_TEST(test_no_credential_enters_the_world),
        FIXTURE_TEST(test_callbacks),
        FIXTURE_TEST(test_plugins),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
