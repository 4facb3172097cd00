#include "client/slots.h"

#include "base/stream.h"
#include "client/model.h"
#include "client/step.h"
#include "world/layout.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* The slots whose arguments and environment have been captured. */
static GPtrArray *described;

void
lp_slots_forget(void)
{
    g_ptr_array_set_size(described, 0);
}

int
lp_slots_open(GError **error)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = LP_SLOT_SOCKET };
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    described = lp_strings_new();
    if (bind(fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    lp_fail(error, LP_ERROR_UNMEASURED, "%s: %s", LP_SLOT_SOCKET, g_strerror(errno));
    return -1;
}

static int
count_captures(const LpStep *step, const char *slot, const char *event)
{
    int count = 0;

    LP_JSON_EACH (capture, step->captures)
        count += lp_equal(lp_json_string(capture, "slot"), slot) &&
                 (event == NULL || lp_equal(lp_json_string(capture, "event"), event));
    return count;
}

/* A PermissionRequest hook's input has no id: it is for a waiting prompt with the same input. */
static LpStep *
find_step(GPtrArray *steps, const cJSON *input, const char *slot)
{
    const char *id = lp_json_string(input, "tool_use_id");
    LpStep *found = NULL;

    LP_EACH (LpStep, step, steps) {
        if (id != NULL
                ? lp_equal(step->id, id)
                : step->waiting != NULL && count_captures(step, slot, "PermissionRequest") == 0 &&
                      (found == NULL || cJSON_Compare(lp_json_get(step->prompt, "input"),
                                                      lp_json_get(input, "tool_input"), true)))
            found = step;
    }
    return found;
}

enum { FOLDER, INPUT, ARGUMENT_COUNT, SLOT };

static cJSON *
add_capture(LpStep *step, const char *slot, const char *folder, const char *text,
            const cJSON *input)
{
    cJSON *entry = lp_json_push(step->captures);

    lp_json_set_text(entry, "slot", slot);
    lp_json_set_text(entry, "event", lp_json_string(input, "hook_event_name"));
    lp_json_set_text(entry, "folder", folder);
    lp_json_set_text(entry, "input", text);
    return entry;
}

void
lp_slots_take_posts(const GPtrArray *steps)
{
    for (char **post; (post = lp_model_take_post()) != NULL; g_strfreev(post)) {
        g_autoptr(cJSON) input = cJSON_Parse(post[1]);
        g_autofree char *line = g_strconcat(post[1], "\n", NULL);
        LpStep *step = lp_step_named(steps, input);

        if (step != NULL)
            add_capture(step, post[0], lp_json_string(input, "cwd"), line, input);
    }
}

static void
capture(LpStep *step, const GPtrArray *fields, const cJSON *input)
{
    const char *const *field = (const char *const *)fields->pdata;
    int variables =
        MIN(SLOT + (int)g_ascii_strtoll(field[ARGUMENT_COUNT], NULL, 10), (int)fields->len);
    cJSON *entry = add_capture(step, field[SLOT], field[FOLDER], field[INPUT], input);

    if (lp_strings_have(described, field[SLOT]))
        return;
    lp_strings_add(described, field[SLOT]);
    lp_json_set(entry, "args", cJSON_CreateStringArray(field + SLOT + 1, variables - SLOT - 1));
    lp_json_set(entry, "variables",
                cJSON_CreateStringArray(field + variables, (int)fields->len - variables));
}

static void
send_answer(int fd, const cJSON *answer)
{
    const char *out = answer != NULL ? lp_json_string(answer, "out") : "";

    dprintf(fd, "%d %zu\n%s%s",
            lp_json_true(answer, "timed_out") ? -SIGSTOP : lp_json_int(answer, "status", 0),
            strlen(out), out, answer != NULL ? lp_json_string(answer, "err") : "");
}

void
lp_slots_serve(int slots, GPtrArray *steps)
{
    int fd = accept4(slots, NULL, NULL, SOCK_CLOEXEC);
    g_autoptr(GString) request = g_string_new(NULL);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();

    while (lp_read_more(fd, request))
        ;
    for (char *at = request->str; at < request->str + request->len; at += strlen(at) + 1)
        g_ptr_array_add(fields, at);

    g_autoptr(cJSON) input = fields->len > SLOT ? cJSON_Parse(fields->pdata[INPUT]) : NULL;
    LpStep *step =
        input != NULL && steps != NULL ? find_step(steps, input, fields->pdata[SLOT]) : NULL;
    const cJSON *answer = NULL;
    if (step != NULL) {
        const char *slot = fields->pdata[SLOT];

        answer = cJSON_GetArrayItem(lp_json_get(lp_json_get(step->call, "answers"), slot),
                                    count_captures(step, slot, NULL));
        capture(step, fields, input);
    }
    send_answer(fd, answer);
    close(fd);
}
