/* Small conveniences over cJSON. Every getter takes NULL and is case-sensitive. */
#pragma once

#include "base/base.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Loops over the elements or members of `parent`, which may be NULL. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LP_JSON_EACH(item, parent)                                                                 \
    for (cJSON *item = lp_json_first(parent); item; item = item->next)
// NOLINTEND(bugprone-macro-parentheses)

cJSON *lp_json_first(const cJSON *parent);
cJSON *lp_json_get(const cJSON *object, const char *key);

/* Follows keys joined by dots, such as "sandbox.network.allowedDomains". */
cJSON *lp_json_at(const cJSON *object, const char *keys);

/* NULL, `fallback` or false when the member is missing or of another type. */
const char *lp_json_string(const cJSON *object, const char *key);
int lp_json_int(const cJSON *object, const char *key, int fallback);
bool lp_json_true(const cJSON *object, const char *key);

/* Adds or replaces a member, taking `value`, and returns it. */
cJSON *lp_json_set(cJSON *object, const char *key, cJSON *value);

/* The member, made empty first unless it is of that type already. */
cJSON *lp_json_member(cJSON *object, const char *key, cJSON *(*create)(void));

/* Bytes that are not UTF-8 become U+FFFD, and NULL becomes null. */
cJSON *lp_json_text(const char *text);
void lp_json_set_text(cJSON *object, const char *key, const char *text);
cJSON *lp_json_strings(const GPtrArray *strings);
bool lp_json_has_string(const cJSON *array, const char *string);

/* Appends a new empty object to `array`. */
cJSON *lp_json_push(cJSON *array);

/* One line, to be freed with g_free. */
char *lp_json_print(const cJSON *json);

/* The same with sorted keys, and whether two values have one such text. cJSON_Compare takes time
 * that doubles with each level of nesting. */
char *lp_json_canonical(const cJSON *json);
bool lp_json_same(const cJSON *one, const cJSON *other);

/* The strings of an array, as a vector. */
GStrv lp_json_strv(const cJSON *array);

/* Puts a copy of `value` in place of what `place` holds. */
void lp_json_keep(cJSON **place, const cJSON *value);
