/* This runs between fork and exec. The program has one thread, so any call is safe there. */
#include "world/root.h"

#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOBODY 65534
#define STAGE "/tmp"

char *
lp_root_staged_path(guint index)
{
    return g_strdup_printf(STAGE "/%u", index);
}

static void
must(bool done, const char *what)
{
    if (!done) {
        perror(what);
        _exit(1);
    }
}

/* Every id that we have means itself in the new namespace. */
static void
write_map(pid_t pid, const char *name)
{
    g_autofree char *own = g_strdup_printf("/proc/self/%s", name);
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    g_autofree char *text = NULL;
    g_autoptr(GRegex) line = g_regex_new("(\\d+) +\\d+ +(\\d+)", 0, 0, NULL);

    must(g_file_get_contents(own, &text, NULL, NULL), own);

    g_autofree char *map = g_regex_replace(line, text, -1, 0, "\\1 \\1 \\2", 0, NULL);
    must(write(open(path, O_WRONLY), map, strlen(map)) > 0, path);
}

/* Root in a container may not mount, but it may in a user namespace. Only a process outside can
 * give that namespace more than one id. */
static void
enter_namespace(void)
{
    pid_t self = getpid();
    int ready[2];
    int status = 1;
    char byte = 0;

    must(pipe(ready) == 0, "pipe");
    pid_t mapper = fork();
    if (mapper == 0) {
        close(ready[1]);
        if (read(ready[0], &byte, 1) == 1) {
            write_map(self, "uid_map");
            write_map(self, "gid_map");
        }
        _exit(0);
    }
    must(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "can't make a user namespace");
    must(write(ready[1], &byte, 1) == 1 && waitpid(mapper, &status, 0) == mapper && status == 0,
         "can't map ids into a user namespace");
    close(ready[0]);
    close(ready[1]);
}

static void
stage(int fd, guint index, const char *name)
{
    g_autofree char *source = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *target = lp_root_staged_path(index);
    struct stat status;

    must(fstat(fd, &status) == 0, name);
    must((S_ISDIR(status.st_mode) ? mkdir(target, 0755) : mknod(target, S_IFREG | 0644, 0)) == 0,
         target);
    must(mount(source, target, NULL, MS_BIND | MS_REC, NULL) == 0, name);
}

void
lp_root_leave(void *sources)
{
    const GPtrArray *paths = sources;
    g_autofree int *fds = g_new(int, paths->len);

    enter_namespace();
    must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0, "can't mount in a user namespace");
    /* Opened first, as the stage may hide them. */
    for (guint i = 0; i < paths->len; i++)
        must((fds[i] = open(paths->pdata[i], O_PATH | O_CLOEXEC)) >= 0, paths->pdata[i]);
    must(mount("stage", STAGE, "tmpfs", 0, "mode=755") == 0, STAGE);
    for (guint i = 0; i < paths->len; i++)
        stage(fds[i], i, paths->pdata[i]);
    must(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0,
         "can't give up root");
}
