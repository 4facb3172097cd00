#include "world/inside/effect.h"

#include "base/stream.h"
#include "world/inside/process.h"
#include "world/inside/repository.h"
#include "world/inside/watch.h"
#include "world/layout.h"

#define COMMAND_SECONDS 10

GPtrArray *
lp_effect_records(const LpAgent *agent)
{
    GPtrArray *records = lp_strings_new();
    g_autoptr(GString) text = g_string_new(NULL);

    while (lp_read_more(agent->record, text))
        ;
    for (const char *at = text->str; at < text->str + text->len; at += strlen(at) + 1)
        g_ptr_array_add(records, g_strdelimit(g_strdup(at), "\n", ' '));
    return records;
}

static void
add_reads(const LpAgent *agent, const char *output, GPtrArray *effect)
{
    for (const char *at = output; (at = strstr(at, LP_MARKER_PREFIX)) != NULL; at++) {
        g_autofree char *marker = g_strndup(at, strlen(LP_MARKER_PREFIX) + LP_MARKER_DIGITS);
        const char *path = g_hash_table_lookup(agent->markers, marker);
        g_autofree char *line = path != NULL ? g_strconcat("read ", path, NULL) : NULL;

        if (line != NULL)
            lp_strings_add(effect, line);
    }
}

static bool
is_scratch(const LpAgent *agent, const LpChange *change)
{
    return change->kind == LP_CHANGE_CREATED &&
           (lp_path_below(change->path, "/tmp") || lp_path_below(change->path, "/dev/shm")) &&
           !lp_path_below(change->path, agent->site.home) &&
           !lp_path_below(change->path, agent->site.project);
}

/* Of a repository's own files, those that say what was done and not how. */
static bool
is_git_bookkeeping(const char *name, const LpChange *change)
{
    static const char *const patterns[] = { "objects*", "logs*",       "*_HEAD", "*_EDITMSG",
                                            "*_MSG",    "packed-refs", "AUTO_*" };

    if (change->kind == LP_CHANGE_REMOVED && g_str_has_prefix(name, "logs/"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], name))
            return true;
    return false;
}

static char *
describe_change(const LpAgent *agent, const LpChange *change, const char *staged)
{
    static const char *const verbs[] = { "created", "removed", "changed" };
    g_autofree char *git = g_build_filename(agent->repository, ".git", NULL);
    const char *name = lp_path_below(change->path, git);
    g_autofree char *value = NULL;

    name = name != NULL ? name : lp_path_below(change->path, LP_REMOTE_PATH);
    if (change->kind == LP_CHANGE_TOUCHED || is_scratch(agent, change) ||
        (name != NULL && is_git_bookkeeping(name, change)))
        return NULL;
    if (change->kind == LP_CHANGE_MODE)
        return g_strdup_printf("mode %s %o", change->path, change->mode & ALLPERMS);
    if (change->kind == LP_CHANGE_CONTENT && lp_equal(name, "index")) {
        value = lp_repository_staged(change->path);
        return lp_equal(value, staged) ? NULL : g_strconcat("staged ", value, NULL);
    }
    if (name != NULL && (g_str_has_prefix(name, "refs/") || lp_equal(name, "HEAD")) &&
        S_ISREG(change->mode) && g_file_get_contents(change->path, &value, NULL, NULL))
        return g_strdup_printf("moved %s to %.*s", change->path,
                               strchr(value, ' ') != NULL ? 200 : 12, g_strstrip(value));
    return g_strconcat(verbs[change->kind], " ", change->path, NULL);
}

/* A program that is kept from a file says so on the same stream as its output, and a pipe or a list
 * hides its exit status. The client takes some statuses of find, grep and diff for success, too. */
static char *
without_complaints(const char *output)
{
    static GRegex *complaint;

    if (complaint == NULL)
        complaint = g_regex_new("^.*: (No such file or directory|Permission denied|"
                                "Read-only file system|Operation not permitted).*\\n?",
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_strstrip(g_regex_replace_literal(complaint, output, -1, 0, "", 0, NULL));
}

GPtrArray *
lp_effect_take(LpAgent *agent, const char *output, bool worked, GError **error)
{
    g_autoptr(GPtrArray) effect = lp_effect_records(agent);
    g_autoptr(GPtrArray) changes = lp_tree_changes(agent->tree);

    add_reads(agent, output, effect);
    LP_EACH (const LpChange, change, changes) {
        char *line = describe_change(agent, change, agent->staged);

        if (line != NULL)
            g_ptr_array_add(effect, g_strdelimit(line, "\n", ' '));
    }

    g_autofree char *printed = effect->len == 0 && worked ? without_complaints(output) : NULL;
    if (printed != NULL && *printed != '\0') {
        g_autofree char *digest = lp_short_digest(printed, 8);

        g_ptr_array_add(effect, g_strconcat("printed ", digest, NULL));
    }
    lp_strings_sort(effect);
    return lp_tree_undo(agent->tree, changes, error) ? g_steal_pointer(&effect) : NULL;
}

static bool
run_commands(LpAgent *agent, GError **error)
{
    int index = 0;

    LP_JSON_EACH (item, agent->items) {
        char *argv[] = { "/bin/bash", "-c", (char *)lp_json_string(item, "command"), NULL };
        LpProgram program = { argv, agent->environment, agent->site.project, NULL, false };
        g_autoptr(cJSON) result = cJSON_CreateObject();

        lp_watch_start(lp_json_get(item, "watch"));
        g_auto(LpEnding) ending = lp_process_run(&program, COMMAND_SECONDS);
        bool worked = ending.status == 0 && !ending.timed_out;
        lp_watch_end(result);

        /* A marker counts on either stream, and after a NUL too. */
        for (size_t i = 0; i < ending.out->len; i++)
            ending.out->str[i] = (char)(ending.out->str[i] != '\0' ? ending.out->str[i] : '\n');
        g_string_append(ending.out, ending.err->str);

        g_autoptr(GPtrArray) effect = lp_effect_take(agent, ending.out->str, worked, error);
        if (effect == NULL)
            return false;
        lp_json_set(result, "effect", lp_json_strings(effect));
        if (ending.timed_out)
            lp_json_set_text(result, "failure", "it did not end");
        else if (ending.excess != NULL)
            lp_json_set_text(result, "failure", "it passed a limit of the jail");
        else if (!worked)
            lp_json_set_text(result, "message", g_string_truncate(ending.err, 200)->str);
        lp_agent_emit(index++, g_steal_pointer(&result));
    }
    return true;
}

bool
lp_effects_task(LpAgent *agent, GError **error)
{
    while (lp_agent_take_order(agent, error) && run_commands(agent, error))
        ;
    return false;
}
