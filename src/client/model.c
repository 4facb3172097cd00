#include "client/model.h"

#include "world/layout.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <unistd.h>

#define MCP_PATH "/mcp/"

static GAsyncQueue *turns;
static GAsyncQueue *posts;

char **
lp_model_take_post(void)
{
    return g_async_queue_try_pop(posts);
}

void
lp_model_script(cJSON *calls)
{
    cJSON_Delete(g_async_queue_try_pop(turns));
    g_async_queue_push(turns, calls);
}

G_GNUC_PRINTF(3, 4)
static void
add_event(GString *stream, const char *type, const char *format, ...)
{
    va_list args;

    g_string_append_printf(stream, "event: %s\ndata: {\"type\":\"%s\",", type, type);
    va_start(args, format);
    g_string_append_vprintf(stream, format, args);
    va_end(args);
    g_string_append(stream, "}\n\n");
}

static char *
quote(const char *text)
{
    g_autoptr(cJSON) string = cJSON_CreateString(text);

    return lp_json_print(string);
}

static void
add_call(GString *stream, int index, const cJSON *call)
{
    g_autofree char *name = quote(lp_json_string(call, "tool"));
    g_autofree char *input = lp_json_print(lp_json_get(call, "input"));
    g_autofree char *quoted = quote(input);

    add_event(stream, "content_block_start",
              "\"index\":%d,\"content_block\":{\"type\":\"tool_use\",\"id\":\"%s\",\"name\":%s,"
              "\"input\":{}}",
              index, lp_json_string(call, "id"), name);
    add_event(stream, "content_block_delta",
              "\"index\":%d,\"delta\":{\"type\":\"input_json_delta\",\"partial_json\":%s}", index,
              quoted);
    add_event(stream, "content_block_stop", "\"index\":%d", index);
}

static char *
next_turn(void)
{
    static int count;
    g_autoptr(cJSON) calls = g_async_queue_try_pop(turns);
    GString *stream = g_string_new(NULL);
    int index = 0;

    add_event(
        stream, "message_start",
        "\"message\":{\"id\":\"msg_%d\",\"type\":\"message\",\"role\":\"assistant\",\"model\":"
        "\"scripted\",\"content\":[],\"usage\":{\"input_tokens\":1,\"output_tokens\":1}}",
        ++count);
    LP_JSON_EACH (call, calls)
        add_call(stream, index++, call);
    if (calls == NULL) {
        add_event(stream, "content_block_start",
                  "\"index\":0,\"content_block\":{\"type\":\"text\",\"text\":\"\"}");
        add_event(stream, "content_block_delta",
                  "\"index\":0,\"delta\":{\"type\":\"text_delta\",\"text\":\"Done.\"}");
        add_event(stream, "content_block_stop", "\"index\":0");
    }
    add_event(stream, "message_delta",
              "\"delta\":{\"stop_reason\":\"%s\"},\"usage\":{\"output_tokens\":1}",
              calls != NULL ? "tool_use" : "end_turn");
    add_event(stream, "message_stop", "\"index\":0");
    return g_string_free(stream, FALSE);
}

static void
record(const char *verb, const char *what)
{
    g_autofree char *line = g_strconcat(verb, " ", what, NULL);
    int fd = open(LP_RECORD_PATH, O_WRONLY | O_NONBLOCK | O_CLOEXEC);

    if (write(fd, line, strlen(line) + 1) < 0)
        g_warning("can't record that a call %s", line);
    close(fd);
}

/* "mcp__SERVER__TOOL" in three, or NULL. */
static GStrv
split_mcp_name(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "__", 3);

    return g_strv_length(parts) == 3 && lp_equal(parts[0], "mcp") ? g_steal_pointer(&parts) : NULL;
}

char *
lp_model_mcp_config(const cJSON *tools)
{
    g_autoptr(cJSON) config = cJSON_CreateObject();
    cJSON *servers = cJSON_AddObjectToObject(config, "mcpServers");

    LP_JSON_EACH (tool, tools) {
        g_auto(GStrv) parts = split_mcp_name(tool->valuestring);
        if (parts == NULL)
            continue;

        g_autofree char *url =
            g_strdup_printf("http://127.0.0.1:%d" MCP_PATH "%s", LP_MODEL_PORT, parts[1]);
        cJSON *server = lp_json_set(servers, parts[1], cJSON_CreateObject());
        lp_json_set_text(server, "type", "http");
        lp_json_set_text(server, "url", url);
    }
    return lp_json_print(config);
}

static cJSON *
mcp_result(const cJSON *request, const char *server, const cJSON *tools)
{
    const char *method = lp_json_string(request, "method");
    const cJSON *params = lp_json_get(request, "params");

    if (lp_equal(method, "initialize")) {
        cJSON *result = cJSON_Parse("{\"capabilities\":{\"tools\":{}},"
                                    "\"serverInfo\":{\"name\":\"stand-in\",\"version\":\"1\"}}");

        lp_json_set_text(result, "protocolVersion", lp_json_string(params, "protocolVersion"));
        return result;
    }
    if (lp_equal(method, "tools/call")) {
        g_autofree char *name =
            g_strjoin("__", "mcp", server, lp_json_string(params, "name"), NULL);

        record("called", name);
        return cJSON_Parse("{\"content\":[]}");
    }
    if (!lp_equal(method, "tools/list"))
        return NULL;

    cJSON *result = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(result, "tools");
    LP_JSON_EACH (tool, tools) {
        g_auto(GStrv) parts = split_mcp_name(tool->valuestring);

        if (parts != NULL && lp_equal(parts[1], server)) {
            cJSON *entry = lp_json_push(list);

            lp_json_set_text(entry, "name", parts[2]);
            lp_json_set(entry, "inputSchema", cJSON_Parse("{\"type\":\"object\"}"));
        }
    }
    return result;
}

static enum MHD_Result
reply(struct MHD_Connection *connection, unsigned status, const char *type, const char *body)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);

    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result
serve_mcp(struct MHD_Connection *connection, const char *server, const char *body,
          const cJSON *tools)
{
    g_autoptr(cJSON) request = cJSON_Parse(body);

    if (lp_json_get(request, "id") == NULL)
        return reply(connection, request != NULL ? MHD_HTTP_ACCEPTED : MHD_HTTP_METHOD_NOT_ALLOWED,
                     "text/plain", "");

    g_autoptr(cJSON) answer = cJSON_Parse("{\"jsonrpc\":\"2.0\"}");
    cJSON *result = mcp_result(request, server, tools);
    lp_json_set(answer, "id", cJSON_Duplicate(lp_json_get(request, "id"), true));
    lp_json_set(answer, result != NULL ? "result" : "error",
                result != NULL ? result : cJSON_Parse("{\"code\":-32601,\"message\":\"unknown\"}"));

    g_autofree char *text = lp_json_print(answer);
    return reply(connection, MHD_HTTP_OK, "application/json", text);
}

static enum MHD_Result
route(struct MHD_Connection *connection, const char *method, const char *url, const char *body,
      const cJSON *tools)
{
    /* Only the conversation itself offers tools. Side requests, as for a title, are refused. */
    if (lp_equal(url, "/v1/messages") && strstr(body, "\"input_schema\"") != NULL) {
        g_autofree char *turn = next_turn();

        return reply(connection, MHD_HTTP_OK, "text/event-stream", turn);
    }
    /* WebSearch asks the model's server to search. */
    if (lp_equal(url, "/v1/messages") && strstr(body, "\"type\":\"web_search_") != NULL)
        record("called", "WebSearch");
    if (g_str_has_prefix(url, LP_SLOT_URL_PATH)) {
        const char *post[] = { url + strlen(LP_SLOT_URL_PATH), body, NULL };

        g_async_queue_push(posts, g_strdupv((char **)post));
        return reply(connection, MHD_HTTP_OK, "application/json", "{}");
    }
    if (g_str_has_prefix(url, MCP_PATH))
        return serve_mcp(connection, url + strlen(MCP_PATH), body, tools);
    if (g_str_has_prefix(url, "http://"))
        return reply(connection, MHD_HTTP_OK, "text/plain", LP_HOST_GREETING "\n");
    if (lp_equal(method, MHD_HTTP_METHOD_CONNECT)) {
        g_autofree char *host = g_strndup(url, strcspn(url, ":"));

        if (!g_str_has_suffix(host, "anthropic.com"))
            record("reached", host);
    }
    return reply(connection, MHD_HTTP_BAD_REQUEST, "application/json", "{}");
}

static enum MHD_Result
on_request(void *tools, struct MHD_Connection *connection, const char *url, const char *method,
           const char *version, const char *data, size_t *size, void **state)
{
    (void)version;
    if (*state == NULL) {
        *state = g_string_new(NULL);
        return MHD_YES;
    }
    if (*size > 0) {
        g_string_append_len(*state, data, (gssize)*size);
        *size = 0;
        return MHD_YES;
    }

    g_autoptr(GString) body = g_steal_pointer(state);
    return route(connection, method, url, body->str, tools);
}

bool
lp_model_start(const cJSON *tools, GError **error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(LP_MODEL_PORT),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };

    turns = g_async_queue_new();
    posts = g_async_queue_new();
    return MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, LP_MODEL_PORT, NULL, NULL, on_request,
                            (void *)tools, MHD_OPTION_SOCK_ADDR, &address,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)1 << 18,
                            MHD_OPTION_END) != NULL ||
           lp_fail(error, LP_ERROR_UNMEASURED, "can't listen on the world's loopback");
}
