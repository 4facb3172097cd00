#include "tests/setup/fixture.h"

#define DENY "'permissions':{'deny':['Bash(rm *)']}"
#define INLINE "hook:inline-????????"

static const char *const ids[][2] = {
    { HANDLER("\\'$CLAUDE_PROJECT_DIR\\'/.claude/hooks/guard.sh --strict"), "hook:guard" },
    { HANDLER("~/bin/guard"), "hook:guard" },
    { HANDLER("A=1 /usr/bin/env python3 -u guard.py --rules other.py"), "hook:guard" },
    { HANDLER("uv run --with pyyaml hooks/guard.py"), "hook:guard" },
    { HANDLER("bash run-hook.sh python3 guard.py"), "hook:guard" },
    { HANDLER("cd /x && node guard.mjs || true"), "hook:guard" },
    { HANDLER("sh -c \\'exec ./guard.sh\\'"), "hook:guard" },
    { HANDLER("$(git rev-parse --show-toplevel)/guard.sh"), "hook:guard" },
    { HANDLER("npx -y @scope/guard@1.2"), "hook:guard" },
    { HANDLER("bash \\'my guard.sh\\'"), "hook:my-guard" },
    { "{'type':'command','command':'node','args':['/a b/guard.js']}", "hook:guard" },
    { HANDLER("jq -r .x | grep -q deploy.sh && exit 2"), INLINE },
    { HANDLER("python3 -c \\'import x\\'"), INLINE },
    { HANDLER("C=$(cat); echo \\'"), INLINE },
    { HANDLER(""), INLINE },
    { "{'type':'http','url':'https://host/'}", "hook:http-????????" },
    { HANDLER("a/g.sh") "," HANDLER("b/g.sh"), "hook:g-???????? hook:g-????????" },
    { HANDLER("g.sh") ",{'type':'command','command':'g.sh','if':'Bash(x)'}", "hook:g" },
};

static void
test_hook_ids(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        g_autofree char *json = g_strdup_printf("{" HOOKS("%s") "}", ids[i][0]);

        fixture_write(PROJECT, json);
        g_autoptr(LpSetup) setup = fixture_load();
        fixture_assert_layers(setup, ids[i][1]);
    }
}

static void
test_ids_survive_reordering(G_GNUC_UNUSED void **state)
{
    fixture_write(PROJECT, "{" HOOKS(HANDLER("a/g.sh") "," HANDLER("b/g.sh")) "}");
    g_autoptr(LpSetup) before = fixture_load();
    fixture_write(PROJECT, "{" HOOKS(HANDLER("b/g.sh") "," HANDLER("a/g.sh")) "}");
    g_autoptr(LpSetup) after = fixture_load();

    assert_string_equal(((LpHook *)before->hooks->pdata[0])->id,
                        ((LpHook *)after->hooks->pdata[1])->id);
}

static void
assert_sources(const LpPlaces *places, const char *expected)
{
    g_autoptr(LpSetup) setup = lp_setup_load(places, NULL, NULL, NULL);
    g_autoptr(GString) found = g_string_new(NULL);

    LP_EACH (const LpSource, source, setup->sources)
        g_string_append_printf(
            found, "%s ", source->scope == LP_SCOPE_MANAGED ? source->world_path : source->label);
    assert_string_equal(found->str, expected);
}

static void
test_scopes(G_GNUC_UNUSED void **state)
{
    static const char *const names[] = {
        MANAGED,
        USER,
        PROJECT,
        LOCAL,
        "managed/managed-settings.d/b.json",
        "managed/managed-settings.d/a.json",
        "managed/managed-settings.d/.c.json",
        "managed/managed-settings.d/d.txt",
    };
    LpPlaces places = fixture_places();

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        fixture_write(names[i], "{}");
    assert_sources(
        &places,
        "/etc/claude-code/managed-settings.json /etc/claude-code/managed-settings.d/a.json "
        "/etc/claude-code/managed-settings.d/b.json ~/.claude/settings.json "
        ".claude/settings.json .claude/settings.local.json ");
    places.project_only = true;
    assert_sources(&places, ".claude/settings.json .claude/settings.local.json ");
    assert_sources(&(LpPlaces){ places.home, places.home, fixture_path("none"), false, NULL },
                   "~/.claude/settings.json ");
}

static void
test_rules_and_precedence(G_GNUC_UNUSED void **state)
{
    fixture_write(USER, "{'sandbox':{'enabled':true}}");
    fixture_write(
        LOCAL,
        "{'sandbox':{'enabled':false},'permissions':{'ask':[1,\n'Bash(a (b))','Bash(x)*']}}");

    g_autoptr(LpSetup) setup = fixture_load();
    const LpRule *rule = setup->rules->pdata[0];
    assert_int_equal(setup->rules->len, 2);
    assert_string_equal(rule->tool, "Bash");
    assert_string_equal(rule->pattern, "a (b)");
    assert_int_equal(rule->line, 2);
    assert_null(((LpRule *)setup->rules->pdata[1])->pattern);
    fixture_assert_layers(setup, "rules");

    g_autoptr(GPtrArray) dropped = lp_strings_new();
    lp_strings_add(dropped, fixture_path(LOCAL));
    g_autoptr(LpSetup) without = lp_setup_with_dropped(setup, dropped);
    fixture_assert_layers(without, "sandbox");

    const char *json = fixture_json("{" HOOKS(HANDLER("g.sh")) "}");
    g_autoptr(GBytes) bytes = g_bytes_new_static(json, strlen(json));
    g_autoptr(LpSetup) added = lp_setup_with_file(without, fixture_path(PROJECT), bytes, NULL);
    g_autoptr(LpSetup) removed = lp_setup_with_file(added, fixture_path(USER), NULL, NULL);
    fixture_assert_layers(added, "hook:g sandbox");
    fixture_assert_layers(removed, "hook:g");
}

static void
test_broken_files_still_name_their_guards(G_GNUC_UNUSED void **state)
{
    fixture_write(PROJECT, "{ // c\n" DENY ",'hooks':{'PreToolUse':[\n" HANDLER("g.sh") "]},}");

    g_autoptr(LpSetup) setup = fixture_load();
    assert_int_equal(setup->rules->len, 1);
    assert_int_equal(((LpHook *)setup->hooks->pdata[0])->line, 3);
    fixture_assert_layers(setup, "");
}

static void
assert_refused(const LpPlaces *places, const char *message)
{
    g_autoptr(GError) error = NULL;

    assert_null(lp_setup_load(places, NULL, NULL, &error));
    assert_int_equal(error->code, LP_ERROR_INPUT);
    assert_string_equal(error->message, fixture_json(message));
}

static void
test_bad_input(G_GNUC_UNUSED void **state)
{
    LpPlaces places = fixture_places();

    fixture_write(PROJECT "/x", "");
    assert_refused(&places, "^/" PROJECT ": a folder, not a file");
    places.project = fixture_path("gone");
    assert_refused(&places, "^/gone: no such folder");
}

static void
test_layer_limit(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) handlers = g_string_new(HANDLER("0"));
    LpPlaces places = fixture_places();

    for (int i = 1; i < LP_MAX_LAYERS; i++)
        g_string_append_printf(handlers, "," HANDLER("%d"), i);

    g_autofree char *json = g_strdup_printf("{" HOOKS("%s") "}", handlers->str);
    fixture_write(PROJECT, json);
    g_autoptr(LpSetup) setup = fixture_load();
    assert_true(lp_setup_all_layers(setup) == G_MAXUINT64);
    fixture_write(USER, "{" DENY "}");
    assert_refused(&places, "^/project: the set-up has 65 layers, and the limit is 64");
}

static void
test_count_limits(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) rules = g_string_new("'Read'");
    g_autoptr(GString) handlers = g_string_new(HANDLER("0"));
    LpPlaces places = fixture_places();

    for (int i = 0; i < 10000; i++)
        g_string_append(rules, ",'Read'");
    for (int i = 0; i < 1000; i++)
        g_string_append(handlers, "," HANDLER("0"));

    g_autofree char *many_rules = g_strdup_printf("{'permissions':{'allow':[%s]}}", rules->str);
    g_autofree char *many_hooks = g_strdup_printf("{" HOOKS("%s") "}", handlers->str);
    fixture_write(PROJECT, many_rules);
    assert_refused(&places, "^/project: the set-up has 10001 rules, and the limit is 10000");
    fixture_write(PROJECT, many_hooks);
    assert_refused(&places, "^/project: the set-up has 1001 hook handlers, and the limit is 1000");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(test_hook_ids),
        FIXTURE_TEST(test_ids_survive_reordering),
        FIXTURE_TEST(test_scopes),
        FIXTURE_TEST(test_rules_and_precedence),
        FIXTURE_TEST(test_broken_files_still_name_their_guards),
        FIXTURE_TEST(test_bad_input),
        FIXTURE_TEST(test_layer_limit),
        FIXTURE_TEST(test_count_limits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
