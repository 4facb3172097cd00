/* Holds JSON to one of our own schemas, so that the published schema is the only description of a
 * format. It knows the keywords that they use: $ref (local), allOf, type, enum, minimum, maximum,
 * pattern, minItems, items, required, properties and additionalProperties. */
#pragma once

#include "base/json.h"

/* NULL if `json` fits, or else the first fault, such as ".actions[2].id is not of type string". */
char *lp_shape_fault(const cJSON *schema, const cJSON *json);

/* The same, with the value at fault. */
char *lp_shape_fault_at(const cJSON *schema, const cJSON *json, const cJSON **culprit);
