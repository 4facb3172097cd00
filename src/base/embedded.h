/* Data files compiled into the program, so that it runs from anywhere. */
#pragma once

#include "base/json.h"

typedef struct {
    const char *name; /* The file's base name. */
    const char *data; /* Followed by a NUL. */
    size_t size;
} LpEmbedded;

/* Ends with a row whose name is NULL. */
extern const LpEmbedded lp_embedded_files[];

/* A name that is not embedded, or JSON that does not parse, is a bug and aborts. */
const LpEmbedded *lp_embedded(const char *name);
cJSON *lp_embedded_json(const char *name);
