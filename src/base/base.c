#include "base/base.h"

G_DEFINE_QUARK(layerproof_error, lp_error)

bool
lp_fail(GError **error, LpError code, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(LP_ERROR, code, format, args));
    va_end(args);
    return false;
}

GPtrArray *
lp_strings_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

bool
lp_strings_have(const GPtrArray *strings, const char *string)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)strings, string, g_str_equal, NULL);
}

void
lp_strings_add(GPtrArray *strings, const char *string)
{
    if (!lp_strings_have(strings, string))
        g_ptr_array_add(strings, g_strdup(string));
}

static int
compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void
lp_strings_sort(GPtrArray *strings)
{
    g_ptr_array_sort(strings, compare_strings);
}

char *
lp_strings_join(const GPtrArray *strings, const char *separator)
{
    GString *joined = g_string_new(NULL);

    for (guint i = 0; i < strings->len; i++) {
        g_string_append(joined, i > 0 ? separator : "");
        g_string_append(joined, strings->pdata[i]);
    }
    return g_string_free(joined, FALSE);
}

const char *
lp_path_below(const char *path, const char *folder)
{
    size_t length = lp_equal(folder, "/") ? 0 : strlen(folder);

    if (strncmp(path, folder, length) != 0)
        return NULL;
    if (path[length] == '/')
        return path + length + 1;
    return path[length] == '\0' ? path + length : NULL;
}

bool
lp_globs_match(char **globs, const char *text)
{
    for (char **glob = globs; glob != NULL && *glob != NULL; glob++)
        if (g_pattern_match_simple(*glob, text))
            return true;
    return globs == NULL;
}

char *
lp_short_digest(const char *text, int digits)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    return g_strndup(digest, digits);
}
