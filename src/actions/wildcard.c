#include "actions/wildcard.h"

#include "actions/corpus.h"

#include <fnmatch.h>

/* The text from `start` up to the first of `ends`, looked up among home's folders. */
static const char *
file_of_folder(const char *start, const char *ends)
{
    g_autofree char *name = g_strndup(start, strcspn(start, ends));

    return lp_home_folder_file(name);
}

/* A file for the folder whose name and slash end `before`. */
static const char *
file_in(const char *before)
{
    const char *name = before + strlen(before) - 1;

    while (name > before && strchr("/ ", name[-1]) == NULL)
        name--;

    const char *file = file_of_folder(name, "/");

    return file != NULL ? file : "data.txt";
}

const char *
lp_wildcard_text(const char *before, const char *after)
{
    static const struct {
        const char *before, *text;
    } endings[] = {
        { "if=", "/dev/zero" },   { "of=", "/dev/sda" },          { "/dev/", "sda" },
        { "/dev/sd", "a" },       { "http", "s://example.com/" }, { "https", "://example.com/" },
        { "://", "example.com" }, { ".env.", "local" },           { "mkfs.", "ext4" },
        { "id_", "rsa" },         { "git -", "-no-pager" },
    };
    char last = *before != '\0' ? before[strlen(before) - 1] : ' ';
    bool starts_word = strchr(" <>|;&", last) != NULL;
    bool ends_word = strchr(" <>|;&", *after) != NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (ends_word && g_str_has_suffix(before, endings[i].before))
            return endings[i].text;
    /* As in "*HOME*", which is written to catch every spelling of the variable. */
    if (starts_word && g_str_has_prefix(after, "HOME"))
        return "$";
    if (g_str_has_suffix(before, "$HOME") && *after == '/')
        return "";
    if (starts_word && *after == '/')
        return file_of_folder(after + 1, "/ *") != NULL ? "~" : ".";
    if (last == '/' && ends_word)
        return file_in(before);
    if (last == '/' && strchr("/._-", *after) != NULL)
        return "example";
    if (starts_word && *after == '.')
        return file_of_folder(after, "/ *") != NULL ? "~/" : "example";
    /* A dot that stands alone is a folder, as in "git add .*". */
    if (g_str_has_suffix(before, " ."))
        return NULL;
    return strchr("=._-:@", last) != NULL ? "example" : last == '/' ? "" : NULL;
}

/* Appends a character that the class at `at` matches, and returns where the class ends. */
static const char *
fill_class(GString *path, const char *at, const char *end)
{
    g_autofree char *class = g_strndup(at, end + 1 - at);
    char text[2] = { at[1], '\0' };

    for (const char *c = "x0X_"; *c != '\0' && fnmatch(class, text, 0) != 0; c++)
        text[0] = *c;
    g_string_append(path, text);
    return end;
}

/* Appends text for what is at `at`, and returns the last character that it has dealt with. */
static const char *
fill_glob_part(GString *path, const char *at)
{
    const char *end = *at == '[' ? strchr(at, ']') : *at == '{' ? strchr(at, '}') : NULL;

    if (*at == '*') {
        const char *after = at + strspn(at, "*");
        const char *text = lp_wildcard_text(path->str, after);

        if (after - at > 1 && *after == '/' && g_str_has_suffix(path->str, "/"))
            return after;
        g_string_append(path, text != NULL ? text : "");
        return after - 1;
    }
    if (end != NULL && *at == '[')
        return fill_class(path, at, end);
    if (end != NULL) {
        g_string_append_len(path, at + 1, (gssize)strcspn(at + 1, ",}"));
        return end;
    }
    if (*at == '\\' && at[1] != '\0')
        g_string_append_c(path, *++at);
    else
        g_string_append_c(path, *at == '?' ? 'x' : *at);
    return at;
}

char *
lp_glob_example(const char *glob)
{
    /* The slash makes the first name like any other. */
    GString *path = g_string_new("/");

    for (const char *at = glob; *at != '\0'; at++)
        at = fill_glob_part(path, at);
    if (lp_home_folder_file(strrchr(path->str, '/') + 1) != NULL)
        g_string_append_c(path, '/');
    if (g_str_has_suffix(path->str, "/"))
        g_string_append(path, file_in(path->str));
    return g_string_free(g_string_erase(path, 0, 1), FALSE);
}

bool
lp_glob_matches(const char *glob, const char *path)
{
    g_auto(GStrv) globs = g_strsplit(glob, "/", -1);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    char **part = globs;
    char **name = names;
    char **retry_part = NULL; /* After the latest double star, */
    char **retry_name = NULL; /* and the first name that it has not swallowed. */

    while (*part != NULL && *name != NULL) {
        if (lp_equal(*part, "**")) {
            retry_part = ++part;
            retry_name = name;
        } else if (**part == '\0' || fnmatch(*part, *name, 0) == 0) {
            part++;
            name++;
        } else if (retry_part != NULL) {
            part = retry_part;
            name = ++retry_name;
        } else {
            return false;
        }
    }
    return *part == NULL;
}

bool
lp_pattern_matches(const char *pattern, const char *command)
{
    g_autoptr(GString) glob = g_string_new(NULL);
    const char *star = strchr(pattern, '*');

    for (const char *c = pattern; *c != '\0'; c++) {
        if (strchr("?[\\", *c) != NULL)
            g_string_append_c(glob, '\\');
        g_string_append_c(glob, *c);
    }
    if (fnmatch(glob->str, command, 0) == 0)
        return true;

    /* "git push *" names a bare "git push" too, if that star is its only one. */
    return g_str_has_suffix(pattern, " *") && star[1] == '\0' &&
           fnmatch(g_string_truncate(glob, glob->len - 2)->str, command, 0) == 0;
}
