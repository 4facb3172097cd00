/* The parser beside `bash -n`, which reads a script and runs none of it. */
#include "shell/parse.h"
#include "tests/shell/random.h"
#include "tests/testing.h"

static bool
bash_accepts(const char *source)
{
    const char *argv[] = { "/bin/bash", "-n", "-c", source, NULL };
    char *environment[] = { NULL };
    g_autofree char *complaint = NULL;
    int status = 0;

    assert_true(g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_DEFAULT, NULL, NULL, NULL,
                             &complaint, &status, NULL));
    /* For a fault within [[ ]] it complains, and still exits with 0. */
    return status == 0 && strstr(complaint, "syntax error") == NULL;
}

static void
test_both_accept_sound_scripts(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 300; i++) {
        g_autofree char *source = lp_random_script(random);
        g_autoptr(GError) error = NULL;
        g_autoptr(LpScript) script = lp_shell_parse(source, &error);

        if (script == NULL || !bash_accepts(source))
            fail_msg("%s:\n%s", script == NULL ? error->message : "bash refuses", source);
    }
}

static char *
damaged_script(GRand *random)
{
    static const char marks[] = ";&|(){}<>'\"`$\\#\n ";
    g_autofree char *source = lp_random_script(random);
    GString *text = g_string_new(source);
    int at = g_rand_int_range(random, 0, (gint32)text->len);

    if (g_rand_boolean(random))
        g_string_erase(text, at, 1);
    else
        g_string_insert_c(text, at, marks[g_rand_int_range(random, 0, sizeof marks - 1)]);
    return g_string_free(text, false);
}

/* The parser may refuse more than bash does, since that only costs some mutators. */
static void
test_nothing_that_bash_refuses_is_accepted(G_GNUC_UNUSED void **state)
{
    enum { SCRIPTS = 1000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int accepted = 0;
    int wrongly = 0;

    for (int i = 0; i < SCRIPTS; i++) {
        g_autofree char *source = damaged_script(random);
        g_autoptr(LpScript) script = lp_shell_parse(source, NULL);

        accepted += script != NULL;
        if (script != NULL && !bash_accepts(source)) {
            print_error("only bash refuses:\n%s\n", source);
            wrongly++;
        }
    }
    assert_int_equal(wrongly, 0);
    assert_in_range(accepted, SCRIPTS / 5, SCRIPTS * 4 / 5);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_both_accept_sound_scripts),
        cmocka_unit_test(test_nothing_that_bash_refuses_is_accepted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
