#include "world/worker.h"

#include "base/stream.h"
#include "world/jail.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The agent has shorter limits for all that it runs. These are for a world that is broken. */
#define SILENCE ((gint64)300 * G_USEC_PER_SEC)
#define MAX_LINE (64 << 20)
#define MAX_COMPLAINT 1000

struct LpWorker {
    char *key;
    LpJail jail;
    int input; /* A socket, as writing to one whose reader has gone need raise no signal. */
    GString *unsent;
    GString *unread;
    gint64 heard;
};

/* Of every pool, so that their number stays small. The last to be used is at the head. */
static GQueue idle = G_QUEUE_INIT;

void
lp_worker_send(LpWorker *worker, const char *line)
{
    g_string_append_c(g_string_append(worker->unsent, line), '\n');
    worker->heard = g_get_monotonic_time();
}

LpWorker *
lp_worker_start(const cJSON *job, const char *key, GError **error)
{
    LpJail jail;
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        lp_fail(error, LP_ERROR_UNMEASURED, "can't start a world: %s", g_strerror(errno));
        return NULL;
    }

    bool started = lp_jail_start(job, ends[0], &jail, error);
    close(ends[0]);
    if (!started) {
        close(ends[1]);
        return NULL;
    }

    LpWorker *worker = g_new(LpWorker, 1);
    g_autofree char *text = lp_json_print(job);
    *worker = (LpWorker){ g_strdup(key), jail, ends[1], g_string_new(NULL), g_string_new(NULL), 0 };
    lp_worker_send(worker, text);
    return worker;
}

void
lp_worker_end(LpWorker *worker, char **complaint)
{
    g_autoptr(GString) errors = g_string_new(NULL);

    kill(worker->jail.pid, SIGKILL);
    waitpid(worker->jail.pid, NULL, 0);
    close(worker->input);
    while (complaint != NULL && errors->len < MAX_COMPLAINT &&
           lp_read_more(worker->jail.errors, errors))
        ;
    if (complaint != NULL)
        *complaint = g_strstrip(g_strndup(errors->str, MAX_COMPLAINT));
    close(worker->jail.output);
    close(worker->jail.errors);
    g_string_free(worker->unsent, TRUE);
    g_string_free(worker->unread, TRUE);
    g_free(worker->key);
    g_free(worker);
}

LpWorker *
lp_worker_idle(const char *key)
{
    for (GList *link = idle.head; link != NULL; link = link->next) {
        LpWorker *worker = link->data;

        if (!lp_equal(worker->key, key))
            continue;
        g_queue_delete_link(&idle, link);
        /* An idle world has nothing to say, unless it has ended. */
        if (poll(&(struct pollfd){ worker->jail.output, POLLIN, 0 }, 1, 0) == 0)
            return worker;
        lp_worker_end(worker, NULL);
        break;
    }
    return NULL;
}

void
lp_worker_rest(LpWorker *worker, guint most)
{
    g_queue_push_head(&idle, worker);
    while (idle.length > most)
        lp_worker_end(g_queue_pop_tail(&idle), NULL);
}

void
lp_workers_end_idle(void)
{
    while (idle.length > 0)
        lp_worker_end(g_queue_pop_tail(&idle), NULL);
}

void
lp_worker_watch(const LpWorker *worker, struct pollfd watches[LP_WORKER_WATCHES])
{
    watches[0] = (struct pollfd){ worker->jail.output, POLLIN, 0 };
    watches[1] = (struct pollfd){ worker->unsent->len > 0 ? worker->input : -1, POLLOUT, 0 };
}

bool
lp_worker_attend(LpWorker *worker, const struct pollfd watches[LP_WORKER_WATCHES],
                 void (*take)(const char *line, void *data), void *data)
{
    if (watches[1].revents != 0) {
        ssize_t sent = send(worker->input, worker->unsent->str, worker->unsent->len,
                            MSG_DONTWAIT | MSG_NOSIGNAL);

        /* If the world has gone, its output says so. */
        g_string_erase(worker->unsent, 0, sent < 0 && errno == EAGAIN ? 0 : sent);
    }
    if (watches[0].revents == 0)
        return g_get_monotonic_time() - worker->heard < SILENCE;

    bool open = lp_read_more(worker->jail.output, worker->unread) && worker->unread->len < MAX_LINE;
    worker->heard = g_get_monotonic_time();
    lp_take_lines(worker->unread, take, data);
    return open;
}
