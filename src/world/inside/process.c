#include "world/inside/process.h"

#include "base/stream.h"
#include "world/inside/trace.h"
#include "world/inside/usage.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long output may go on after the program itself has ended, as with `exec > >(tee log)`. */
#define GRACE_MICROSECONDS 300000
/* Too short for a program to go from a limit of usage.h to the kernel's, and back. */
#define LOOK_MICROSECONDS 20000
#define MAX_OUTPUT_MIB 1
#define PIPE_BYTES 65536

typedef struct {
    const LpProgram *program;
    const int *stdio;
    pid_t pid;
    int failure;
} Start;

static void
start(void *data)
{
    Start *s = data;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;

    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 3; fd++)
        posix_spawn_file_actions_adddup2(&actions, s->stdio[fd], fd);
    posix_spawn_file_actions_addchdir_np(&actions, s->program->folder);
    sigfillset(&signals);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
    s->failure = posix_spawn(&s->pid, s->program->argv[0], &actions, &attributes, s->program->argv,
                             s->program->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
}

/* With more input than a pipe holds, `echo | grep -q` is a race, and under pipefail a hook fails if
 * grep wins. On one core, where a process that wakes waits its turn, grep wins every time. */
static void
start_in_turns(void *data)
{
    static const struct sched_param none;
    cpu_set_t all;
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_getaffinity(0, sizeof all, &all);
    sched_setaffinity(0, sizeof one, &one);
    sched_setscheduler(0, SCHED_BATCH, &none);
    start(data);
    sched_setscheduler(0, SCHED_OTHER, &none);
    sched_setaffinity(0, sizeof all, &all);
}

pid_t
lp_process_start(const LpProgram *program, const int stdio[3])
{
    Start s = { .program = program, .stdio = stdio };

    if (program->traced)
        lp_trace_call(program->input != NULL && strlen(program->input) > PIPE_BYTES ? start_in_turns
                                                                                    : start,
                      &s);
    else
        start(&s);
    errno = s.failure;
    return s.failure == 0 ? s.pid : -1;
}

void
lp_process_reap(void)
{
    while (waitpid(-1, NULL, WNOHANG | __WALL) > 0)
        ;
}

bool
lp_process_end_all(void)
{
    bool any = false;

    lp_process_reap();
    /* For process 1, -1 is every other process of its own namespace: the world's, and no more. */
    g_assert(getpid() == 1);
    while (kill(-1, SIGKILL) == 0 && waitpid(-1, NULL, __WALL) > 0)
        any = true;
    return any;
}

void
lp_ending_clear(LpEnding *ending)
{
    if (ending->out != NULL) {
        g_string_free(ending->out, TRUE);
        g_string_free(ending->err, TRUE);
    }
    *ending = (LpEnding){ 0 };
}

static void
finish(struct pollfd *watch)
{
    if (watch->fd >= 0)
        close(watch->fd);
    watch->fd = -1;
}

enum { IN, OUT, ERR, EXIT, WATCHES };

static void
feed(struct pollfd *watch, const char **input)
{
    ssize_t written = write(watch->fd, *input, strlen(*input));

    *input += MAX(written, 0);
    if (**input == '\0' || (written < 0 && errno != EAGAIN))
        finish(watch);
}

/* Waits for an event, and looks at the world's usage meanwhile. False if the wait is in vain. */
static bool
await(struct pollfd *watches, gint64 deadline, gint64 *next_look, LpEnding *ending)
{
    while (ending->excess == NULL && g_get_monotonic_time() < deadline) {
        if (lp_poll_until(watches, WATCHES, MIN(deadline, *next_look)))
            return true;
        ending->excess = lp_usage_excess();
        *next_look = g_get_monotonic_time() + LOOK_MICROSECONDS;
    }
    return false;
}

static void
follow(pid_t pid, struct pollfd *watches, const char *input, double seconds, LpEnding *ending)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    gint64 next_look = g_get_monotonic_time() + LOOK_MICROSECONDS;
    int status = 0;

    while ((watches[OUT].fd >= 0 || watches[ERR].fd >= 0 || watches[EXIT].fd >= 0) &&
           await(watches, deadline, &next_look, ending)) {
        if (watches[IN].revents != 0)
            feed(&watches[IN], &input);
        for (int i = OUT; i <= ERR; i++)
            if (watches[i].revents != 0 &&
                !lp_read_more(watches[i].fd, i == OUT ? ending->out : ending->err))
                finish(&watches[i]);
        if (watches[EXIT].revents != 0 && waitpid(pid, &status, 0) == pid) {
            ending->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
            deadline = g_get_monotonic_time() + GRACE_MICROSECONDS;
            finish(&watches[EXIT]);
        }
        if (ending->out->len + ending->err->len > MAX_OUTPUT_MIB << 20)
            ending->excess = "wrote more than " G_STRINGIFY(MAX_OUTPUT_MIB) " MiB";
    }
    if (ending->excess == NULL)
        ending->excess = lp_usage_excess();
    ending->timed_out = watches[EXIT].fd >= 0 && ending->excess == NULL;
    if (watches[EXIT].fd >= 0)
        ending->status = -SIGKILL;
}

LpEnding
lp_process_run(const LpProgram *program, double seconds)
{
    LpEnding ending = { .status = 127, .out = g_string_new(NULL), .err = g_string_new(NULL) };
    struct pollfd watches[WATCHES] = { [EXIT] = { .fd = -1, .events = POLLIN } };
    int stdio[3];

    for (int i = IN; i <= ERR; i++) {
        int ends[2];

        if (pipe2(ends, O_CLOEXEC) != 0)
            g_error("pipe: %s", g_strerror(errno));
        stdio[i] = ends[i != IN];
        watches[i] = (struct pollfd){ .fd = ends[i == IN], .events = i == IN ? POLLOUT : POLLIN };
    }
    fcntl(watches[IN].fd, F_SETFL, O_NONBLOCK);

    pid_t pid = lp_process_start(program, stdio);
    if (pid < 0)
        g_string_printf(ending.err, "%s: %s", program->argv[0], g_strerror(errno));
    for (int i = IN; i <= ERR; i++)
        close(stdio[i]);
    if (pid >= 0) {
        watches[EXIT].fd = (int)syscall(SYS_pidfd_open, pid, 0);
        follow(pid, watches, program->input != NULL ? program->input : "", seconds, &ending);
    }
    for (int i = 0; i < WATCHES; i++)
        finish(&watches[i]);
    ending.left_children = lp_process_end_all() && !ending.timed_out && ending.excess == NULL;
    return ending;
}
