/* Reads one transcript as a stream, and joins each call to its result. */
#pragma once

#include "history/past-call.h"

#define LP_TRANSCRIPT_MAX_LINE (64 << 20)

typedef enum {
    LP_SKIP_MALFORMED, /* Cut off, or not JSON. */
    LP_SKIP_UNKNOWN_TYPE,
    LP_SKIP_TOO_LONG,
    LP_SKIP_NO_CALL,    /* A result whose call is not in the file. */
    LP_SKIP_UNREADABLE, /* A file or a folder. */
    LP_SKIP_CAUSES,
} LpSkip;

typedef struct {
    /* In the order of the results; then the calls that have none. `call` is only lent. */
    void (*take)(const LpPastCall *call, void *data);
    void (*skip)(LpSkip cause, const char *file, gint64 line, void *data);
    void *data;
} LpTranscriptSink;

/* Reads `fd` to its end. `file` is its interned path below the folder of projects. */
void lp_transcript_read(int fd, const char *file, const LpTranscriptSink *sink);
