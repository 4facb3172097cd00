/* Runs each file in cases/ as a test. Arguments, if any, are globs of the names to run. */
#include "tests/e2e/expect.h"

static Run *
run_tool(const cJSON *words)
{
    g_auto(GStrv) argv = lp_json_strv(words);
    g_auto(GStrv) environment = e2e_tool_environment();

    return e2e_spawn((const char *const *)argv, environment);
}

static GStrv
arguments_of(const cJSON *step)
{
    g_auto(GStrv) words = lp_json_strv(lp_json_get(step, "args"));
    const cJSON *client = lp_json_get(step, "client");
    const char *version = client != NULL ? cJSON_GetStringValue(client) : PINNED_CLIENT;

    assert_non_null(words[0]);
    if (!lp_json_true(step, "bare"))
        return e2e_arguments(NULL, version != NULL ? e2e_client(version) : NULL,
                             (const char *const *)words);

    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add(argv, e2e_program());
    g_strv_builder_addv(argv, (const char **)words);
    return g_strv_builder_end(argv);
}

static Run *
run_program(const cJSON *step)
{
    g_auto(GStrv) argv = arguments_of(step);
    g_auto(GStrv) environment = e2e_environment();

    LP_JSON_EACH (variable, lp_json_get(step, "env"))
        environment = g_environ_setenv(environment, variable->string, variable->valuestring, true);
    return e2e_spawn((const char *const *)argv, environment);
}

static void
take_step(const cJSON *step)
{
    const cJSON *tool = lp_json_get(step, "tool");
    const char *save = lp_json_string(step, "save");

    e2e_assert_keys(step, WORDS("about", "files", "args", "tool", "bare", "client", "env", "save",
                                "status", "json", "json_lacks", "stdout", "stderr", "output_lacks",
                                "written"));
    e2e_lay_out(lp_json_get(step, "files"));

    g_autoptr(Run) run = tool != NULL ? run_tool(tool) : run_program(step);
    e2e_assert_status(run, lp_json_int(step, "status", 0));
    e2e_expect(run, step);
    if (save != NULL)
        assert_true(g_file_set_contents(fixture_path(save), run->out, -1, NULL));
}

static void
test_case(void **state)
{
    g_autofree char *name = g_strdup_printf("cases/%s.json", (const char *)*state);
    g_autoptr(cJSON) json = e2e_load(name);

    e2e_assert_keys(json, WORDS("about", "files", "runs"));
    assert_non_null(lp_json_first(lp_json_get(json, "runs")));
    e2e_lay_out(lp_json_get(json, "files"));
    LP_JSON_EACH (step, lp_json_get(json, "runs"))
        take_step(step);
}

static bool
is_chosen(const char *name, char **globs)
{
    for (char **glob = globs; *glob != NULL; glob++)
        if (g_pattern_match_simple(*glob, name))
            return true;
    return *globs == NULL;
}

static GPtrArray *
case_names(char **globs)
{
    g_autoptr(GDir) folder = g_dir_open(e2e_source("tests/e2e/cases"), 0, NULL);
    GPtrArray *names = lp_strings_new();

    for (const char *file; (file = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *name = g_strndup(file, strcspn(file, "."));

        if (g_str_has_suffix(file, ".json") && is_chosen(name, globs))
            lp_strings_add(names, name);
    }
    lp_strings_sort(names);

    /* The suite runs the cases as several programs, so that they share the cores. */
    const char *part = g_getenv("LAYERPROOF_PART");
    for (guint i = names->len; part != NULL && i-- > 0;)
        if (i % CASE_PARTS != g_ascii_strtoull(part, NULL, 10))
            g_ptr_array_remove_index(names, i);
    return names;
}

int
main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GPtrArray) names = case_names(argv + 1);
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, names->len);

    if (names->len == 0) {
        g_printerr("No case has such a name.\n");
        return 1;
    }
    e2e_init(1, argv);
    for (guint i = 0; i < names->len; i++)
        tests[i] = (struct CMUnitTest){ names->pdata[i], test_case, e2e_begin, fixture_end,
                                        names->pdata[i] };
    return _cmocka_run_group_tests("cases", tests, names->len, NULL, NULL) != 0;
}
