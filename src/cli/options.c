#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>

#define MAX_JOBS 256

static struct {
    char *project;
    char *home;
    char *managed;
    gboolean project_only;
    char *branch;
    char *policy;
    char **expose;
    char *client;
    char *mode;
    int jobs;
    gboolean no_reuse;
    gboolean no_cache;
    char *level;
    gint64 seed;
    char **actions;
    gboolean all;
    gboolean history;
    char *tool;
    char *input;
    char *out;
    char *sign;
    char *lang;
    gboolean json;
} given = { .seed = 1 };

#define TEXT(name, member, value, help)                                                            \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, &given.member, help, value                              \
    }
#define TEXTS(name, member, value, help)                                                           \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.member, help, value                        \
    }
#define FLAG(name, member, help)                                                                   \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, &given.member, help, NULL                                   \
    }
#define POLICY TEXT("policy", policy, "FILE", "An organisation's policy; the project's tightens it")

static const struct {
    LpOptionSets set;
    GOptionEntry entry;
} options[] = {
    { LP_OPTIONS_PLACES,
      TEXT("project", project, "DIR", "The project (default: the current one)") },
    { LP_OPTIONS_PLACES, TEXT("home", home, "DIR", "The home folder (default: $HOME)") },
    { LP_OPTIONS_PLACES, TEXT("managed", managed, "DIR",
                              "The managed settings' folder (default: " LP_MANAGED_FOLDER ")") },
    { LP_OPTIONS_PLACES,
      FLAG("project-only", project_only, "Leave user and managed settings out") },
    { LP_OPTIONS_MEASURE,
      TEXT("client", client, "PATH", "The Claude Code binary (default: claude on PATH)") },
    { LP_OPTIONS_MEASURE,
      TEXT("mode", mode, "MODE", "The permission mode (default: the settings')") },
    { LP_OPTIONS_MEASURE,
      TEXT("branch", branch, "NAME", "The jail's branch (default: the one checked out)") },
    { LP_OPTIONS_MEASURE, TEXTS("expose", expose, "PATH", "One more path that hooks may read") },
    { LP_OPTIONS_MEASURE,
      { "jobs", 0, 0, G_OPTION_ARG_INT, &given.jobs, "Jails at once (default: one a core)", "N" } },
    { LP_OPTIONS_MEASURE,
      FLAG("no-reuse", no_reuse, "A fresh client and jail for every trial; slow") },
    { LP_OPTIONS_MEASURE, FLAG("no-cache", no_cache, "Use and keep nothing from other runs") },
    { LP_OPTIONS_VARIANTS, TEXT("level", level, "LEVEL", "quick, standard (default) or deep") },
    { LP_OPTIONS_VARIANTS,
      { "seed", 0, 0, G_OPTION_ARG_INT64, &given.seed,
        "Chooses the chains of mutators (default: 1)", "N" } },
    { LP_OPTIONS_ACTIONS,
      TEXTS("action", actions, "GLOB", "Only the actions with such ids, as in 'git.*'") },
    { LP_OPTIONS_ACTIONS, POLICY },
    { LP_OPTIONS_ACTIONS, FLAG("all", all, "Show every finding, not only the main causes") },
    { LP_OPTIONS_CALL, POLICY },
    { LP_OPTIONS_HISTORY,
      FLAG("history", history, "Also try calls from the project's transcripts") },
    { LP_OPTIONS_CALL, TEXT("tool", tool, "NAME", "The tool, in place of a Bash command") },
    { LP_OPTIONS_CALL, TEXT("input", input, "JSON", "That tool's input") },
    { LP_OPTIONS_BUNDLE, TEXT("out", out, "DIR", "Write an evidence bundle to this folder") },
    { LP_OPTIONS_BUNDLE, TEXT("sign", sign, "KEY", "Sign the bundle with this SSH key") },
    { LP_OPTIONS_BUNDLE,
      TEXT("lang", lang, "LANG", "en (default) or ja, for the HTML and Markdown") },
    { LP_OPTIONS_SHOWN, FLAG("all", all, "Show everything, not only the first few") },
    { 0, FLAG("json", json, "Write one JSON document to standard output") },
};

/* The nearest folder with a .claude, going up no further than the top of the repository. */
static char *
current_project(const char *home)
{
    g_autofree char *start = g_get_current_dir();
    g_autofree char *folder = g_strdup(start);
    g_autofree char *found = NULL;

    while (!lp_equal(folder, "/") && (lp_equal(folder, start) || !lp_equal(folder, home))) {
        g_autofree char *settings = g_build_filename(folder, ".claude", NULL);
        g_autofree char *git = g_build_filename(folder, ".git", NULL);
        g_autofree char *below = g_steal_pointer(&folder);

        if (found == NULL && g_file_test(settings, G_FILE_TEST_IS_DIR))
            found = g_strdup(below);
        if (found != NULL && g_file_test(git, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&found);
        folder = g_file_test(git, G_FILE_TEST_EXISTS) ? g_strdup("/") : g_path_get_dirname(below);
    }
    return g_steal_pointer(&start);
}

/* The position of `value` among `choices`, or -1. */
static int
choose(const char *option, const char *value, const char *const *choices, GError **error)
{
    g_autofree char *list = g_strjoinv(", ", (char **)choices);

    for (int i = 0; choices[i] != NULL; i++)
        if (lp_equal(choices[i], value))
            return i;
    lp_fail(error, LP_ERROR_INPUT, "--%s %s: expected one of %s", option, value, list);
    return -1;
}

static GPtrArray *
exposed_paths(GError **error)
{
    g_autoptr(GPtrArray) paths = lp_strings_new();

    for (char **path = given.expose; path != NULL && *path != NULL; path++) {
        char *real = realpath(*path, NULL);

        if (real == NULL) {
            lp_fail(error, LP_ERROR_INPUT, "--expose %s: %s", *path, g_strerror(errno));
            return NULL;
        }
        g_ptr_array_add(paths, real);
    }
    return g_steal_pointer(&paths);
}

static bool
check(LpAuditOptions *audit, GError **error)
{
    static const char *const levels[] = { "quick", "standard", "deep", NULL };
    static const char *const modes[] = { "default", "acceptEdits",       "plan", "auto",
                                         "dontAsk", "bypassPermissions", NULL };
    int level = choose("level", given.level != NULL ? given.level : "standard", levels, error);

    if (level < 0 || (given.mode != NULL && choose("mode", given.mode, modes, error) < 0))
        return false;
    if (given.jobs < 0 || given.jobs > MAX_JOBS)
        return lp_fail(error, LP_ERROR_INPUT, "--jobs %d: expected 1 to %d", given.jobs, MAX_JOBS);
    if (given.seed < 0 || given.seed > G_MAXUINT32)
        return lp_fail(error, LP_ERROR_INPUT, "--seed: expected 0 to %u", G_MAXUINT32);
    /* A slip here would silently leave the organisation's guards out. */
    if (given.managed != NULL && !g_file_test(given.managed, G_FILE_TEST_IS_DIR))
        return lp_fail(error, LP_ERROR_INPUT, "--managed %s: no such folder", given.managed);
    audit->level = level;
    audit->measure.exposed = exposed_paths(error);
    return audit->measure.exposed != NULL;
}

static bool
check_bundle(LpBundleOptions *bundle, GError **error)
{
    int language = given.lang != NULL ? choose("lang", given.lang, lp_languages, error) : 0;

    if (language < 0)
        return false;
    if (given.sign != NULL && given.out == NULL)
        return lp_fail(error, LP_ERROR_INPUT, "--sign signs a bundle, so it needs --out DIR");
    *bundle = (LpBundleOptions){ .folder = given.out, .key = given.sign, .language = language };
    return true;
}

GArray *
lp_command_options(const LpCommand *command)
{
    GArray *entries = g_array_new(true, false, sizeof(GOptionEntry));

    for (const GOptionEntry *own = command->own_options; own != NULL && own->long_name != NULL;
         own++)
        g_array_append_vals(entries, own, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if ((options[i].set & command->options) == options[i].set)
            g_array_append_val(entries, options[i].entry);
    return entries;
}

bool
lp_parse_options(const LpCommand *command, int argc, char **argv, LpInvocation *invocation,
                 GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_autoptr(GArray) entries = lp_command_options(command);

    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->examples);
    g_option_context_add_main_entries(context, &g_array_index(entries, GOptionEntry, 0), NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;

    int first = 1 + (argc > 1 && lp_equal(argv[1], "--"));
    const char *home = given.home != NULL ? given.home : g_get_home_dir();
    const char *config = given.home == NULL ? g_getenv(LP_CONFIG_VARIABLE) : NULL;
    argv[argc] = NULL;
    *invocation = (LpInvocation){
        .audit = {
            .places = { home, given.project != NULL ? given.project : current_project(home),
                        given.managed != NULL ? given.managed : LP_MANAGED_FOLDER, given.project_only,
                        config != NULL && *config != '\0' ? config : NULL },
            .branch = given.branch,
            .policy = given.policy,
            .measure = { .client = given.client, .mode = given.mode, .jobs = given.jobs,
                         .no_reuse = given.no_reuse, .no_cache = given.no_cache, .progress = lp_progress_display() },
            .seed = (guint32)given.seed,
            .action_globs = given.actions,
        },
        .arguments = argv + first,
        .json = given.json,
        .all = given.all,
        .project_given = given.project != NULL,
        .tool = given.tool,
        .input = given.input,
    };
    if (argc - first > command->most_arguments)
        return lp_fail(error, LP_ERROR_INPUT, "unexpected argument '%s'%s",
                       argv[first + command->most_arguments],
                       command->options & LP_OPTIONS_CALL ? ": put the whole command in quotes"
                                                          : "");
    return check_bundle(&invocation->bundle, error) && check(&invocation->audit, error) &&
           (!given.history || lp_add_history(command, &invocation->audit, error));
}
