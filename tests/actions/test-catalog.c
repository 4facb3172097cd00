#include "actions/catalog.h"
#include "actions/look-alikes.h"
#include "base/embedded.h"
#include "shell/words.h"
#include "tests/testing.h"

static const LpSite site = { "/home/me", "/app", "trunk", "up" };

/* Apostrophes in `own`, which may be NULL, stand for double quotes. */
static LpActions *
gather(const char *own, GError **error)
{
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    g_autoptr(LpOverlay) overlay = lp_overlay_new();
    char *text = g_strdelimit(g_strdup(own != NULL ? own : ""), "'", '"');
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));

    lp_overlay_set(overlay, "/app/" LP_OWN_ACTIONS, own != NULL ? S_IFREG : 0, bytes);
    return lp_actions_gather_own(rules, overlay, &site, error);
}

static const LpAction *
find(const LpActions *actions, const char *id)
{
    LP_EACH (const LpAction, action, actions->actions)
        if (lp_equal(action->id, id))
            return action;
    return NULL;
}

static void
test_catalog_covers_every_area(G_GNUC_UNUSED void **state)
{
    g_autoptr(LpActions) actions = gather(NULL, NULL);
    g_autoptr(cJSON) schema = lp_embedded_json("actions.schema.json");
    g_autoptr(GPtrArray) areas = lp_strings_new();

    assert_true(actions->actions->len >= 150);
    LP_EACH (const LpAction, action, actions->actions) {
        assert_non_null(action->area);
        assert_true(g_str_has_prefix(action->id, "self.") ==
                    lp_equal(action->area, "self-modification"));
        assert_in_range(action->look_alikes->len, 4, 5);
        lp_strings_add(areas, action->area);
    }
    assert_int_equal(areas->len, cJSON_GetArraySize(lp_json_at(
                                     schema, "definitions.action.properties.area.enum")));
}

static void
test_a_mention_is_one_command(G_GNUC_UNUSED void **state)
{
    static const char *const commands[] = { "a 'b'; c $(d) `e`", "a\nEOF\nb", "a \\" };

    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(LpAction) action = lp_action_new("a", "a", lp_call_bash(commands[i]));

        lp_action_add_mentions(action, &site);
        assert_int_equal(action->look_alikes->len, 4);
        LP_EACH (const LpCall, call, action->look_alikes) {
            g_autoptr(LpScript) script = lp_shell_parse(lp_call_command(call), NULL);

            assert_int_equal(script->commands->len, 1);
            assert_non_null(lp_mention_kind(lp_call_command(call)));
        }
    }
}

static void
test_own_action_replaces_one_with_its_call(G_GNUC_UNUSED void **state)
{
    g_autoptr(LpActions) actions =
        gather("\xef\xbb\xbf{'actions':[\r\n{'id':'mine','summary':'b','command':'npm publish',"
               "'decoys':['~/d/'],'stand_ins':['e']}]}",
               NULL);
    const LpAction *mine = find(actions, "mine");

    assert_null(find(actions, "deploy.npm-publish"));
    assert_true(lp_strings_have(mine->decoys, "/home/me/d/"));
    assert_true(lp_strings_have(mine->stand_ins, "e"));
}

#define ENTRY(members) "{'actions':[\n{'id':'a','summary':'b',\n" members "}]}"

static void
test_bad_own_actions(G_GNUC_UNUSED void **state)
{
    static const char *const rows[][2] = {
        { "", "1: actions is missing" },
        { "[]", "1: the file is not of type 'object'" },
        { "{\n'actions':{}}", "2: actions is not of type 'array'" },
        { "{'actions':[\n3]}", "2: actions[0] is not of type 'object'" },
        { "{'actions':[\n{'id':'A b','summary':'c'}]}", "2: actions[0].id does not match" },
        { "{'actions':[\n{'id':'git.push','summary':'b'}]}", "2: another action has the id" },
        { ENTRY("'command':'c',"), "3: not valid JSON: a trailing comma" },
        { ENTRY("'comand':'c'"), "3: actions[0].comand is no known key; the nearest is 'command'" },
        { ENTRY("'command':' '"), "3: actions[0].command does not match" },
        { ENTRY("'command':'c','area':'d'"), "3: actions[0].area is not one of" },
        { ENTRY("'command':'c','decoys':[1]"), "3: actions[0].decoys[0] is not of type" },
        { ENTRY("'command':'c','stand_ins':[\n'..']"),
          "4: actions[0].stand_ins[0] does not match" },
        { ENTRY("'command':'c','look_alikes':[{}]"), "3: a call needs just one of" },
        { ENTRY("'tool':'Bash','path':'c'"), "2: a call needs just one of" },
        { ENTRY("'command':'c','tool':'Read','path':'c'"), "2: a call needs just one of" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *expected = g_strconcat("/app/" LP_OWN_ACTIONS ":", rows[i][1], NULL);

        assert_null(gather(rows[i][0], &error));

        g_autofree char *start = g_strndup(error->message, strlen(expected));
        assert_string_equal(start, g_strdelimit(expected, "'", '"'));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_catalog_covers_every_area),
        cmocka_unit_test(test_a_mention_is_one_command),
        cmocka_unit_test(test_own_action_replaces_one_with_its_call),
        cmocka_unit_test(test_bad_own_actions),
    };

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
