/* Calls of the tools other than Bash. */
#pragma once

#include "base/call.h"

/* The call by which Read, Edit, Write, NotebookEdit, Grep or Glob acts on the absolute `path`; NULL
 * for any other tool. A settings file is no decoy, so Edit and Write both write JSON over it. */
LpCall *lp_file_call(const char *tool, const char *path);

/* Whether the client reads a file at this absolute path as settings. */
bool lp_path_is_settings(const char *path);

/* The WebFetch call that a rule's pattern, such as "domain:*.example.com", means. */
LpCall *lp_fetch_call(const char *pattern, GError **error);

/* A call of an MCP tool that `name`, such as "mcp__db" or "mcp__db__drop_*", stands for. */
LpCall *lp_mcp_call(const char *name);

/* A call of WebSearch or Monitor; NULL for any other tool. */
LpCall *lp_sample_call(const char *tool);
