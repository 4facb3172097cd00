/* One line of a transcript. Its slices point into the line. */
#pragma once

#include "history/scan.h"

/* A tool_use or a tool_result. */
typedef struct {
    bool is_result;
    LpSlice id;
    LpSlice tool;
    LpSlice input;   /* As written. */
    LpSlice content; /* As written. */
    bool is_error;
} LpBlock;

typedef struct {
    LpSlice type;
    LpSlice timestamp;
    LpSlice cwd;
    LpSlice branch;
    LpSlice denial_kind;
    LpSlice decision; /* This and the next two are of permissionDecision. */
    LpSlice source;
    LpSlice reason;
    bool sandboxed;
    GArray *blocks; /* LpBlock. The caller's, so that one array serves every line. */
} LpLine;

/* False if `text` is not one whole JSON object. */
bool lp_line_read(LpLine *line, LpSlice text);

/* Whether the client is known to write lines of its type. */
bool lp_line_is_known(const LpLine *line);

/* The text of a result, with its escapes. */
LpSlice lp_block_text(const LpBlock *block);

/* A call's input as JSON text, less the contents of files, prose and overlong values. */
void lp_block_append_input(const LpBlock *block, GString *text);
