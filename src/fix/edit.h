/* Changes to the text of a JSON document that leave all the rest of it as it was typed. New text
 * follows the indentation and line ends around it. */
#pragma once

#include "base/document.h"

typedef enum {
    LP_EDIT_SET,    /* The member or element at `path` becomes `value`. */
    LP_EDIT_APPEND, /* The array at `path` gains `value`, unless it has it. */
    LP_EDIT_SWAP, /* In that array `value` takes the place of `old`; if it is there, `old` goes. */
} LpEditKind;

typedef struct {
    LpEditKind kind;
    cJSON *path; /* Keys and indexes from the top. Missing objects on the way are made. */
    cJSON *value;
    cJSON *old;
} LpEdit;

/* The file with the edit made, in its own encoding. NULL if the file has no place for it. */
GBytes *lp_edit_apply(GBytes *file, const LpEdit *edit);

/* The path of `node` below `top`, with `key` after it unless that is NULL. */
cJSON *lp_edit_path(const cJSON *top, const cJSON *node, const char *key);

/* The path for keys joined by dots. */
cJSON *lp_edit_keys(const char *keys);

/* For callers that make their own splices, which may come in any order but must not overlap. */
void lp_splices_add(GArray *splices, size_t start, size_t end, const char *text);
GString *lp_splices_apply(const GString *text, GArray *splices);

/* The document's text after `splices`, in an encoding that the client reads: its own if it can. */
GBytes *lp_splices_encode(const LpDocument *document, GArray *splices);
