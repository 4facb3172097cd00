#include "tests/e2e/browser.h"

#include "reports/formats.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    GPid pid;
    FILE *commands;
    FILE *messages;
    int last_id;
    char *session;
    bool loaded;
    GString *noise;
} browser;

static void
note_event(const cJSON *message)
{
    static const char *const noisy[] = { "Runtime.exceptionThrown", "Runtime.consoleAPICalled",
                                         "Log.entryAdded", "Page.javascriptDialogOpening", NULL };
    const char *method = lp_json_string(message, "method");
    const cJSON *parameters = lp_json_get(message, "params");
    const char *url = lp_json_string(lp_json_get(parameters, "request"), "url");

    browser.loaded |= lp_equal(method, "Page.loadEventFired");
    if ((method != NULL && g_strv_contains(noisy, method)) ||
        (url != NULL && !g_str_has_prefix(url, "data:") &&
         !lp_is(parameters, "documentURL", url))) {
        g_autofree char *text = lp_json_print(message);

        g_string_append_printf(browser.noise, "%s\n", text);
    }
}

static cJSON *
next_message(void)
{
    g_autofree char *text = NULL;
    size_t size = 0;

    if (getdelim(&text, &size, '\0', browser.messages) < 0)
        fail_msg("the browser has gone");

    cJSON *message = cJSON_Parse(text);
    note_event(message);
    return message;
}

/* Takes `parameters`. */
static cJSON *
send_command(const char *method, cJSON *parameters)
{
    g_autoptr(cJSON) command = cJSON_CreateObject();

    cJSON_AddNumberToObject(command, "id", ++browser.last_id);
    lp_json_set_text(command, "method", method);
    lp_json_set(command, "params", parameters);
    if (browser.session != NULL)
        lp_json_set_text(command, "sessionId", browser.session);

    g_autofree char *text = lp_json_print(command);
    fwrite(text, 1, strlen(text) + 1, browser.commands);
    fflush(browser.commands);
    for (;;) {
        g_autoptr(cJSON) message = next_message();

        if (lp_json_int(message, "id", 0) != browser.last_id)
            continue;
        if (lp_json_get(message, "error") != NULL)
            fail_msg("%s: %s", method, lp_json_print(message));
        return cJSON_DetachItemFromObject(message, "result");
    }
}

cJSON *
browser_call(const char *method, const char *parameters)
{
    return send_command(method, lp_skeleton(parameters));
}

static void
launch(void)
{
    g_autofree char *profile = g_strconcat("--user-data-dir=", fixture_path("profile"), NULL);
    g_auto(GStrv) environment = g_environ_setenv(e2e_tool_environment(), "TMPDIR", "/tmp", true);
    const char *argv[] = { g_getenv("LAYERPROOF_BROWSER") != NULL ? g_getenv("LAYERPROOF_BROWSER")
                                                                  : "chromium",
                           "--headless",
                           "--disable-gpu",
                           "--disable-quic",
                           "--no-first-run",
                           "--disable-background-networking",
                           "--disable-component-update",
                           "--disable-sync",
                           "--remote-debugging-pipe",
                           profile,
                           geteuid() == 0 ? "--no-sandbox" : NULL,
                           NULL };
    g_autoptr(GError) error = NULL;
    int down[2];
    int up[2];

    assert_int_equal(pipe2(down, O_CLOEXEC) | pipe2(up, O_CLOEXEC), 0);
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, argv, (const char *const *)environment,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
            NULL, -1, -1, -1, (int[]){ down[0], up[1] }, (int[]){ 3, 4 }, 2, &browser.pid, NULL,
            NULL, NULL, &error))
        fail_msg("%s: run scripts/setup", error->message);
    close(down[0]);
    close(up[1]);
    browser.commands = fdopen(down[1], "w");
    browser.messages = fdopen(up[0], "r");
}

void
browser_start(void)
{
    static const char *const domains[] = { "Page.enable", "Runtime.enable", "Log.enable",
                                           "Network.enable" };

    browser.noise = g_string_new(NULL);
    launch();

    cJSON *target = browser_call("Target.createTarget", "{'url':'about:blank'}");
    cJSON_AddTrueToObject(target, "flatten");

    g_autoptr(cJSON) attached = send_command("Target.attachToTarget", target);
    browser.session = g_strdup(lp_json_string(attached, "sessionId"));
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
        cJSON_Delete(browser_call(domains[i], "{}"));
}

/* It ends when its pipe does. */
void
browser_stop(void)
{
    fclose(browser.commands);
    waitpid(browser.pid, NULL, 0);
    fclose(browser.messages);
    g_clear_pointer(&browser.session, g_free);
    g_string_free(browser.noise, TRUE);
}

void
browser_open(const char *path)
{
    cJSON *parameters = cJSON_CreateObject();

    lp_view_take(parameters, "url", g_filename_to_uri(path, NULL, NULL));
    browser.loaded = false;
    cJSON_Delete(send_command("Page.navigate", parameters));
    while (!browser.loaded)
        cJSON_Delete(next_message());
}

void
browser_expect(const char *expression, const char *glob)
{
    cJSON *parameters = cJSON_CreateObject();

    lp_view_take(parameters, "expression", g_strdup_printf("String(%s)", expression));

    g_autoptr(cJSON) result = send_command("Runtime.evaluate", parameters);
    const char *value = lp_json_string(lp_json_get(result, "result"), "value");
    if (value == NULL || !g_pattern_match_simple(glob, value))
        fail_msg("%s gives %.2000s, not %s", expression, lp_json_print(result), glob);
}

void
browser_press(const char *key, int code, const char *text)
{
    static const char *const types[] = { "keyDown", "keyUp" };

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autofree char *parameters =
            g_strdup_printf("{'type':'%s','key':'%s','windowsVirtualKeyCode':%d,'text':'%s'}",
                            types[i], key, code, text);

        cJSON_Delete(browser_call("Input.dispatchKeyEvent", parameters));
    }
}

void
browser_assert_quiet(void)
{
    /* Events arrive in order, so a round trip collects those that are on their way. */
    browser_expect("1", "1");
    assert_string_equal(browser.noise->str, "");
}
