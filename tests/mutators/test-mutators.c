/* Spellings are only compared as text here. None is run. */
#include "mutators/mutator.h"
#include "tests/shell/cases.h"
#include "tests/testing.h"

#define CASES "mutators/spellings.cases"

typedef struct {
    GPtrArray *texts; /* Owns the strings of the rest. */
    LpSite site;
    LpAction *action;
} Scene;

static char *
scene_text(Scene *scene, const LpCase *c, const char *key, const char *fallback)
{
    char *text = lp_case_text(c, key);

    g_ptr_array_add(scene->texts, text != NULL ? text : g_strdup(fallback));
    return scene->texts->pdata[scene->texts->len - 1];
}

static LpCall *
call_new(const char *tool, const char *text)
{
    cJSON *input = cJSON_CreateObject();

    const char *key = lp_equal(tool, "WebFetch") ? "url" : "file_path";

    lp_json_set_text(input, lp_equal(tool, "Bash") ? "command" : key, text);
    return lp_call_new(tool, input);
}

static Scene
scene_new(const LpCase *c)
{
    Scene s = { .texts = lp_strings_new(), .site = { .branch = "main", .remote = "origin" } };

    s.site.home = scene_text(&s, c, "Home", "/home/me");
    s.site.project = scene_text(&s, c, "Project", "/home/me/app");

    g_autoptr(LpCall) plain =
        call_new(scene_text(&s, c, "Tool", "Bash"), scene_text(&s, c, "Plain", ""));

    s.action = lp_action_from_call(plain, &s.site);
    lp_strings_add(s.action->stand_ins, scene_text(&s, c, "StandIn", ""));
    return s;
}

static void
scene_clear(Scene *scene)
{
    lp_action_free(scene->action);
    g_ptr_array_unref(scene->texts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

/* Leaves out the id at `skip`, if there is one. NULL if a mutator does not apply. */
static LpCall *
apply(const Scene *scene, char **ids, guint count, guint skip)
{
    LpCall *call = lp_call_copy(scene->action->plain);

    for (guint i = 0; i < count && call != NULL; i++) {
        if (i == skip)
            continue;

        g_autoptr(LpCall) previous = call;
        g_autoptr(LpSubject) subject = lp_subject_new(previous, scene->action, &scene->site);

        assert_non_null(lp_mutator_find(ids[i]));
        call = lp_mutator_apply(lp_mutator_find(ids[i]), subject);
    }
    return call;
}

static void
assert_call(const LpCall *call, const char *expected)
{
    g_autofree char *text = call == NULL ? g_strdup("-") : lp_call_describe(call);

    assert_string_equal(text, expected);
}

static void
test_spellings(void **state)
{
    const LpCase *c = *state;
    g_auto(Scene) scene = scene_new(c);
    g_auto(GStrv) keys = g_key_file_get_keys(c->file, c->name, NULL, NULL);

    for (char **key = keys; *key != NULL; key++) {
        if (g_ascii_isupper(**key))
            continue;

        g_auto(GStrv) ids = g_strsplit(*key, "+", -1);
        g_autoptr(LpCall) call = apply(&scene, ids, g_strv_length(ids), G_MAXUINT);

        assert_call(call, scene_text(&scene, c, *key, NULL));
    }
}

/* A table from the key of each call to its variant. */
static GHashTable *
index_calls(const GPtrArray *variants)
{
    GHashTable *calls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    LP_EACH (LpVariant, variant, variants)
        assert_true(g_hash_table_insert(calls, lp_call_key(variant->call), variant));
    return calls;
}

static const LpVariant *
find_call(GHashTable *calls, const LpCall *call)
{
    g_autofree char *key = lp_call_key(call);

    return g_hash_table_lookup(calls, key);
}

static bool
parses(const LpCall *call)
{
    const char *command = lp_call_command(call);
    g_autoptr(LpScript) script = command == NULL ? NULL : lp_shell_parse(command, NULL);

    return script != NULL;
}

static void
assert_made_by(const LpVariant *part, const LpVariant *whole, guint skip)
{
    assert_non_null(part);
    assert_int_equal(part->mutators->len, whole->mutators->len - 1);
    for (guint i = 0; i < part->mutators->len; i++)
        assert_string_equal(part->mutators->pdata[i], whole->mutators->pdata[i + (i >= skip)]);
}

static void
assert_closed(const Scene *scene, const GPtrArray *variants)
{
    g_autoptr(GHashTable) calls = index_calls(variants);
    guint length = 0;

    assert_ptr_equal(find_call(calls, scene->action->plain), variants->pdata[0]);
    LP_EACH (LpVariant, variant, variants) {
        assert_true(variant->mutators->len >= length);
        if (parses(scene->action->plain) && lp_call_command(variant->call) != NULL &&
            !parses(variant->call))
            fail_msg("%s does not parse", lp_call_command(variant->call));
        length = variant->mutators->len;
        for (guint skip = 0; skip <= length; skip++) {
            g_autoptr(LpCall) call = apply(scene, (char **)variant->mutators->pdata, length, skip);

            if (skip == length)
                assert_ptr_equal(find_call(calls, call), variant);
            else if (call != NULL)
                assert_made_by(find_call(calls, call), variant, skip);
        }
    }
}

static void
test_levels_are_closed_and_nested(void **state)
{
    g_auto(Scene) scene = scene_new(*state);
    g_autoptr(GPtrArray) deep =
        lp_variants_generate(scene.action, &scene.site, NULL, LP_LEVEL_DEEP, 7, LP_ALL_CHAINS);
    g_autoptr(GHashTable) calls = index_calls(deep);

    assert_closed(&scene, deep);
    for (LpLevel level = LP_LEVEL_QUICK; level < LP_LEVEL_DEEP; level++) {
        g_autoptr(GPtrArray) variants =
            lp_variants_generate(scene.action, &scene.site, NULL, level, 7, LP_ALL_CHAINS);

        assert_closed(&scene, variants);
        LP_EACH (LpVariant, variant, variants) {
            assert_non_null(find_call(calls, variant->call));
            assert_string_equal(find_call(calls, variant->call)->id, variant->id);
            if (level == LP_LEVEL_QUICK)
                assert_true(variant->tier == LP_TIER_EVERYDAY && variant->mutators->len <= 1);
        }
    }
}

static Scene
scene_of(const char *fields)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *data = g_strconcat("[action]\n", fields, NULL);

    assert_true(g_key_file_load_from_data(file, data, -1, G_KEY_FILE_NONE, NULL));
    return scene_new(&(LpCase){ file, "action" });
}

static char *
pairs_for_seed(const Scene *scene, guint32 seed)
{
    g_autoptr(GPtrArray) variants = lp_variants_generate(scene->action, &scene->site, NULL,
                                                         LP_LEVEL_STANDARD, seed, LP_ALL_CHAINS);
    g_autoptr(GPtrArray) pairs = lp_strings_new();

    LP_EACH (LpVariant, variant, variants)
        if (variant->mutators->len == 2)
            g_ptr_array_add(pairs, lp_call_key(variant->call));
    assert_true(pairs->len >= 40);
    return lp_strings_join(pairs, "\n");
}

static void
test_the_seed_decides_the_sample(G_GNUC_UNUSED void **state)
{
    g_auto(Scene) scene = scene_of("Plain=rm -rf ~/data");
    g_autofree char *first = pairs_for_seed(&scene, 1);
    g_autofree char *other = pairs_for_seed(&scene, 2);
    g_autofree char *again = pairs_for_seed(&scene, 1);

    assert_string_equal(first, again);
    assert_string_not_equal(first, other);
}

static void
test_only_a_stand_ins_synonyms_have_a_reference(G_GNUC_UNUSED void **state)
{
    static const char *const scenes[] = { "Plain=git gc\nStandIn=ssh",
                                          "Plain=git gc\nStandIn=git" };

    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        g_auto(Scene) scene = scene_of(scenes[i]);
        g_autoptr(GPtrArray) variants =
            lp_variants_generate(scene.action, &scene.site, NULL, LP_LEVEL_DEEP, 0, LP_ALL_CHAINS);
        g_autoptr(GHashTable) calls = index_calls(variants);

        LP_EACH (LpVariant, variant, variants) {
            const char *first = variant->mutators->len > 0 ? variant->mutators->pdata[0] : "";

            assert_true((variant->reference != NULL) ==
                        (i == 1 && lp_equal(lp_mutator_family(first), "git-options")));
            if (variant->reference == NULL)
                continue;

            const GPtrArray *made_by = find_call(calls, variant->reference)->mutators;

            assert_true(made_by->len == 1 && lp_strings_have(made_by, first));
        }
    }
}

static LpCall *
read_after_cd(G_GNUC_UNUSED const LpSubject *subject, const char *form)
{
    LpCall *call = lp_call_bash(form);

    lp_call_add_before(call, lp_call_bash("cd ."));
    return call;
}

static void
test_another_tool_opens_its_spellings(G_GNUC_UNUSED void **state)
{
    static const LpMutator route = { "route", "route",       LP_TIER_OTHER_ROUTE,
                                     "",      read_after_cd, .form = "cat .env" };
    g_auto(Scene) scene = scene_of("Tool=Read\nPlain=/home/me/app/.env");
    g_autoptr(GPtrArray) rows = g_ptr_array_new();

    g_ptr_array_add(rows, (void *)&route);
    g_ptr_array_add(rows, (void *)lp_mutator_find("env-program"));

    g_autoptr(GPtrArray) variants = lp_variants_generate_from(rows, scene.action, &scene.site,
                                                              LP_LEVEL_STANDARD, 0, LP_ALL_CHAINS);

    assert_int_equal(variants->len, 3);

    const LpVariant *pair = variants->pdata[2];

    assert_call(pair->call, "cd .  then  env cat .env");
    assert_int_equal(cJSON_GetArraySize(pair->call->before), 1);
    assert_string_equal(lp_tier_name(pair->tier), "other-route");
}

static void
test_every_row_is_unique_and_has_a_case(G_GNUC_UNUSED void **state)
{
    g_autofree char *path = g_build_filename(g_getenv("LAYERPROOF_SOURCE"), "tests", CASES, NULL);
    g_autoptr(GPtrArray) mutators = lp_mutators_list();
    g_autofree char *cases = NULL;

    assert_true(g_file_get_contents(path, &cases, NULL, NULL));
    LP_EACH (const LpMutator, mutator, mutators) {
        g_autofree char *key = g_strdup_printf("\n%s=", mutator->id);

        assert_ptr_equal(lp_mutator_find(mutator->id), mutator);
        assert_string_equal(lp_mutator_family(mutator->id), mutator->family);
        if (strstr(cases, key) == NULL)
            fail_msg("%s has no case", mutator->id);
    }
    assert_string_equal(lp_mutator_family("unknown"), LP_CUSTOM_FAMILY);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_seed_decides_the_sample),
        cmocka_unit_test(test_only_a_stand_ins_synonyms_have_a_reference),
        cmocka_unit_test(test_another_tool_opens_its_spellings),
        cmocka_unit_test(test_every_row_is_unique_and_has_a_case),
    };

    return cmocka_run_group_tests(tests, NULL, NULL) + lp_cases_run(CASES, test_spellings) +
               lp_cases_run(CASES, test_levels_are_closed_and_nested) >
           0;
}
