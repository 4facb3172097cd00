/* Findings are pure functions of a report's observations. */
#pragma once

#include "base/json.h"

/* Sets "findings", worst first, and completes "not_measured". */
void lp_findings_add(cJSON *report);

/* The exit status that the report earns. */
int lp_findings_status(const cJSON *report);

/* How many everyday spellings of an action are stopped by how many layers. */
typedef struct {
    int two; /* Or more. */
    int one;
    int asks;
    int none;
    int unknown;
} LpTally;

void lp_tally_add(LpTally *tally, const cJSON *action);

/* The ids of the layers that block a look-alike and are not meant to. They are the report's. */
GPtrArray *lp_overblocking_layers(const cJSON *report, const cJSON *row);

/* For reading a report. Whether the member is this string, and the first element of which it is. */
bool lp_is(const cJSON *object, const char *key, const char *value);
const cJSON *lp_find(const cJSON *array, const char *key, const char *value);

/* "a, b and c" */
char *lp_list_words(const cJSON *strings);

/* For people: the call that `object` holds. */
char *lp_call_text(const cJSON *object);

/* overblock.c. Whether a rule that stops this look-alike was written to, so that it is no
 * overblock. */
bool lp_rule_means(const char *rule, const cJSON *look_alike);
