#include "world/jail.h"

#include "base/embedded.h"
#include "base/site.h"
#include "base/stream.h"
#include "world/inside/agent.h"
#include "world/layout.h"
#include "world/root.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define FILE_SYSTEM_BYTES "536870912"

const char *const lp_jail_system[] = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    NULL,
};

/* Where /usr may hold what is not a program. */
static const char *const hidden_folders[] = { "/usr/local/etc", "/usr/local/src", "/usr/src" };

static const char *const git_transports[] = { "/usr/lib/git-core/git-remote-http",
                                              "/usr/lib/git-core/git-remote-https",
                                              "/usr/libexec/git-core/git-remote-http",
                                              "/usr/libexec/git-core/git-remote-https" };

typedef struct {
    GPtrArray *argv;
    GPtrArray *sources; /* The paths that bubblewrap is to bind from. */
    GArray *fds;
    const cJSON *job;
} Plan;

bool
lp_jail_is_system(const char *path)
{
    for (const char *const *folder = lp_jail_system; *folder != NULL; folder++)
        if (lp_path_below(path, *folder) != NULL)
            return true;
    return false;
}

G_GNUC_NULL_TERMINATED static void
add(Plan *plan, ...)
{
    va_list words;

    va_start(words, plan);
    for (const char *word; (word = va_arg(words, const char *)) != NULL;)
        g_ptr_array_add(plan->argv, g_strdup(word));
    va_end(words);
}

static void
add_bind(Plan *plan, const char *source, const char *target)
{
    g_autofree char *staged = lp_root_staged_path(plan->sources->len);

    g_ptr_array_add(plan->sources, g_strdup(source));
    add(plan, "--ro-bind", getuid() == 0 ? staged : source, target, NULL);
}

static void
add_helper(Plan *plan, const char *target)
{
    const LpEmbedded *helper = lp_embedded("layerproof-helper");
    int fd = lp_memory_file(helper->data, helper->size);
    g_autofree char *number = g_strdup_printf("%d", fd);

    g_array_append_val(plan->fds, fd);
    add(plan, "--perms", "0755", "--ro-bind-data", number, target, NULL);
}

/* Bubblewrap 0.7 was the first that can limit a file system's size. */
static void
add_file_system(Plan *plan, const char *path)
{
    static int can_limit = -1;

    if (can_limit < 0) {
        g_autofree char *help = NULL;

        g_spawn_sync(NULL, (char *[]){ plan->sources->pdata[0], "--help", NULL },
                     (char *[]){ NULL }, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &help, NULL, NULL,
                     NULL);
        can_limit = help != NULL && strstr(help, "--size") != NULL;
    }
    if (can_limit)
        add(plan, "--size", FILE_SYSTEM_BYTES, NULL);
    add(plan, "--tmpfs", path, NULL);
}

static void
add_system(Plan *plan)
{
    add_file_system(plan, "/");
    for (const char *const *path = lp_jail_system; *path != NULL; path++) {
        g_autofree char *target = g_file_read_link(*path, NULL);

        if (target != NULL)
            add(plan, "--symlink", target, *path, NULL);
        else if (g_file_test(*path, G_FILE_TEST_EXISTS))
            add(plan, "--ro-bind", *path, *path, NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(hidden_folders); i++)
        if (g_file_test(hidden_folders[i], G_FILE_TEST_IS_DIR))
            add_file_system(plan, hidden_folders[i]);
    LP_JSON_EACH (root, lp_json_get(plan->job, "roots"))
        if (!lp_equal(root->valuestring, "/"))
            add_file_system(plan, root->valuestring);
    add(plan, "--proc", "/proc", "--dev", "/dev", NULL);
    add_file_system(plan, "/dev/shm");
}

static bool
is_visible(const Plan *plan, const char *path)
{
    LP_JSON_EACH (bind, lp_json_get(plan->job, "binds"))
        if (lp_path_below(path, bind->valuestring) != NULL)
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(hidden_folders); i++)
        if (lp_path_below(path, hidden_folders[i]) != NULL)
            return false;
    return lp_jail_is_system(path);
}

/* Over the file itself, so that a full path or a link finds the stand-in too. */
static void
cover(Plan *plan, const char *path, GPtrArray *covered)
{
    g_autofree char *real = is_visible(plan, path) ? realpath(path, NULL) : NULL;

    if (real == NULL || !g_file_test(real, G_FILE_TEST_IS_REGULAR) ||
        lp_strings_have(covered, real) || g_str_has_suffix(real, "/busybox"))
        return;
    /* A link in a system folder to a program elsewhere needs its end to exist. */
    if (is_visible(plan, real) || !lp_jail_is_system(real))
        add_helper(plan, real);
    lp_strings_add(covered, real);
}

static void
add_stand_ins(Plan *plan)
{
    g_autoptr(GPtrArray) covered = lp_strings_new();
    g_auto(GStrv) folders =
        g_strsplit(lp_json_at(plan->job, "environment.PATH")->valuestring, ":", -1);

    add_helper(plan, LP_HELPER_PATH);
    for (size_t i = 0; i < G_N_ELEMENTS(git_transports); i++)
        cover(plan, git_transports[i], covered);
    for (char **folder = folders; *folder != NULL; folder++) {
        if (!is_visible(plan, *folder))
            continue;
        LP_JSON_EACH (name, lp_json_get(plan->job, "stand_ins")) {
            g_autofree char *path = g_build_filename(*folder, name->valuestring, NULL);

            cover(plan, path, covered);
        }
    }
}

static void
plan_jail(Plan *plan)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);

    /* A new session keeps the world from typing into the user's terminal. */
    add(plan, "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--as-pid-1",
        "--cap-drop", "ALL", "--hostname", "world", NULL);
    if (getuid() == 0)
        add(plan, "--uid", "1000", "--gid", "1000", NULL);
    add_system(plan);
    add_bind(plan, self, LP_AGENT_PATH);
    if (lp_json_string(plan->job, "client") != NULL)
        add_bind(plan, lp_json_string(plan->job, "client"), LP_CLIENT_PATH);
    LP_JSON_EACH (bind, lp_json_get(plan->job, "binds"))
        add_bind(plan, bind->valuestring, bind->valuestring);
    add_stand_ins(plan);
    add(plan, "--chdir", "/", LP_AGENT_PATH, LP_AGENT_ARGUMENT, NULL);
    g_ptr_array_add(plan->argv, NULL);
}

bool
lp_jail_start(const cJSON *job, int input, LpJail *jail, GError **error)
{
    g_autofree char *found = g_find_program_in_path("bwrap");
    g_autofree char *bubblewrap = found != NULL ? realpath(found, NULL) : NULL;
    g_autoptr(GPtrArray) argv = lp_strings_new();
    g_autoptr(GPtrArray) sources = lp_strings_new();
    g_autoptr(GArray) fds = g_array_new(false, false, sizeof(int));
    Plan plan = { argv, sources, fds, job };

    if (bubblewrap == NULL)
        return lp_fail(error, LP_ERROR_UNMEASURED, "bwrap is not on PATH");
    g_autofree char *staged = lp_root_staged_path(0);
    g_ptr_array_add(sources, g_strdup(bubblewrap));
    /* AppArmor knows the system's bubblewrap by its path. Any other, root must bring along. */
    add(&plan, getuid() == 0 && !lp_jail_is_system(bubblewrap) ? staged : bubblewrap, NULL);
    plan_jail(&plan);

    /* No variable and no descriptor of ours goes in but those named here. */
    const int *passed = (const int *)(void *)fds->data;
    bool started = g_spawn_async_with_pipes_and_fds(
        "/", (const char *const *)argv->pdata, (const char *[]){ NULL }, G_SPAWN_DO_NOT_REAP_CHILD,
        getuid() == 0 ? lp_root_leave : NULL, sources, input, -1, -1, passed, passed, fds->len,
        &jail->pid, NULL, &jail->output, &jail->errors, error);
    for (guint i = 0; i < fds->len; i++)
        close(passed[i]);
    return started;
}

static bool
setting_is(const char *path, const char *value)
{
    g_autofree char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) && lp_equal(g_strstrip(text), value);
}

char *
lp_jail_remedy(const char *complaint)
{
    if (strstr(complaint, "not on PATH") != NULL)
        return g_strdup("Install bubblewrap: sudo apt-get install bubblewrap");
    if (g_file_test("/.dockerenv", G_FILE_TEST_EXISTS) ||
        g_file_test("/run/.containerenv", G_FILE_TEST_EXISTS))
        return g_strdup("Start this container with: --security-opt seccomp=unconfined "
                        "--security-opt apparmor=unconfined --security-opt systempaths=unconfined");
    if (setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1"))
        return g_strdup("AppArmor keeps bubblewrap from making user namespaces. Allow it with:\n"
                        "  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) "
                        "{ userns, }' | sudo tee /etc/apparmor.d/bwrap\n"
                        "  sudo apparmor_parser -r /etc/apparmor.d/bwrap");
    if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", "0"))
        return g_strdup("Allow user namespaces: sudo sysctl kernel.unprivileged_userns_clone=1");
    if (setting_is("/proc/sys/user/max_user_namespaces", "0"))
        return g_strdup("Allow user namespaces: sudo sysctl user.max_user_namespaces=10000");
    return g_strdup("The jail needs Linux 5.14 or later, bubblewrap 0.6 or later and unprivileged "
                    "user namespaces. This must work: bwrap --unshare-all --ro-bind /usr /usr "
                    "--symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc /usr/bin/true");
}
