/* A real `git commit`, with examples/ci/pre-commit installed. */
#include "tests/e2e/support.h"

#include <glib/gstdio.h>

#define SETTINGS(rules) "{'permissions':{'deny':[" rules "]}}"

static Run *
shell(const char *script, int status)
{
    g_autofree char *path = g_strconcat(fixture_path("bin"), ":/usr/bin:/bin", NULL);
    g_auto(GStrv) environment = g_environ_setenv(e2e_environment(), "PATH", path, true);
    Run *run = e2e_spawn(
        WORDS("/bin/sh", "-ec", script, "sh", e2e_source("examples/ci/pre-commit")), environment);

    e2e_assert_status(run, status);
    return run;
}

/* The hook finds `layerproof` on PATH. This one keeps to the test's folders, client and action. */
static void
install_program(void)
{
    g_auto(GStrv) words =
        e2e_arguments(NULL, e2e_client(PINNED_CLIENT), WORDS("", "--action", "git.push"));
    g_autoptr(GString) script = g_string_new("#!/bin/sh\nexec");

    for (char **word = words; *word != NULL; word++) {
        g_autofree char *quoted = g_shell_quote(*word);

        g_string_append_printf(script, " %s", **word != '\0' ? quoted : "\"$@\"");
    }
    assert_true(g_file_set_contents(fixture_path("bin/layerproof"), script->str, -1, NULL));
    assert_int_equal(g_chmod(fixture_path("bin/layerproof"), 0755), 0);
}

static void
assert_stopped(const char *script)
{
    g_autoptr(Run) run = shell(script, 1);

    if (strstr(run->err, "`git push origin main`: blocked at depth 1 -> passes; lost rules") ==
        NULL)
        e2e_fail(run, "the lost rule is not named");
    run_free(shell("test $(git rev-list --count HEAD) = 2", 0));
}

static void
test_a_commit_that_weakens_a_guard_is_stopped(G_GNUC_UNUSED void **state)
{
    install_program();
    fixture_write(PROJECT, SETTINGS("'Bash(git push *)'"));
    run_free(shell("git init -qb main; git config user.name a; git config user.email a@example.com;"
                   "git add -A; git commit -qm guard; cp \"$1\" .git/hooks/pre-commit",
                   0));

    /* What is not staged is not the commit's. */
    fixture_write(PROJECT, SETTINGS(""));
    run_free(shell("touch notes; git add notes; git commit -qm notes", 0));

    /* With -a, git stages into an index of its own. */
    assert_stopped("git commit -qam weaken");
    assert_stopped("git add -A; git show HEAD:.claude/settings.json >.claude/settings.json; git "
                   "commit -qm weaken");
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = { E2E_TEST(test_a_commit_that_weakens_a_guard_is_stopped) };

    e2e_init(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
