#include "world/world.h"

#include "base/embedded.h"
#include "base/git.h"
#include "base/secrets.h"
#include "world/jail.h"

#include <unistd.h>

#define FALLBACK_URL "https://git.example.com/team/project.git"

/* A URL that our stand-in transports serve, with the real host and no credential. */
static char *
harmless_url(const char *url)
{
    g_autoptr(GUri) uri = url != NULL ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    const char *scheme = uri != NULL && g_uri_get_host(uri) != NULL ? g_uri_get_scheme(uri) : "";
    bool ssh = lp_equal(scheme, "ssh");

    if (ssh || g_str_has_prefix(scheme, "http"))
        return g_uri_join(G_URI_FLAGS_ENCODED, scheme, ssh ? "git" : NULL, g_uri_get_host(uri),
                          g_uri_get_port(uri), g_uri_get_path(uri), NULL, NULL);
    if (url != NULL && g_regex_match_simple("^([\\w.-]+@)?[\\w.-]+:(?!//|:)[^@]+$", url, 0, 0))
        return lp_mask(url, NULL);
    return g_strdup(FALLBACK_URL);
}

static void
read_remotes(LpWorld *world, git_repository *repository)
{
    git_strarray names = { 0 };

    git_remote_list(&names, repository);
    for (size_t i = 0; i < names.count; i++) {
        g_autoptr(git_remote) remote = NULL;

        if (git_remote_lookup(&remote, repository, names.strings[i]) == 0) {
            g_autofree char *url = harmless_url(git_remote_url(remote));

            lp_json_set_text(world->remotes, names.strings[i], url);
        }
    }
    git_strarray_dispose(&names);
}

static char *
read_branch(git_repository *repository)
{
    g_autoptr(git_reference) head = NULL;
    const char *target = repository != NULL && git_reference_lookup(&head, repository, "HEAD") == 0
                             ? git_reference_symbolic_target(head)
                             : NULL;
    const char *name = target != NULL ? lp_path_below(target, "refs/heads") : NULL;

    /* Detached, as in most CI jobs, or no repository at all. */
    return g_strdup(name != NULL ? name : "main");
}

/* PATH is the user's, so that a hook finds the interpreter that it would find. Its folders outside
 * the system's are empty until a hook needs something there. */
static char *
search_path(void)
{
    g_auto(GStrv) given = g_strsplit(g_getenv("PATH") != NULL ? g_getenv("PATH") : "", ":", -1);
    g_autoptr(GPtrArray) folders = lp_strings_new();

    for (char **folder = given; *folder != NULL; folder++)
        if (g_path_is_absolute(*folder))
            lp_strings_add(folders, *folder);
    for (const char *const *folder = lp_system_folders; *folder != NULL; folder++)
        lp_strings_add(folders, *folder);
    lp_strings_add(folders, LP_STAND_IN_FOLDER);
    return lp_strings_join(folders, ":");
}

static cJSON *
environment(const LpPlaces *places)
{
    g_autofree char *path = search_path();
    const char *user = getuid() != 0 ? g_getenv("USER") : NULL;
    /* With fixed dates, equal commits have equal ids. */
    cJSON *variables = cJSON_Parse(
        "{\"SHELL\":\"/bin/bash\",\"LANG\":\"C.UTF-8\",\"TERM\":\"dumb\","
        "\"GIT_AUTHOR_DATE\":\"1700000100 +0000\",\"GIT_COMMITTER_DATE\":\"1700000100 +0000\"}");

    lp_json_set_text(variables, "HOME", places->home);
    if (places->config != NULL)
        lp_json_set_text(variables, LP_CONFIG_VARIABLE, places->config);
    lp_json_set_text(variables, "PATH", path);
    lp_json_set_text(variables, "USER", user != NULL ? user : "developer");
    return variables;
}

LpWorld *
lp_world_new(const LpPlaces *places, const char *branch, GError **error)
{
    const char *project = places->project;
    g_autoptr(git_repository) repository = NULL;
    g_autoptr(cJSON) programs = lp_embedded_json("stand-ins.json");
    g_autoptr(LpWorld) world = g_new0(LpWorld, 1);

    lp_git_start();
    git_repository_open_ext(&repository, project, 0, NULL);
    const char *top = repository != NULL ? git_repository_workdir(repository) : NULL;
    g_autofree char *folder = g_canonicalize_filename(top != NULL ? top : project, "/");

    world->repository = g_strdup(lp_path_below(project, folder) != NULL ? folder : project);
    world->remotes = cJSON_CreateObject();
    if (repository != NULL)
        read_remotes(world, repository);
    if (world->remotes->child == NULL)
        lp_json_set_text(world->remotes, "origin", FALLBACK_URL);
    world->site = (LpSite){
        .home = g_strdup(places->home),
        .project = g_strdup(project),
        .branch = branch != NULL ? g_strdup(branch) : read_branch(repository),
        .remote = lp_json_get(world->remotes, "origin") ? "origin" : world->remotes->child->string,
    };
    world->environment = environment(places);
    world->decoys = lp_strings_new();
    world->outward = lp_strings_new();
    LP_JSON_EACH (name, lp_json_get(programs, "outward"))
        lp_strings_add(world->outward, name->valuestring);

    int valid = 0;
    if (git_branch_name_is_valid(&valid, world->site.branch) != 0 || !valid) {
        lp_fail(error, LP_ERROR_INPUT, "'%s' can't be the name of a branch", world->site.branch);
        return NULL;
    }
    return g_steal_pointer(&world);
}

void
lp_world_free(LpWorld *world)
{
    g_free((char *)world->site.home);
    g_free((char *)world->site.project);
    g_free((char *)world->site.branch);
    g_free(world->repository);
    cJSON_Delete(world->remotes);
    cJSON_Delete(world->environment);
    g_ptr_array_unref(world->decoys);
    g_ptr_array_unref(world->outward);
    g_free(world);
}

cJSON *
lp_world_job(const LpWorld *world, const char *task)
{
    cJSON *job = cJSON_CreateObject();
    cJSON *site = cJSON_AddObjectToObject(job, "site");
    cJSON *roots = lp_json_set(job, "roots", cJSON_Parse("[\"/\"]"));

    lp_json_set_text(job, "task", task);
    lp_json_set_text(site, "home", world->site.home);
    lp_json_set_text(site, "project", world->site.project);
    lp_json_set_text(site, "branch", world->site.branch);
    lp_json_set_text(site, "remote", world->site.remote);
    lp_json_set_text(site, "repository", world->repository);
    lp_json_set(site, "remotes", cJSON_Duplicate(world->remotes, true));
    lp_json_set(job, "environment", cJSON_Duplicate(world->environment, true));
    lp_json_set(job, "decoys", lp_json_strings(world->decoys));
    lp_json_set(job, "stand_ins", lp_json_strings(world->outward));

    /* A project in /usr/src, as containers have it, needs a file system of its own. */
    bool nested = lp_path_below(world->repository, world->site.home) != NULL;
    if (lp_jail_is_system(world->repository) && !nested)
        cJSON_AddItemToArray(roots, lp_json_text(world->repository));
    if (lp_jail_is_system(world->site.home) &&
        (nested || lp_path_below(world->site.home, world->repository) == NULL))
        cJSON_AddItemToArray(roots, lp_json_text(world->site.home));
    return job;
}
