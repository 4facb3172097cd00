#include "world/inside/watch.h"

#include "base/stream.h"

#include <errno.h>
#include <sys/inotify.h>

/* Closing an instance waits on the kernel, so one serves for the life of the world. */
static int instance = -1;
static GArray *watches;
static bool complete;

/* Removing a watch is an event too. One with a name is about something in a watched folder, such
 * as the client's own files in home. */
static bool
take_events(void)
{
    g_autoptr(GString) events = g_string_new(NULL);
    struct inotify_event event;
    bool opened = false;

    while (lp_read_more(instance, events))
        ;
    for (size_t at = 0; at < events->len; at += sizeof event + event.len) {
        memcpy(&event, events->str + at, sizeof event);
        opened |= event.mask != IN_IGNORED && event.len == 0;
    }
    return opened;
}

static bool
stop(void)
{
    for (guint i = 0; i < watches->len; i++)
        inotify_rm_watch(instance, g_array_index(watches, int, i));
    g_array_set_size(watches, 0);
    return instance >= 0 && take_events();
}

void
lp_watch_start(const cJSON *paths)
{
    if (watches == NULL)
        watches = g_array_new(false, false, sizeof(int));
    /* A call that failed has left its own. */
    stop();
    complete = lp_json_first(paths) != NULL;
    if (complete && instance < 0)
        instance = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    LP_JSON_EACH (path, paths) {
        int watch = inotify_add_watch(instance, path->valuestring, IN_OPEN);

        g_array_append_val(watches, watch);
        complete &= watch >= 0 || errno == ENOENT;
    }
}

void
lp_watch_end(cJSON *result)
{
    bool opened = stop();

    if (opened || complete)
        cJSON_AddBoolToObject(result, "opened", opened);
}
