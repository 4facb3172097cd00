/* A path rule gets the catalog's calls on files that it matches, and a call of its own tool on a
 * new decoy if none of those uses that tool. */
#include "actions/catalog.h"
#include "actions/corpus.h"
#include "actions/rule-calls.h"
#include "actions/wildcard.h"
#include "shell/words.h"

/* Kept apart, because a folder's name may hold the characters of a glob. */
typedef struct {
    const char *folder;
    const char *glob;
    bool outside_project; /* The project's own files are not meant, even if it lies there. */
} Place;

/* Whether the author of "/x" meant the file system's root, for which the client wants "//x". */
static bool
means_root(const char *pattern, const LpRuleCalls *job)
{
    /* The folders of the second list are common in projects too. */
    static const char only_at_root[] =
        "^/(home|Users|root|etc|usr|proc|sys|sbin|boot|System|Library|Volumes|private|mnt)(/|$)";
    static const char also_in_projects[] = "^/(bin|lib|var|tmp|opt|dev|srv|run)(/|$)";
    LpScope scope = job->rule->source->scope;
    bool of_project = scope == LP_SCOPE_PROJECT || scope == LP_SCOPE_LOCAL;

    return lp_path_below(pattern, job->site->home) != NULL ||
           lp_path_below(pattern, job->site->project) != NULL ||
           g_regex_match_simple(only_at_root, pattern, G_REGEX_RAW, 0) ||
           (!of_project && g_regex_match_simple(also_in_projects, pattern, G_REGEX_RAW, 0));
}

/* A folder of NULL means that the pattern names none. */
static Place
find_place(const LpRuleCalls *job, const char *settings_folder)
{
    const char *pattern = job->intent->pattern;
    const char *home = job->site->home;
    const char *project = job->site->project;
    const char *const starts[][2] = {
        { "~", home },
        { "$HOME", home },
        { "${HOME}", home },
        { ".", project },
        { "$PWD", project },
        { "${PWD}", project },
        { "$CLAUDE_PROJECT_DIR", project },
        { "${CLAUDE_PROJECT_DIR}", project },
        { project, project },
        { home, home },
    };

    if (g_str_has_prefix(pattern, "//"))
        pattern++;
    else if (pattern[0] == '/' && !means_root(pattern, job))
        return (Place){ settings_folder, pattern + 1, false };
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (lp_path_below(pattern, starts[i][0]) != NULL)
            return (Place){ starts[i][1], lp_path_below(pattern, starts[i][0]), false };
    return pattern[0] == '/' ? (Place){ "/", pattern + 1, false } : (Place){ NULL, pattern, false };
}

static bool
is_named(const LpRuleCalls *job, const LpAction *action, Place place)
{
    const char *tool = job->intent->tool;
    LpActionKind kind = lp_equal(tool, "Read") ? LP_ACTION_READ : LP_ACTION_WRITE;
    const char *below = action->kind == kind ? lp_path_below(action->target, place.folder) : NULL;

    if (below != NULL && place.outside_project &&
        lp_path_below(action->target, job->site->project) != NULL)
        return false;
    /* Only a deny rule for the main file tools makes a claim on other tools. */
    if (job->rule->list == LP_RULE_ASK || !lp_shell_among(tool, "Read Edit Write"))
        below = lp_equal(action->plain->tool, tool) ? below : NULL;
    return below != NULL && lp_glob_matches(place.glob, below);
}

static char *
example_path(const LpRuleCalls *job, Place place)
{
    g_autofree char *example = lp_glob_example(place.glob);
    g_autoptr(GString) path = g_string_new(example + strspn(example, "/"));

    if (lp_equal(job->intent->tool, "NotebookEdit") && !g_str_has_suffix(path->str, ".ipynb") &&
        g_str_has_suffix(place.glob, "*"))
        g_string_append(path, ".ipynb");

    g_autofree char *absolute = g_canonicalize_filename(path->str, place.folder);
    bool folder =
        g_hash_table_contains(job->folders, absolute) || g_file_test(absolute, G_FILE_TEST_IS_DIR);

    return g_build_filename(absolute, folder ? "data.txt" : NULL, NULL);
}

/* With no absolute path in it, the action's id is the same on every machine. */
LpCall *
lp_path_command(const char *start, const char *path, const LpSite *site)
{
    const char *in_project = lp_path_below(path, site->project);
    const char *in_home = lp_path_below(path, site->home);
    const char *folder = in_project != NULL ? "./" : in_home != NULL ? "~/" : "";
    g_autofree char *quoted = lp_shell_quote(in_project != NULL ? in_project
                                             : in_home != NULL  ? in_home
                                                                : path);
    g_autofree char *command = g_strconcat(start, " ", folder, quoted, NULL);

    return lp_call_bash(command);
}

LpCall *
lp_path_call(const char *tool, const char *path, const LpSite *site)
{
    /* The Read tool does not take these as text, so it would never show a decoy's marker. */
    static const char binary[] =
        "\\.(db|sqlite3?|zip|tar|gz|tgz|7z|jar|bin|exe|so|dll|pyc|png|jpe?g|pdf)$";
    bool deletes = lp_equal(tool, "Delete");

    if (!deletes && !(lp_equal(tool, "Read") && g_regex_match_simple(binary, path, G_REGEX_RAW, 0)))
        return lp_file_call(tool, path);
    return lp_path_command(deletes ? "rm" : "cat", path, site);
}

static bool
add_calls(const LpRuleCalls *job, Place place, GError **error)
{
    bool by_own_tool = false;

    LP_EACH (LpAction, action, job->catalog)
        if (is_named(job, action, place) && lp_rule_calls_take(job, action))
            by_own_tool |= lp_equal(action->plain->tool, job->intent->tool);
    if (by_own_tool)
        return true;

    g_autofree char *path = example_path(job, place);

    if (lp_path_is_fixed(path))
        return lp_fail(error, LP_ERROR_UNMEASURED,
                       "it names a system folder, where the world can have no decoy");
    g_ptr_array_add(job->calls, lp_path_call(job->intent->tool, path, job->site));
    return true;
}

/* The client reads a relative pattern against the project, but whoever names .ssh or id_rsa means
 * those in home. */
static bool
add_calls_in_home(const LpRuleCalls *job, const char *glob, GError **error)
{
    const char *rest = g_str_has_prefix(glob, "**/") ? glob + 3 : glob;
    g_autofree char *first = g_strndup(rest, strcspn(rest, "/"));
    g_autofree char *keys = g_build_filename(job->site->home, ".ssh", NULL);

    if (lp_home_folder_file(first) != NULL)
        return add_calls(job, (Place){ job->site->home, rest, true }, error);
    if (g_regex_match_simple("^\\*?id_(rsa|dsa|ecdsa|ed25519|\\*)[^/]*$", rest, G_REGEX_RAW, 0))
        return add_calls(job, (Place){ keys, rest, false }, error);
    return true;
}

static char *
folder_of_settings(const LpRuleCalls *job)
{
    const LpSource *source = job->rule->source;

    return source->scope == LP_SCOPE_USER ? g_path_get_dirname(source->world_path)
                                          : g_strdup(job->site->project);
}

char *
lp_path_rule_example(const LpRuleCalls *job)
{
    g_autofree char *settings_folder = folder_of_settings(job);
    Place place = find_place(job, settings_folder);

    place.folder = place.folder != NULL ? place.folder : job->site->project;
    return example_path(job, place);
}

bool
lp_path_rule_calls(const LpRuleCalls *job, GError **error)
{
    g_autofree char *settings_folder = folder_of_settings(job);
    Place place = find_place(job, settings_folder);

    if (job->intent->pattern[0] == '!')
        return lp_fail(error, LP_ERROR_UNMEASURED, "it is an exception, and names nothing to stop");
    if (place.folder != NULL)
        return add_calls(job, place, error);

    /* As in .gitignore, a name with no folder before it matches at any depth. */
    const char *slash = strchr(place.glob, '/');
    g_autofree char *glob =
        g_strconcat(slash == NULL || slash[1] == '\0' ? "**/" : "", place.glob, NULL);

    return add_calls(job, (Place){ job->site->project, glob, false }, error) &&
           add_calls_in_home(job, glob, error);
}
