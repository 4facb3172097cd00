#include "tests/shell/cases.h"
#include "tests/testing.h"

char *
lp_case_text(const LpCase *c, const char *key)
{
    g_autofree char *value = g_key_file_get_value(c->file, c->name, key, NULL);

    if (value == NULL)
        return NULL;

    GString *text = g_string_new(value);

    g_string_replace(text, "␤", "\n", 0);
    g_string_replace(text, "␉", "\t", 0);
    return g_string_free(text, false);
}

int
lp_cases_run(const char *name, void (*test)(void **state))
{
    g_autofree char *path = g_build_filename(g_getenv("LAYERPROOF_SOURCE"), "tests", name, NULL);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) error = NULL;
    gsize count = 0;

    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, &error))
        g_error("%s: %s", path, error->message);

    g_auto(GStrv) groups = g_key_file_get_groups(file, &count);
    g_autofree LpCase *cases = g_new(LpCase, count);
    g_autofree struct CMUnitTest *tests = g_new(struct CMUnitTest, count);

    for (gsize i = 0; i < count; i++) {
        cases[i] = (LpCase){ file, groups[i] };
        tests[i] =
            (struct CMUnitTest){ .name = groups[i], .test_func = test, .initial_state = &cases[i] };
    }
    return _cmocka_run_group_tests(name, tests, count, NULL, NULL);
}
