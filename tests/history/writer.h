/* Transcripts made up in a fixture's home, in the form that the client writes. */
#pragma once

#include "history/history.h"
#include "tests/setup/fixture.h"

#define PROJECTS "home/.claude/projects/"
#define CLASSIFIER_WORDS                                                                           \
    "Permission for this action was denied by the Claude Code auto mode classifier. Reason: "

typedef struct {
    const char *cwd; /* NULL for the fixture's project. */
    gint64 time;     /* Of the next call, in seconds; each call adds one. 0 for 2027-03-01. */
    GString *text;
} Writer;

/* A call is a shell command, or a tool and its input as in `Read {"file_path":"/a"}`. */
LpCall *writer_call(const char *call);

/* Appends a call and its result. `fate` is "ran", "approved", "failed", "invalid", "rules", "hook",
 * "user", or a classifier's category in brackets. */
void writer_add(Writer *writer, const char *call, const char *fate);

/* The same, with a result of that text, and `members` of its line, in which ' stands for ". */
void writer_add_result(Writer *writer, const char *call, const char *text, bool is_error,
                       const char *members);

/* Writes what there is so far to `name`, below the folder of projects. */
void writer_save(const Writer *writer, const char *name);

void writer_clear(Writer *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

/* The summary of the fixture's home, with its list of denials. `options` may be NULL. */
cJSON *summary_of(const LpHistoryOptions *options);

/* That the value at dotted `keys` prints as `json`, in which ' stands for ". */
void assert_member(const cJSON *object, const char *keys, const char *json);
