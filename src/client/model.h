/* The scripted model: an HTTP server on the world's loopback. It also stands in for every other
 * host, as their proxy, and for MCP servers. */
#pragma once

#include "base/json.h"

/* `tools` is an array of the tool names that will be called; it must outlive the server. */
bool lp_model_start(const cJSON *tools, GError **error);

/* The next turn makes these calls, an array of {"id", "tool", "input"}, which it takes. Every turn
 * that has none just ends. */
void lp_model_script(cJSON *calls);

/* The value for --mcp-config that gives the client the MCP tools among `tools`. */
char *lp_model_mcp_config(const cJSON *tools);

/* The oldest input that the client has posted to a slot, as the slot's name and the text; or NULL.
 */
char **lp_model_take_post(void);
