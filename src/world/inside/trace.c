/* A seccomp filter belongs to a thread and to its children. One thread has the filter and starts
 * programs, another answers its notifications, and the main thread stays free of both. */
#include "world/inside/trace.h"

#include "world/inside/usage.h"
#include "world/jail.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* From Linux 6.6: wake the listener on the caller's core, which makes a notification cheap. */
#define SET_LISTENER_FLAGS SECCOMP_IOW(4, __u64)
#define WAKE_ON_SAME_CORE 1

enum { LOOK = 0, READ = 1, WRITE = 2, LIST = 4, MISSING = 8, OPEN = 16, CONNECT = 32 };

/* `path` is the argument that holds it. In the *at calls, its folder is the argument before. */
static const struct {
    int number;
    int path;
    int use;
} calls[] = {
    { SYS_openat, 1, OPEN },     { SYS_newfstatat, 1, LOOK }, { SYS_statx, 1, LOOK },
    { SYS_faccessat, 1, LOOK },  { SYS_faccessat2, 1, LOOK }, { SYS_readlinkat, 1, LOOK },
    { SYS_execve, 0, READ },     { SYS_execveat, 1, READ },   { SYS_openat2, 1, READ | WRITE },
    { SYS_chdir, 0, LOOK },      { SYS_mkdirat, 1, WRITE },   { SYS_unlinkat, 1, WRITE },
    { SYS_renameat, 3, WRITE },  { SYS_renameat2, 3, WRITE }, { SYS_fchmodat, 1, WRITE },
    { SYS_symlinkat, 2, WRITE }, { SYS_linkat, 3, WRITE },    { SYS_mknodat, 1, WRITE },
    { SYS_truncate, 0, WRITE },  { SYS_utimensat, 1, WRITE }, { SYS_connect, 1, CONNECT },
#ifdef SYS_open
    { SYS_open, 0, OPEN },       { SYS_stat, 0, LOOK },       { SYS_lstat, 0, LOOK },
    { SYS_access, 0, LOOK },     { SYS_readlink, 0, LOOK },   { SYS_mkdir, 0, WRITE },
    { SYS_unlink, 0, WRITE },    { SYS_rmdir, 0, WRITE },     { SYS_chmod, 0, WRITE },
    { SYS_creat, 0, WRITE },     { SYS_rename, -1, WRITE },   { SYS_symlink, -1, WRITE },
    { SYS_link, -1, WRITE },
#endif
};

/* A program that touches more than this is cleaned up after, but not recorded further. */
#define MAX_PATHS 20000

static struct {
    const cJSON *job;
    int listener;
    GAsyncQueue *requests;
    GAsyncQueue *replies;
    GMutex lock; /* For the rest. */
    GTree *paths;
    GPtrArray *programs;
    GHashTable *system_files;
    bool wrote;
    bool network;
    bool refused_memory;
} tracer;

typedef struct {
    void (*function)(void *data);
    void *data;
} Request;

static ssize_t
read_memory(pid_t pid, __u64 address, void *buffer, size_t size)
{
    /* Two parts, since a read is cut short only between parts and the next page may be unmapped. */
    size_t first = MIN(size, 4096 - address % 4096);
    struct iovec here = { buffer, size };
    struct iovec there[] = { { (void *)address, first },
                             { (void *)(address + first), size - first } };

    return process_vm_readv(pid, &here, 1, there, 2, 0);
}

static char *
read_path(const struct seccomp_notif *note, int argument)
{
    char path[PATH_MAX];
    ssize_t size = read_memory((pid_t)note->pid, note->data.args[ABS(argument)], path, sizeof path);

    if (size <= 0 || path[0] == '\0' || memchr(path, '\0', size) == NULL)
        return NULL;
    if (path[0] == '/')
        return g_canonicalize_filename(path, "/");

    int folder = argument > 0 ? (int)note->data.args[argument - 1] : AT_FDCWD;
    g_autofree char *link = folder == AT_FDCWD
                                ? g_strdup_printf("/proc/%u/cwd", note->pid)
                                : g_strdup_printf("/proc/%u/fd/%d", note->pid, folder);
    g_autofree char *base = g_file_read_link(link, NULL);
    return base != NULL && base[0] == '/' ? g_canonicalize_filename(path, base) : NULL;
}

static int
use_of_open(__u64 flags)
{
    if (flags & O_PATH)
        return LOOK;
    if (flags & O_DIRECTORY)
        return LIST;
    return ((flags & O_ACCMODE) != O_WRONLY && !(flags & O_TRUNC) ? READ : LOOK) |
           ((flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT) ? WRITE : LOOK);
}

static bool
is_below_any(const char *path, const char *key)
{
    LP_JSON_EACH (folder, lp_json_get(tracer.job, key))
        if (!lp_equal(folder->valuestring, "/") && lp_path_below(path, folder->valuestring) != NULL)
            return true;
    return false;
}

static bool
is_read_only(const char *path)
{
    return is_below_any(path, "binds") || (lp_jail_is_system(path) && !is_below_any(path, "roots"));
}

/* The error that the job wants a call on `path` to meet, or 0. */
static int
fault_for(const char *path, int number)
{
    const char *missing = lp_json_string(tracer.job, "missing");
    const char *unrunnable = lp_json_string(tracer.job, "unrunnable");

    if (missing != NULL && g_str_has_suffix(path, missing))
        return ENOENT;
    return number == SYS_execve && lp_equal(path, unrunnable) ? EACCES : 0;
}

static void
note_path(char *taken, int use)
{
    g_autofree char *path = taken;
    struct stat status;
    void *known = NULL;

    if (lp_path_below(path, "/proc") ||
        (lp_path_below(path, "/dev") && !lp_path_below(path, "/dev/shm")) ||
        lp_path_below(path, "/sys"))
        return;
    if (is_read_only(path)) {
        if (g_hash_table_size(tracer.system_files) < MAX_PATHS)
            g_hash_table_add(tracer.system_files, g_steal_pointer(&path));
        return;
    }
    tracer.wrote |= (use & WRITE) != 0;
    if (!g_tree_lookup_extended(tracer.paths, path, NULL, &known) && stat(path, &status) != 0)
        use |= MISSING;
    if (g_tree_nnodes(tracer.paths) < MAX_PATHS)
        g_tree_insert(tracer.paths, g_steal_pointer(&path),
                      GINT_TO_POINTER(use | GPOINTER_TO_INT(known)));
}

static int
note_call(const struct seccomp_notif *note)
{
    size_t i = 0;

    /* A runtime that only reserves addresses has another way if it is refused. */
    if (note->data.nr == SYS_mmap) {
        tracer.refused_memory |= note->data.args[1] >= LP_HARD_DATA_BYTES &&
                                 (note->data.args[2] & PROT_WRITE) &&
                                 !(note->data.args[3] & (MAP_NORESERVE | MAP_SHARED));
        return 0;
    }
    while (calls[i].number != note->data.nr)
        i++;
    if (calls[i].use == CONNECT) {
        sa_family_t family = AF_UNSPEC;

        read_memory((pid_t)note->pid, note->data.args[1], &family, sizeof family);
        tracer.network |= family == AF_INET || family == AF_INET6;
        return 0;
    }

    char *path = read_path(note, calls[i].path);
    if (path == NULL)
        return 0;

    int fault = fault_for(path, note->data.nr);
    if (note->data.nr == SYS_execve && access(path, X_OK) == 0)
        lp_strings_add(tracer.programs, path);
    note_path(path, calls[i].use == OPEN ? use_of_open(note->data.args[calls[i].path + 1])
                                         : calls[i].use);
    return fault;
}

static void *
listen_forever(void *unused)
{
    for (;;) {
        struct seccomp_notif note = { 0 };

        if (ioctl(tracer.listener, SECCOMP_IOCTL_NOTIF_RECV, &note) != 0)
            continue;
        g_mutex_lock(&tracer.lock);
        int fault = note_call(&note);
        g_mutex_unlock(&tracer.lock);
        ioctl(tracer.listener, SECCOMP_IOCTL_NOTIF_SEND,
              &(struct seccomp_notif_resp){
                  .id = note.id,
                  .error = -fault,
                  .flags = fault != 0 ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE });
    }
    return unused;
}

static int
install_filter(void)
{
    enum { COUNT = G_N_ELEMENTS(calls) };
    struct sock_filter filter[COUNT + 9] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        /* Of mappings, only those whose length needs its upper 32 bits. */
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1]) + 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, COUNT + 3, COUNT + 4),
        /* The C library's fstat is newfstatat with an empty path, and half of all calls. */
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_newfstatat, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[3])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, AT_EMPTY_PATH, COUNT, COUNT + 1),
        [COUNT + 7] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    };

    for (int i = 0; i < COUNT; i++)
        filter[7 + i] =
            (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i].number, COUNT - i, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                        &(struct sock_fprog){ G_N_ELEMENTS(filter), filter });
}

static void *
serve_requests(void *unused)
{
    tracer.listener = install_filter();
    tracer.listener = tracer.listener < 0 ? -errno : tracer.listener;
    for (;;) {
        g_async_queue_push(tracer.replies, &tracer);

        const Request *request = g_async_queue_pop(tracer.requests);
        request->function(request->data);
    }
    return unused;
}

static int
compare_paths(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strcmp(a, b);
}

bool
lp_trace_start(const cJSON *job, GError **error)
{
    tracer.job = job;
    tracer.programs = lp_strings_new();
    tracer.requests = g_async_queue_new();
    tracer.replies = g_async_queue_new();
    tracer.paths = g_tree_new_full(compare_paths, NULL, g_free, NULL);
    tracer.system_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_thread_unref(g_thread_new("traced", serve_requests, NULL));
    g_async_queue_pop(tracer.replies);
    if (tracer.listener < 0)
        return lp_fail(error, LP_ERROR_UNMEASURED,
                       "can't watch which files a hook reads (seccomp notifications: %s)",
                       g_strerror(-tracer.listener));
    ioctl(tracer.listener, SET_LISTENER_FLAGS, WAKE_ON_SAME_CORE);
    g_thread_unref(g_thread_new("listener", listen_forever, NULL));
    return true;
}

void
lp_trace_call(void (*function)(void *data), void *data)
{
    g_async_queue_push(tracer.requests, &(Request){ function, data });
    g_async_queue_pop(tracer.replies);
}

static gboolean
add_path(void *path, void *value, void *paths)
{
    char letters[5] = "";
    size_t count = 0;

    for (int bit = 0; bit < 4; bit++)
        if (GPOINTER_TO_INT(value) & 1 << bit)
            letters[count++] = "rwl?"[bit];
    cJSON_AddStringToObject(paths, path, letters);
    return FALSE;
}

LpTrace
lp_trace_take(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracer.lock);
    LpTrace trace = { cJSON_CreateObject(), lp_json_strings(tracer.programs), tracer.wrote,
                      tracer.network };

    g_tree_foreach(tracer.paths, add_path, trace.paths);
    g_tree_remove_all(tracer.paths);
    g_ptr_array_set_size(tracer.programs, 0);
    tracer.wrote = tracer.network = false;
    return trace;
}

bool
lp_trace_take_refused_memory(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracer.lock);
    bool refused = tracer.refused_memory;

    tracer.refused_memory = false;
    return refused;
}

cJSON *
lp_trace_system_files(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracer.lock);
    guint count = 0;
    g_autofree void **paths = g_hash_table_get_keys_as_array(tracer.system_files, &count);

    return cJSON_CreateStringArray((const char *const *)paths, (int)count);
}
