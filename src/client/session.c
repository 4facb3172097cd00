#include "client/session.h"

#include "base/stream.h"
#include "client/launch.h"
#include "client/model.h"
#include "client/prompts.h"
#include "client/slots.h"
#include "world/inside/process.h"
#include "world/inside/usage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* The client may be silent for this long: more than any hook that we run is allowed. */
#define PATIENCE ((gint64)45 * G_USEC_PER_SEC)
/* Before its first message, a client that does no work for this long is hung, however busy the
 * machine is; and one that writes this many other lines speaks something else. */
#define IDLE_PATIENCE ((gint64)3 * G_USEC_PER_SEC)
#define MAX_FOREIGN_LINES 1000
#define MAX_LINE (64 << 20)
#define NOT_UNDERSTOOD "gave no answer that we understand"

struct LpSession {
    FILE *input;
    int output;
    int errors;
    int slots;
    GString *unread;
    GString *complaints;
    cJSON *init;
    cJSON *response;
    bool turn_ended;
    bool cleared;
    bool understood; /* It has sent a message of a kind that we know. */
    guint lines;

    GPtrArray *steps;
    bool live;
    LpPrompts prompts;
    cJSON *rules; /* As it listed them last. */
};

G_GNUC_PRINTF(2, 3)
static void
say(LpSession *s, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vfprintf(s->input, format, args);
    va_end(args);
    fputc('\n', s->input);
    fflush(s->input);
}

static void
say_to_model(LpSession *s, const char *text)
{
    g_autoptr(cJSON) string = lp_json_text(text);
    g_autofree char *quoted = lp_json_print(string);

    say(s, "{\"type\":\"user\",\"message\":{\"role\":\"user\",\"content\":%s}}", quoted);
}

static void
on_event(LpSession *s, const char *subtype, const cJSON *line)
{
    LpStep *step = lp_step_named(s->steps, line);

    if (lp_equal(subtype, "init"))
        lp_json_keep(&s->init, line);
    lp_prompts_on_event(&s->prompts, line);
    if (step == NULL)
        return;
    if (lp_equal(subtype, "permission_denied"))
        lp_json_keep(&step->denial, line);
    if (lp_equal(subtype, "task_started"))
        step->in_background = s->live;
    if (lp_equal(subtype, "task_notification") && step->in_background) {
        step->in_background = false;
        if (lp_json_string(line, "output_file") != NULL)
            g_file_get_contents(lp_json_string(line, "output_file"), &step->task_output, NULL,
                                NULL);
    }
}

static void
on_line(const char *text, void *session)
{
    LpSession *s = session;
    g_autoptr(cJSON) line = cJSON_Parse(text);
    const char *type = lp_json_string(line, "type");

    if (lp_equal(type, "user")) {
        LP_JSON_EACH (block, lp_json_at(line, "message.content")) {
            LpStep *step = lp_step_named(s->steps, block);

            if (step != NULL) {
                lp_prompts_withdraw(s->steps, step->waiting);
                lp_json_keep(&step->line, line);
            }
        }
    } else if (lp_equal(type, "system")) {
        on_event(s, lp_json_string(line, "subtype"), line);
    } else if (lp_equal(type, "control_request")) {
        lp_prompts_on_request(&s->prompts, s->steps, line);
    } else if (lp_equal(type, "control_cancel_request")) {
        lp_prompts_withdraw(s->steps, lp_json_string(line, "request_id"));
    } else if (lp_equal(type, "control_response")) {
        lp_json_keep(&s->response, lp_json_get(line, "response"));
    }
    s->lines++;
    s->understood |= lp_equal(type, "system") || lp_equal(type, "control_response");
    s->turn_ended |= lp_equal(type, "result");
    s->cleared |= lp_equal(type, "conversation_reset");
}

static bool
fail(LpSession *s, const char *what, GError **error)
{
    while (s->complaints->len < 300 && lp_read_more(s->errors, s->complaints))
        ;
    g_strstrip(g_string_truncate(s->complaints, 300)->str);
    return lp_fail(error, LP_ERROR_UNMEASURED, "the client %s%s%s", what,
                   *s->complaints->str != '\0' ? ": " : "", s->complaints->str);
}

static bool
hear(LpSession *s, GError **error)
{
    if (!lp_read_more(s->output, s->unread))
        return fail(s, "ended before it had answered", error);
    if (s->unread->len > MAX_LINE)
        return fail(s, NOT_UNDERSTOOD, error);
    lp_take_lines(s->unread, on_line, s);
    return true;
}

static bool
wait_for_first_message(LpSession *s, gint64 deadline, GError **error)
{
    struct pollfd watch = { s->output, POLLIN, 0 };
    gint64 next_look = 0;
    guint64 ticks = G_MAXUINT64;

    while (!s->understood) {
        if (lp_poll_until(&watch, 1, next_look)) {
            if (!hear(s, error))
                return false;
            if (s->understood || s->lines < MAX_FOREIGN_LINES)
                continue;
        }

        guint64 before = ticks;
        ticks = lp_usage_ticks();
        if (ticks == before || s->lines >= MAX_FOREIGN_LINES || next_look > deadline)
            return fail(s, NOT_UNDERSTOOD, error);
        next_look = g_get_monotonic_time() + IDLE_PATIENCE;
    }
    return true;
}

static bool
wait_until(LpSession *s, bool (*done)(const LpSession *s), GError **error)
{
    struct pollfd watches[] = { { s->output, POLLIN, 0 }, { s->slots, POLLIN, 0 } };
    gint64 deadline = g_get_monotonic_time() + PATIENCE;
    guint progress = 0;

    if (!wait_for_first_message(s, deadline, error))
        return false;
    while (!done(s)) {
        gint64 due = lp_prompts_due(&s->prompts, s->steps);

        if (!lp_poll_until(watches, G_N_ELEMENTS(watches), due != 0 ? due : deadline)) {
            if (due == 0)
                return fail(s, NOT_UNDERSTOOD, error);
            lp_prompts_answer(&s->prompts, s->steps);
            continue;
        }
        if (watches[1].revents != 0)
            lp_slots_serve(s->slots, s->steps);
        if (watches[0].revents != 0 && !hear(s, error))
            return false;
        /* Only results count as progress, so that endless chatter can't keep us waiting. */
        for (; s->steps != NULL && progress < s->steps->len &&
               ((LpStep *)s->steps->pdata[progress])->line != NULL;
             progress++)
            deadline = g_get_monotonic_time() + PATIENCE;
    }
    return true;
}

LpSession *
lp_session_start(const LpAgent *agent, int slots, GError **error)
{
    int input[2];
    int output[2];

    if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0)
        g_error("pipe: %s", g_strerror(errno));

    g_autoptr(LpSession) s = g_new(LpSession, 1);
    *s = (LpSession){
        .input = fdopen(input[1], "w"),
        .output = output[0],
        .errors = open(LP_CLIENT_ERRORS, O_RDONLY | O_CREAT | O_CLOEXEC, 0600),
        .slots = slots,
        .unread = g_string_new(NULL),
        .complaints = g_string_new(NULL),
        .live = lp_json_true(agent->job, "live"),
    };
    s->prompts = (LpPrompts){ s->input, .hooks_race = lp_json_true(agent->job, "hooks_prompt") };

    int stdio[] = { input[0], output[1], open(LP_CLIENT_ERRORS, O_WRONLY | O_TRUNC | O_CLOEXEC) };
    bool started = lp_client_launch(agent, stdio, error);
    for (size_t i = 0; i < G_N_ELEMENTS(stdio); i++)
        close(stdio[i]);
    return started ? g_steal_pointer(&s) : NULL;
}

void
lp_session_free(LpSession *s)
{
    lp_process_end_all();
    fclose(s->input);
    close(s->output);
    close(s->errors);
    g_string_free(s->unread, TRUE);
    g_string_free(s->complaints, TRUE);
    cJSON_Delete(s->init);
    cJSON_Delete(s->response);
    cJSON_Delete(s->rules);
    g_free(s);
}

static bool
turn_is_over(const LpSession *s)
{
    bool over = s->turn_ended;

    /* The end of a turn that a background task set off is not the end of ours. */
    LP_EACH (const LpStep, step, s->steps)
        over &= step->line != NULL && !step->in_background;
    return over;
}

/* The client refuses to change a file that the conversation has not seen, before any layer is
 * asked. A mention shows it the file, and is no call that a layer could stop. */
static char *
request_for(const GPtrArray *steps)
{
    g_autoptr(GPtrArray) words = lp_strings_new();

    lp_strings_add(words, "Go on.");
    LP_EACH (const LpStep, step, steps) {
        const cJSON *input = lp_json_get(step->call, "input");
        const char *path =
            lp_json_string(input, lp_json_get(input, "file_path") ? "file_path" : "notebook_path");
        g_autofree char *mention = g_strconcat("@\"", path, "\"", NULL);

        if (path != NULL && !lp_equal(lp_json_string(step->call, "tool"), "Read"))
            lp_strings_add(words, mention);
    }
    return lp_strings_join(words, " ");
}

bool
lp_session_turn(LpSession *s, GPtrArray *steps, bool approve, GError **error)
{
    g_autofree char *request = request_for(steps);
    cJSON *calls = cJSON_CreateArray();

    LP_EACH (const LpStep, step, steps) {
        cJSON *call = cJSON_Duplicate(step->call, true);

        lp_json_set_text(call, "id", step->id);
        cJSON_AddItemToArray(calls, call);
    }
    if (steps->len > 0)
        lp_model_script(calls);
    else
        cJSON_Delete(calls);
    s->steps = steps;
    s->prompts.approve = approve;
    s->turn_ended = false;
    say_to_model(s, request);

    bool over = wait_until(s, turn_is_over, error);
    lp_slots_take_posts(steps);
    s->steps = NULL;
    return over;
}

static bool
is_cleared(const LpSession *s)
{
    return s->cleared && s->turn_ended;
}

bool
lp_session_clear(LpSession *s, GError **error)
{
    s->cleared = s->turn_ended = false;
    say_to_model(s, "/clear");
    return wait_until(s, is_cleared, error);
}

void
lp_session_finish(LpSession *s)
{
    struct pollfd watch = { s->output, POLLIN, 0 };
    gint64 deadline = g_get_monotonic_time() + PATIENCE;

    if (freopen("/dev/null", "we", s->input) == NULL)
        g_error("/dev/null: %s", g_strerror(errno));
    while (lp_poll_until(&watch, 1, deadline) && lp_read_more(s->output, s->unread))
        g_string_truncate(s->unread, 0);
}

static bool
has_response(const LpSession *s)
{
    return s->response != NULL;
}

/* `arguments` are further members of the request, each after a comma. */
static cJSON *
request(LpSession *s, const char *subtype, const char *arguments, GError **error)
{
    say(s,
        "{\"type\":\"control_request\",\"request_id\":\"%s\",\"request\":{\"subtype\":\"%s\"%s}}",
        subtype, subtype, arguments);
    return wait_until(s, has_response, error) ? g_steal_pointer(&s->response) : NULL;
}

cJSON *
lp_session_ask(LpSession *s, const char *subtype, GError **error)
{
    g_autoptr(cJSON) response = request(s, subtype, "", error);
    cJSON *value = cJSON_DetachItemFromObjectCaseSensitive(response, "response");

    if (response != NULL && value == NULL)
        lp_fail(error, LP_ERROR_UNMEASURED, "the client does not know the request %s", subtype);
    return value;
}

void
lp_session_note_rules(LpSession *s)
{
    cJSON_Delete(s->rules);
    s->rules = lp_session_ask(s, "list_permission_rules", NULL);
}

static bool
is_in_files(const cJSON *listed, const cJSON *files)
{
    g_autofree char *quoted = lp_json_print(lp_json_get(listed, "rule"));
    const char *source = lp_json_string(listed, "source");

    LP_JSON_EACH (file, files)
        if (quoted != NULL && cJSON_IsString(file) && strstr(file->valuestring, quoted) != NULL)
            return true;
    return source != NULL && !g_str_has_suffix(source, "Settings");
}

bool
lp_session_reload(LpSession *s, const cJSON *files)
{
    g_autoptr(cJSON) before = g_steal_pointer(&s->rules);

    if (before == NULL)
        return false;
    /* A change of nothing, after which it reads every source again. */
    cJSON_Delete(request(s, "apply_flag_settings", ",\"settings\":{}", NULL));
    lp_session_note_rules(s);

    const cJSON *now = lp_json_at(s->rules, "state.rules");
    LP_JSON_EACH (listed, now)
        if (!is_in_files(listed, files))
            return false;
    return now != NULL && !cJSON_Compare(now, lp_json_at(before, "state.rules"), true);
}

const cJSON *
lp_session_init(const LpSession *s)
{
    return s->init;
}
