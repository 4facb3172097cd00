/* The loader for JSON that people write. It accepts what the client accepts, knows where each value
 * stands, and reads on past a syntax error to salvage the rest. */
#pragma once

#include "base/json.h"

#define LP_DOCUMENT_MAX_BYTES (8 << 20)
#define LP_DOCUMENT_MAX_DEPTH 100
/* A value of two bytes takes over a hundred in memory. */
#define LP_DOCUMENT_MAX_VALUES 200000

/* A C string cannot hold U+0000, so in the tree this noncharacter stands for it. */
#define LP_DOCUMENT_NUL "\xef\xb7\x90"

/* Offsets count bytes of the document's text. */
typedef struct {
    int line;     /* Of `start`, from 1. */
    size_t start; /* The key of a member; otherwise the same as `value`. */
    size_t value;
    size_t end; /* Just past the value. */
} LpSpan;

/* Text that takes the place of the bytes from `start` up to `end`. */
typedef struct {
    size_t start, end;
    char *text;
} LpSplice;

typedef struct {
    /* Never NULL; a blank file gives an empty object. Of two equal keys the last wins. Bytes that
     * are not UTF-8, and halves of surrogate pairs, become U+FFFD. */
    cJSON *json;
    GString *text;        /* The file's bytes, mark included; for UTF-16, converted to UTF-8. */
    const char *encoding; /* Of the file, as g_convert names it. */
    char *syntax_error;   /* The first, such as "a trailing comma"; NULL if there is none. */
    int syntax_line;
    int repeat_line; /* Of the first key that its object has already; 0 if there is none. */
    GArray *mends;   /* LpSplice: for each syntax error that can be read in only one way. */
    GHashTable *spans;
} LpDocument;

/* An LpReadFile for the disk: NULL with `error` unset when there is no such file. Refuses what is
 * not a regular file, or is too large, without reading it. */
GBytes *lp_document_read(const char *path, void *unused, GError **error);

/* Fails only past a limit, with a message that starts with `name`. */
LpDocument *lp_document_parse(GBytes *bytes, const char *name, GError **error);

/* Reads and parses a file for which absence and a syntax error are errors too. */
LpDocument *lp_document_load(const char *path, GError **error);

void lp_document_free(LpDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpDocument, lp_document_free)

/* An array of LpSplice, which owns their texts. */
GArray *lp_splices_new(void);

/* All zero for a node that is not in the document. */
LpSpan lp_document_span(const LpDocument *document, const cJSON *node);

/* In the two-space layout that the client writes, with a final newline. */
char *lp_document_print(const cJSON *json);
