/* What every module needs: GLib, the error domain and a loop over pointer arrays. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define LP_ERROR lp_error_quark()
GQuark lp_error_quark(void);

/* The values are the exit statuses. */
typedef enum {
    LP_ERROR_INPUT = 2,
    LP_ERROR_UNMEASURED = 3,
} LpError;

/* Set `error` and return false, so that a failure is one statement. */
bool lp_fail(GError **error, LpError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Loops over a GPtrArray that holds no NULL. The array may grow meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LP_EACH(Type, item, array)                                                                 \
    for (Type *item = NULL, *item##_at = NULL;                                                     \
         GPOINTER_TO_SIZE(item##_at) < (array)->len &&                                             \
         (item = (array)->pdata[GPOINTER_TO_SIZE(item##_at)]) != NULL;                             \
         item##_at = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_at) + 1))
// NOLINTEND(bugprone-macro-parentheses)

/* Null-safe string equality. */
static inline bool
lp_equal(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

/* Arrays that own their strings. `add` copies, and skips a string that is already there. */
GPtrArray *lp_strings_new(void);
bool lp_strings_have(const GPtrArray *strings, const char *string);
void lp_strings_add(GPtrArray *strings, const char *string);
void lp_strings_sort(GPtrArray *strings);
char *lp_strings_join(const GPtrArray *strings, const char *separator);

/* What follows `folder` in `path`: "" for the folder itself, NULL if `path` is elsewhere. */
const char *lp_path_below(const char *path, const char *folder);

/* Whether one of `globs` matches; true for NULL, which stands for all. */
bool lp_globs_match(char **globs, const char *text);

/* The first `digits` hex digits of the SHA-256 of `text`. */
char *lp_short_digest(const char *text, int digits);
