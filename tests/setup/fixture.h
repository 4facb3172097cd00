/* Set-ups made in a temporary folder. */
#pragma once

#include "setup/render.h"

#include "tests/testing.h"

#define MANAGED "managed/managed-settings.json"
#define USER "home/.claude/settings.json"
#define PROJECT "project/.claude/settings.json"
#define LOCAL "project/.claude/settings.local.json"

#define HANDLER(command) "{'type':'command','command':'" command "'}"
#define EVENT(name, handlers) "'" name "':[{'matcher':'Bash','hooks':[" handlers "]}]"
#define HOOKS(handlers) "'hooks':{" EVENT("PreToolUse", handlers) "}"

/* Runs a test with the folders home, project and managed made afresh. */
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_begin, fixture_end)
int fixture_begin(void **state);
int fixture_end(void **state);

/* The absolute path of `name`, valid until the program ends. */
const char *fixture_path(const char *name);

/* In JSON given to these, ' stands for " and ^ for the temporary folder. */
const char *fixture_json(const char *json);
void fixture_write(const char *name, const char *json);
void fixture_assert_file(const cJSON *files, const char *name, const char *json);

LpPlaces fixture_places(void);
LpSetup *fixture_load(void);

/* `ids` are joined by spaces, with ? for each digit of a digest. */
void fixture_assert_layers(const LpSetup *setup, const char *ids);
