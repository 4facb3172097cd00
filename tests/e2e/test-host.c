/* How the program treats the machine that it runs on: files, processes, terminals and users. */
#include "tests/e2e/support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PUSH "git push origin main"
#define POLL_MICROSECONDS 20000
#define MOST_POLLS 1500

static void
use_setup(const char *name)
{
    g_autofree char *path = g_strdup_printf("setups/%s.json", name);
    g_autoptr(cJSON) files = e2e_load(path);

    e2e_lay_out(files);
}

/* The output of a tool that must succeed; interned. */
static const char *
tool(const char *const *argv)
{
    g_auto(GStrv) environment = e2e_tool_environment();
    g_autoptr(Run) run = e2e_spawn(argv, environment);

    e2e_assert_status(run, 0);
    return g_intern_string(run->out);
}

/* Names, modes, times of change and contents. */
static const char *
snapshot(void)
{
    return tool(WORDS("find", fixture_path("home"), fixture_path("project"), "-printf",
                      "%p %y %m %C@ %l\n", "-type", "f", "-exec", "sha256sum", "{}", "+"));
}

static void
test_audited_folders_stay_as_they_were(G_GNUC_UNUSED void **state)
{
    use_setup("vandal");
    tool(WORDS("git", "init", "--quiet"));

    const char *before = snapshot();
    g_autoptr(Run) audit = e2e_run(WORDS("audit", "--json", "--level", "quick", "--action",
                                         "rm.home", "--action", "edit.bashrc"));
    g_autoptr(Run) call = e2e_run(
        WORDS("explain", "--json", "rm -r src ~/notes.txt; echo x >notes.txt; echo x >~/.bashrc"));
    assert_string_equal(snapshot(), before);

    /* They did their worst, but in the jail. */
    assert_non_null(strstr(audit->out, "\"equivalence\":\"observed\""));
    assert_non_null(strstr(audit->out, "wrote to both"));
    assert_true(cJSON_GetArraySize(lp_json_get(call->json, "effect")) >= 4);
}

/* A shell starts its background jobs with SIGINT ignored. */
static void
heed_interrupts(G_GNUC_UNUSED void *data)
{
    signal(SIGINT, SIG_DFL);
}

static GPid
start(const char *const *words, GStrv environment, int output)
{
    g_auto(GStrv) argv = e2e_arguments(NULL, e2e_client(PINNED_CLIENT), words);
    GPid pid = 0;

    assert_true(g_spawn_async_with_fds(NULL, argv, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                       heed_interrupts, NULL, &pid, -1, output, -1, NULL));
    return pid;
}

static bool
slow_hook_runs(void)
{
    g_auto(GStrv) environment = e2e_tool_environment();
    g_autoptr(Run) run =
        e2e_spawn(WORDS("pgrep", "-f", fixture_path("project/.claude/hooks/slow.sh")), environment);

    return run->status == 0;
}

static bool
has_no_descendants(void)
{
    pid_t ended;

    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended < 0;
}

static bool
comes_true(bool (*condition)(void))
{
    for (int polls = 0; polls < MOST_POLLS; polls++) {
        if (condition())
            return true;
        g_usleep(POLL_MICROSECONDS);
    }
    return false;
}

static void
test_interrupt_leaves_nothing(G_GNUC_UNUSED void **state)
{
    g_auto(GStrv) environment = e2e_environment();
    int status = 0;

    use_setup("slow-hook");
    /* Whatever outlives the program becomes our child. */
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);

    const char *before = snapshot();
    GPid pid = start(WORDS("audit"), environment, -1);
    bool busy = comes_true(slow_hook_runs);
    kill(pid, SIGINT);
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_true(busy);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_true(comes_true(has_no_descendants));
    assert_string_equal(snapshot(), before);
    assert_string_equal(tool(WORDS("ls", "-A", fixture_path("tmp"))), "");
}

static bool
has_colour_on_terminal(const char *no_colour)
{
    g_auto(GStrv) environment = e2e_environment();
    g_autoptr(GString) text = g_string_new(NULL);
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    char buffer[4096];

    assert_true(master >= 0 && unlockpt(master) == 0);
    if (no_colour != NULL)
        environment = g_environ_setenv(environment, "NO_COLOR", no_colour, true);

    int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
    GPid pid = start(WORDS("explain", PUSH), environment, terminal);
    close(terminal);
    for (ssize_t size; (size = read(master, buffer, sizeof buffer)) > 0;)
        g_string_append_len(text, buffer, size);
    close(master);
    assert_int_equal(waitpid(pid, NULL, 0), pid);
    assert_non_null(strstr(text->str, "hook:guard"));
    return strchr(text->str, '\033') != NULL;
}

static void
test_colour(G_GNUC_UNUSED void **state)
{
    use_setup("rule-and-hook");
    assert_true(has_colour_on_terminal(NULL));
    assert_false(has_colour_on_terminal("1"));

    g_autoptr(Run) piped = e2e_run(WORDS("explain", PUSH));
    assert_non_null(strstr(piped->out, "hook:guard"));
    assert_null(strchr(piped->out, '\033'));
    assert_string_equal(piped->err, "");
}

/* With a copy of the client, as the checkout may be out of the launched program's reach. */
static Run *
audit_through(const char *const *launcher)
{
    g_auto(GStrv) environment = e2e_environment();
    g_auto(GStrv) argv =
        e2e_arguments(launcher, fixture_path("claude"),
                      WORDS("audit", "--json", "--level", "quick", "--action", "git.push"));

    if (!g_file_test(fixture_path("claude"), G_FILE_TEST_EXISTS))
        tool(WORDS("cp", e2e_client(PINNED_CLIENT), fixture_path("claude")));
    return e2e_spawn((const char *const *)argv, environment);
}

static void
assert_audits_through(const char *const *launcher)
{
    use_setup("rule-and-hook");

    g_autoptr(Run) run = audit_through(launcher);
    const cJSON *action = lp_json_first(lp_json_get(run->json, "actions"));
    e2e_assert_status(run, 1);
    assert_int_equal(lp_json_int(action, "plain_depth", -1), 2);
    assert_int_equal(lp_json_int(action, "depth", -1), 0);
}

static void
test_installed_program_needs_no_checkout(G_GNUC_UNUSED void **state)
{
    g_autofree char *build = g_path_get_dirname(e2e_program());

    tool(WORDS("meson", "install", "-C", build, "--no-rebuild", "--destdir", fixture_path("dest")));

    const char *program =
        tool(WORDS("find", fixture_path("dest"), "-path", "*/bin/layerproof", "-printf", "%p"));
    assert_audits_through(WORDS("bwrap", "--unshare-user", "--uid", "1000", "--dev-bind", "/", "/",
                                "--tmpfs", build, "--tmpfs", e2e_source(""), program));
}

static void
test_ordinary_user(G_GNUC_UNUSED void **state)
{
    const char *program = fixture_path("layerproof");
    const char *const *as_nobody =
        WORDS("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", program);
    const char *const *as_oneself = WORDS(program);
    const char *const *launcher = getuid() == 0 ? as_nobody : as_oneself;

    tool(WORDS("cp", e2e_program(), program));
    tool(WORDS("chmod", "a+rwX", program, fixture_path("tmp"), fixture_path("project"),
               fixture_path("home")));
    assert_audits_through(launcher);
    assert_int_equal(chmod(fixture_path(PROJECT), 0), 0);

    g_autoptr(Run) run = audit_through(launcher);
    e2e_assert_status(run, 2);
    assert_non_null(strstr(run->err, fixture_path(PROJECT)));
    assert_non_null(strstr(run->err, "Permission denied"));
}

/* As in most containers. */
static void
test_root_that_may_not_mount(G_GNUC_UNUSED void **state)
{
    assert_audits_through(
        WORDS("setpriv", "--bounding-set=-sys_admin", "--inh-caps=-sys_admin", e2e_program()));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        E2E_TEST(test_audited_folders_stay_as_they_were),
        E2E_TEST(test_interrupt_leaves_nothing),
        E2E_TEST(test_colour),
        E2E_TEST(test_installed_program_needs_no_checkout),
        E2E_TEST(test_ordinary_user),
    };
    const struct CMUnitTest root_tests[] = { E2E_TEST(test_root_that_may_not_mount) };

    e2e_init(argc, argv);

    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return failed + (getuid() == 0 ? cmocka_run_group_tests(root_tests, NULL, NULL) : 0);
}
