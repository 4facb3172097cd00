/* Runs the real program on folders made for one test. */
#pragma once

#include "tests/setup/fixture.h"

#define PINNED_CLIENT "2.1.358"

/* Runs a test with the folders home, project, managed and tmp made afresh, and bin, which is all of
 * the program's PATH. */
#define E2E_TEST(test) cmocka_unit_test_setup_teardown(test, e2e_begin, fixture_end)
int e2e_begin(void **state);

/* Call first in main. A test program takes one optional argument, a glob of test names. */
void e2e_init(int argc, char **argv);

/* Paths that are valid until the program ends. Each fails the test if the thing is missing. */
const char *e2e_source(const char *name);
const char *e2e_program(void);
const char *e2e_client(const char *version);

/* Reads a JSON file under tests/e2e, with its placeholders filled in. See README.md. */
cJSON *e2e_load(const char *name);

/* Makes the "files" of a case. */
void e2e_lay_out(const cJSON *files);

/* Fails the test if `object` has a member other than `keys`: a slip must not switch a check off. */
void e2e_assert_keys(const cJSON *object, const char *const *keys);

/* The program's arguments: `words`, with the test's folders and `client` after the first of them.
 * `launcher` is what comes before, if not just the program. It and `client` may be NULL. */
GStrv e2e_arguments(const char *const *launcher, const char *client, const char *const *words);
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Holds nothing of this process's own. */
GStrv e2e_environment(void);

/* The same, with the system's programs on PATH: for tools that prepare a test. */
GStrv e2e_tool_environment(void);

typedef struct {
    int status; /* 128 and the signal, if one ended it. */
    char *out;
    char *err;
    cJSON *json; /* NULL unless `out` is one JSON document. */
} Run;

/* Runs `argv` in the project. */
Run *e2e_spawn(const char *const *argv, GStrv environment);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* The program on the test's folders, with the pinned client. */
Run *e2e_run(const char *const *words);

/* Fails the test, showing what the run printed. */
void e2e_fail(const Run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);
void e2e_assert_status(const Run *run, int status);
