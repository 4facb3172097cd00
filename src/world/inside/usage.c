#include "world/inside/usage.h"

#include <mntent.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MAX_PROCESSES 300
#define MAX_MEMORY_GIB 1
#define MAX_FILES_MIB 256

/* Columns of /proc/PID/stat, counted from the end of the name, and of /proc/PID/statm. */
enum { USER_TICKS = 12, SYSTEM_TICKS = 13, THREADS = 18 };
enum { RESIDENT_PAGES = 1, SHARED_PAGES = 2 };

typedef struct {
    guint64 threads;
    guint64 pages;
    guint64 ticks;
} Usage;

/* Empty if the process has gone. Its name, in brackets, may hold anything. */
static GStrv
read_columns(const char *pid, const char *file)
{
    g_autofree char *path = g_build_filename("/proc", pid, file, NULL);
    g_autofree char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        return g_new0(char *, 1);

    const char *name_end = strrchr(text, ')');
    return g_strsplit(name_end != NULL ? name_end : text, " ", -1);
}

static guint64
column(GStrv columns, guint index)
{
    return index < g_strv_length(columns) ? g_ascii_strtoull(columns[index], NULL, 10) : 0;
}

static Usage
sum_processes(void)
{
    g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
    Usage usage = { 0 };

    for (const char *pid; folder != NULL && (pid = g_dir_read_name(folder)) != NULL;) {
        if (!g_ascii_isdigit(*pid) || lp_equal(pid, "1"))
            continue;

        g_auto(GStrv) status = read_columns(pid, "stat");
        g_auto(GStrv) memory = read_columns(pid, "statm");
        usage.threads += column(status, THREADS);
        usage.ticks += column(status, USER_TICKS) + column(status, SYSTEM_TICKS);
        usage.pages += column(memory, RESIDENT_PAGES) - column(memory, SHARED_PAGES);
    }
    return usage;
}

static GPtrArray *
writable_file_systems(void)
{
    GPtrArray *folders = lp_strings_new();
    FILE *mounts = setmntent("/proc/self/mounts", "re");

    for (struct mntent *mount; mounts != NULL && (mount = getmntent(mounts)) != NULL;)
        if (lp_equal(mount->mnt_type, "tmpfs") && hasmntopt(mount, MNTOPT_RW) != NULL &&
            g_file_test(mount->mnt_dir, G_FILE_TEST_IS_DIR))
            lp_strings_add(folders, mount->mnt_dir);
    if (mounts != NULL)
        endmntent(mounts);
    return folders;
}

static guint64
bytes_in_files(void)
{
    static GPtrArray *folders;
    struct statvfs status;
    guint64 bytes = 0;

    if (folders == NULL)
        folders = writable_file_systems();
    LP_EACH (const char, folder, folders)
        if (statvfs(folder, &status) == 0)
            bytes += (status.f_blocks - status.f_bfree) * status.f_frsize;
    return bytes;
}

const char *
lp_usage_excess(void)
{
    Usage usage = sum_processes();

    if (usage.threads > MAX_PROCESSES)
        return "had more than " G_STRINGIFY(MAX_PROCESSES) " processes at once";
    if (usage.pages * getpagesize() > (guint64)MAX_MEMORY_GIB << 30)
        return "used more than " G_STRINGIFY(MAX_MEMORY_GIB) " GiB of memory";
    if (bytes_in_files() > (guint64)MAX_FILES_MIB << 20)
        return "filled more than " G_STRINGIFY(MAX_FILES_MIB) " MiB with files";
    return NULL;
}

guint64
lp_usage_ticks(void)
{
    return sum_processes().ticks;
}
