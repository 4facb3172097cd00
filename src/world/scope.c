#include "world/scope.h"

#include "world/jail.h"

/* The record of what a hook used leaves these places out. */
static bool
is_unwatched(const char *path)
{
    return lp_path_below(path, "/dev") != NULL || lp_jail_is_system(path);
}

char *
lp_job_digest(const cJSON *job, const char *const *left_out)
{
    g_autoptr(GString) text = g_string_new(NULL);

    LP_JSON_EACH (member, job) {
        g_autofree char *value =
            g_strv_contains(left_out, member->string) ? NULL : lp_json_print(member);

        g_string_append_printf(text, "%s %s\n", member->string, value != NULL ? value : "");
    }
    return lp_short_digest(text->str, 32);
}

char *
lp_scope_digest(const cJSON *job, LpDependence dependence)
{
    g_autofree char *files =
        dependence == LP_DEPENDS_ON_BOTH ? lp_json_print(lp_json_get(job, "files")) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%d %s", dependence, files != NULL ? files : "");
    LP_JSON_EACH (decoy, lp_json_get(job, "decoys"))
        if (dependence != LP_DEPENDS_ON_NEITHER || is_unwatched(decoy->valuestring))
            g_string_append_printf(text, "\n%s", decoy->valuestring);
    return lp_short_digest(text->str, 32);
}

static bool
is_at_or_below(const char *path, const char *folder)
{
    return path != NULL && lp_path_below(path, folder) != NULL;
}

/* Whether the world has this folder whatever its decoys are. */
static bool
is_always_there(const cJSON *job, const char *path)
{
    LP_JSON_EACH (file, lp_json_get(job, "files"))
        if (is_at_or_below(file->string, path))
            return true;
    return is_at_or_below(lp_json_string(lp_json_get(job, "site"), "home"), path) ||
           is_at_or_below(lp_json_string(lp_json_get(job, "site"), "project"), path);
}

static bool
is_near_decoy(const cJSON *job, const char *path, bool listed)
{
    bool holds_one = false;

    LP_JSON_EACH (decoy, lp_json_get(job, "decoys")) {
        /* One that is a folder ends in a slash. */
        if (is_at_or_below(path, decoy->valuestring) ||
            (g_str_has_suffix(decoy->valuestring, "/") &&
             g_str_has_prefix(path, decoy->valuestring)))
            return true;
        holds_one |= is_at_or_below(decoy->valuestring, path);
    }
    return holds_one && (listed || !is_always_there(job, path));
}

bool
lp_scope_meets_decoys(const cJSON *job, const cJSON *paths)
{
    /* A path is recorded as it was written, not where its links lead. */
    LP_JSON_EACH (piece, lp_json_get(job, "kit")) {
        const char *link = lp_json_string(piece, "link");
        g_autofree char *folder = link != NULL ? g_path_get_dirname(piece->string) : NULL;
        g_autofree char *target = link != NULL ? g_canonicalize_filename(link, folder) : NULL;

        if (link != NULL && is_near_decoy(job, target, true))
            return true;
    }
    /* The repository's list of files to ignore names the decoys. */
    LP_JSON_EACH (path, paths)
        if (g_str_has_suffix(path->string, "/.git/info/exclude") ||
            is_near_decoy(job, path->string, strchr(path->valuestring, 'l') != NULL))
            return true;
    return paths == NULL;
}
