#include "evidence/provenance.h"

#include "base/git.h"
#include "findings/findings.h"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_status_list, git_status_list_free)

/* The end of the year 9999. */
#define LAST_SECOND 253402300799

/* Dates, numbers, long words with a digit in them such as ids, and the names that mktemp makes. */
#define UNSTEADY                                                                                   \
    "\\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\\w*,? +(?:\\d+ )?)?"                                    \
    "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* +\\d+|"                             \
    "\\b\\d(?:[\\w:.+-]*\\w)?(?: [AP]M\\b)?|\\b(?=[\\w-]{0,40}\\d)[\\w-]{8,}|\\btmp\\.\\w{10}\\b"

bool
lp_provenance_start(LpProvenance *provenance, GError **error)
{
    const char *given = g_getenv("SOURCE_DATE_EPOCH");
    gint64 seconds = g_get_real_time() / G_USEC_PER_SEC;

    provenance->time_is_given = given != NULL && *given != '\0';
    if (provenance->time_is_given &&
        !g_ascii_string_to_signed(given, 10, 0, LAST_SECOND, &seconds, NULL))
        return lp_fail(error, LP_ERROR_INPUT,
                       "SOURCE_DATE_EPOCH=%s: expected the seconds since 1970", given);
    provenance->time = g_date_time_new_from_unix_utc(seconds);
    return true;
}

void
lp_provenance_clear(LpProvenance *provenance)
{
    g_clear_pointer(&provenance->time, g_date_time_unref);
}

/* Untracked files count only in a .claude folder: a report that is being saved is one too. */
static cJSON *
dirty_flag(git_repository *repository)
{
    git_status_options options = { .version = GIT_STATUS_OPTIONS_VERSION,
                                   .flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED };
    g_autoptr(git_status_list) list = NULL;

    if (git_status_list_new(&list, repository, &options) != 0)
        return cJSON_CreateNull();
    for (size_t i = 0; i < git_status_list_entrycount(list); i++) {
        const git_status_entry *entry = git_status_byindex(list, i);

        if (entry->status != GIT_STATUS_WT_NEW ||
            strstr(entry->index_to_workdir->new_file.path, ".claude/") != NULL)
            return cJSON_CreateTrue();
    }
    return cJSON_CreateFalse();
}

static cJSON *
describe_repository(const char *project)
{
    g_autoptr(git_repository) repository = NULL;
    git_oid head;

    lp_git_start();
    if (git_repository_open_ext(&repository, project, 0, NULL) != 0 ||
        git_repository_is_bare(repository))
        return cJSON_CreateNull();

    const char *top = git_repository_workdir(repository);
    g_autofree char *folder = g_strconcat(project, "/", NULL);
    cJSON *git = cJSON_CreateObject();
    lp_json_set_text(
        git, "commit",
        git_reference_name_to_id(&head, repository, "HEAD") == 0 ? git_oid_tostr_s(&head) : NULL);
    lp_json_set(git, "dirty", dirty_flag(repository));
    lp_json_set_text(git, "prefix", g_str_has_prefix(folder, top) ? folder + strlen(top) : "");
    return git;
}

static char *
describe_os(void)
{
    g_autofree char *name = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    struct utsname system = { 0 };

    uname(&system);
    return g_strdup_printf("%s%s%s %s %s", name != NULL ? name : "", name != NULL ? ", " : "",
                           system.sysname, system.release, system.machine);
}

/* The jail has the system's own bash. */
static char *
describe_shell(void)
{
    g_autofree char *bash = lp_site_program_path("bash");
    const char *argv[] = { bash, "--norc", "-c", "printf 'bash %s' \"$BASH_VERSION\"", NULL };
    char *version = NULL;

    g_spawn_sync(NULL, (char **)argv, (char *[]){ NULL }, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                 &version, NULL, NULL, NULL);
    return version;
}

static void
add_client_digest(cJSON *client, const char *given)
{
    g_autofree char *path = g_find_program_in_path(given != NULL ? given : "claude");
    g_autoptr(GMappedFile) file = path != NULL ? g_mapped_file_new(path, false, NULL) : NULL;

    if (file == NULL)
        return;

    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    lp_json_set_text(client, "sha256", digest);
}

/* A digit in the path of home or of the project is the same in every run. */
static GRegex *
unsteady_words(const cJSON *scope)
{
    g_autofree char *project = g_regex_escape_string(lp_json_string(scope, "project"), -1);
    g_autofree char *home = g_regex_escape_string(lp_json_string(scope, "home"), -1);
    g_autofree char *pattern =
        g_strdup_printf("(?:%s|%s)\\b(*SKIP)(*FAIL)|%s", project, home, UNSTEADY);

    return g_regex_new(pattern, 0, 0, NULL);
}

/* With these causes, a hook's `detail` quotes what it printed. */
static bool
is_hook_output(const cJSON *parent, const char *key)
{
    return lp_equal(key, "stdout") || lp_equal(key, "stderr") ||
           (lp_equal(key, "detail") &&
            (lp_is(parent, "form", "output") || lp_is(parent, "cause", "cannot-start") ||
             lp_is(parent, "cause", "stops-everything")));
}

static void
steady_output(cJSON *parent, const GRegex *unsteady)
{
    LP_JSON_EACH (json, parent) {
        steady_output(json, unsteady);
        if (!cJSON_IsString(json) || !is_hook_output(parent, json->string))
            continue;

        g_autofree char *steady =
            g_regex_replace_literal(unsteady, json->valuestring, -1, 0, "#", 0, NULL);
        cJSON_SetValuestring(json, steady != NULL ? steady : "#");
    }
}

/* Waivers expire by the clock, whatever time is given. The policy records the day on which they
 * were judged, for which the given day can stand if it leaves the same ones in force. */
static void
steady_policy(cJSON *policy, GDateTime *time)
{
    g_autofree char *day = g_date_time_format(time, "%F");
    const char *today = lp_json_string(policy, "today");

    if (today == NULL)
        return;
    LP_JSON_EACH (waiver, lp_json_get(policy, "waive")) {
        const char *until = lp_json_string(waiver, "until");

        if (until != NULL && (strcmp(until, today) < 0) != (strcmp(until, day) < 0))
            return;
    }
    lp_json_set_text(policy, "today", day);
}

/* GLib warns of a user with no account, as a container's often is. */
static const char *
login_name(void)
{
    const struct passwd *account = getpwuid(getuid());

    return account != NULL ? account->pw_name : "unknown";
}

void
lp_provenance_add(cJSON *report, const LpProvenance *provenance, const LpAuditOptions *options)
{
    cJSON *scope = lp_json_get(report, "scope");
    const char *project = lp_json_string(scope, "project");
    g_autofree char *time = g_date_time_format(provenance->time, "%FT%TZ");
    g_autofree char *folder = g_path_get_basename(project);
    g_autofree char *os = describe_os();
    g_autofree char *shell = describe_shell();

    lp_json_set(scope, "exposed", lp_json_strings(options->measure.exposed));
    lp_json_set_text(scope, "time", time);
    cJSON_AddBoolToObject(scope, "time_is_given", provenance->time_is_given);
    lp_json_set_text(scope, "system", provenance->system != NULL ? provenance->system : folder);
    lp_json_set_text(scope, "operator",
                     provenance->operator_name != NULL ? provenance->operator_name : login_name());
    lp_json_set_text(scope, "os", os);
    lp_json_set_text(scope, "shell", shell);
    lp_json_set(scope, "git", describe_repository(project));
    if (provenance->digest_client)
        add_client_digest(lp_json_get(report, "client"), options->measure.client);
    if (provenance->time_is_given) {
        g_autoptr(GRegex) unsteady = unsteady_words(scope);

        steady_output(report, unsteady);
        steady_policy(lp_json_get(report, "policy"), provenance->time);
        /* Their messages may quote that output. */
        lp_findings_add(report);
    }
}
