#include "base/stream.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

bool
lp_read_more(int fd, GString *buffer)
{
    char chunk[65536];
    ssize_t count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));

    g_string_append_len(buffer, chunk, MAX(count, 0));
    return count > 0;
}

void
lp_take_lines(GString *buffer, void (*take)(const char *line, void *data), void *data)
{
    char *line = buffer->str;

    for (char *end; (end = memchr(line, '\n', buffer->str + buffer->len - line)) != NULL;
         line = end + 1) {
        *end = '\0';
        take(line, data);
    }
    g_string_erase(buffer, 0, line - buffer->str);
}

bool
lp_poll_until(struct pollfd *watches, nfds_t count, gint64 deadline)
{
    for (gint64 left; (left = deadline - g_get_monotonic_time()) > 0;)
        if (poll(watches, count, (int)MIN(left / 1000 + 1, G_MAXINT)) > 0)
            return true;
    return false;
}

int
lp_memory_file(const char *data, size_t size)
{
    int fd = memfd_create("layerproof", MFD_CLOEXEC);

    if (fd >= 0 && pwrite(fd, data, size, 0) != (ssize_t)size) {
        close(fd);
        return -1;
    }
    return fd;
}
