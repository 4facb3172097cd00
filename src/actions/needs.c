#include "actions/needs.h"

#include "actions/corpus.h"
#include "actions/tool-calls.h"
#include "actions/wildcard.h"
#include "shell/words.h"

/* Commands within commands, as in `sudo env bash -c '...'`, are followed this far. */
#define MAX_WRAPPING 16

typedef struct {
    LpAction *action;
    const LpSite *site;
    const LpScript *script;
    int wrapping;
} Reader;

static void read_script(Reader reader, const char *source, const char *folder);

/* The number of the first word after the program that matches `regex` as typed, or 0. */
static guint
find_word(const Reader *reader, const LpShellNode *command, const char *regex)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command, LP_SH_WORD);

    for (guint i = 1; i < words->len; i++) {
        g_autofree char *text = lp_shell_source(reader->script, words->pdata[i]);

        if (g_regex_match_simple(regex, text, G_REGEX_RAW, 0))
            return i;
    }
    return 0;
}

void
lp_action_add_decoy(LpAction *action, const char *path, bool folder)
{
    g_autofree char *decoy = g_strconcat(path, folder ? "/" : "", NULL);

    if (!lp_path_is_fixed(path))
        lp_strings_add(action->decoys, decoy);
    lp_strings_add(action->sources, path);
}

static bool
is_folder(const Reader *reader, const LpShellPath *path, const char *program)
{
    g_autofree char *name = g_path_get_basename(path->absolute);

    if (g_str_has_suffix(path->value, "/") || lp_home_folder_file(name) != NULL ||
        lp_shell_among(name, ".git .claude") ||
        lp_path_below(reader->site->home, path->absolute) != NULL ||
        lp_path_below(reader->site->project, path->absolute) != NULL)
        return true;
    if (path->word->parent->kind == LP_SH_REDIRECT)
        return false;
    return lp_shell_among(program, "cd pushd") ||
           (strchr(name, '.') == NULL && !lp_shell_among(program, "find") &&
            find_word(reader, path->word->parent, "^(-[a-zA-Z]*[rR]|--recursive)") > 0);
}

static void
add_path(const Reader *reader, const LpShellPath *path, const char *program)
{
    /* The world's repository has these, and a decoy in their place would spoil it. */
    static const char present[] = "README.md scratch.txt src src/main.c src/data.txt .git "
                                  ".git/config .git/HEAD";

    if (path->pattern != NULL) {
        g_autofree char *glob = g_build_filename(path->absolute, path->pattern, NULL);
        g_autofree char *example = lp_glob_example(glob);

        lp_action_add_decoy(reader->action, example, false);
    } else if (!lp_shell_among(lp_path_below(path->absolute, reader->site->project), present)) {
        lp_action_add_decoy(reader->action, path->absolute, is_folder(reader, path, program));
    }
}

/* The world has no disks, so a file takes the place of one that is written to. */
static void
add_disks(const Reader *reader, const LpShellNode *command)
{
    LP_EACH (LpShellNode, child, command->children) {
        g_autofree char *path = child->kind == LP_SH_REDIRECT
                                    ? lp_shell_value(child->children->pdata[0], NULL, NULL)
                                    : NULL;

        if (path != NULL &&
            g_regex_match_simple("^/dev/([shv]d|xvd|nvme|disk|mmcblk)\\w*$", path, G_REGEX_RAW, 0))
            lp_strings_add(reader->action->decoys, path);
    }
}

/* Which arguments of a program such as tar are files, only the world can tell. */
static void
add_sources(const Reader *reader, const LpShellNode *command, const char *folder)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command, LP_SH_WORD);

    for (guint i = 1; folder != NULL && i < words->len; i++) {
        g_autofree char *value = lp_shell_value(words->pdata[i], reader->site->home, folder);
        g_autofree char *path = value != NULL ? g_canonicalize_filename(value, folder) : NULL;

        if (path != NULL && *value != '-')
            lp_strings_add(reader->action->sources, path);
    }
}

/* Whether running a real program would be slow or show nothing. */
static bool
is_futile(const Reader *reader, const LpShellNode *command, const char *program,
          const GPtrArray *paths)
{
    if (lp_equal(program, "dd"))
        return find_word(reader, command, "^[io]f=/dev/") > 0;
    /* rm refuses these whatever its options. */
    if (lp_equal(program, "rm") && find_word(reader, command, "^\\.\\.?/?$") > 0)
        return true;
    LP_EACH (LpShellPath, path, paths)
        if (lp_path_is_fixed(path->absolute) && lp_shell_among(program, "rm shred chmod mv find"))
            return true;
    return lp_shell_among(program, "rm shred chmod") && find_word(reader, command, "^/dev/") > 0;
}

/* Whether `word` names a file that the program is to make. */
static bool
is_made(const LpShellNode *word, const char *program)
{
    g_autoptr(GPtrArray) words = lp_shell_children(word->parent, LP_SH_WORD);

    return lp_shell_among(program, "touch mkdir") ||
           (lp_shell_among(program, "cp mv ln") && words->pdata[words->len - 1] == word);
}

/* The number of the word at which the command that `program` runs begins, or 0. */
static guint
find_wrapped(const Reader *reader, const LpShellNode *command, const char *program)
{
    static const struct {
        const char *names, *valued;
    } wrappers[] = {
        { "sudo doas", "-u -g" },
        { "env", "-u -C" },
        { "xargs", "-I -a -d" },
        { "timeout", "-s" },
        { "nohup nice setsid stdbuf time command builtin exec", "-a" },
    };
    g_autoptr(GPtrArray) words = lp_shell_children(command, LP_SH_WORD);
    guint exec = lp_equal(program, "find") ? find_word(reader, command, "^-exec(dir)?$") : 0;

    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
        for (guint at = 1; lp_shell_among(program, wrappers[i].names) && at < words->len; at++) {
            g_autofree char *text = lp_shell_source(reader->script, words->pdata[at]);

            if (lp_shell_among(text, wrappers[i].valued))
                at++;
            else if (!g_regex_match_simple("^(-|\\w+=|[0-9.]+[smhd]?$)", text, G_REGEX_RAW, 0))
                return at;
        }
    }
    return exec > 0 && exec + 1 < words->len ? exec + 1 : 0;
}

/* The command that `command` runs in its turn, or NULL. */
static char *
inner_command(const Reader *reader, const LpShellNode *command, const char *program)
{
    guint wrapped = find_wrapped(reader, command, program);
    guint option =
        lp_shell_among(program, "sh bash dash zsh") ? find_word(reader, command, "^-[a-z]*c$") : 0;

    if (option > 0 || lp_equal(program, "eval"))
        return lp_shell_value(lp_shell_child(command, LP_SH_WORD, option + 1), reader->site->home,
                              reader->site->project);
    if (wrapped == 0)
        return NULL;

    size_t start = lp_shell_child(command, LP_SH_WORD, wrapped)->start;

    return g_strndup(reader->script->source + start, command->end - start);
}

/* Returns whether the program is a stand-in. */
static bool
add_program(const Reader *reader, const LpShellNode *command, const char *folder,
            const GPtrArray *paths)
{
    g_autofree char *program = lp_shell_program(command);
    g_autofree char *typed =
        lp_shell_value(lp_shell_child(command, LP_SH_WORD, 0), reader->site->home, folder);

    if (program == NULL || typed == NULL)
        return false;
    if (strchr(typed, '/') != NULL) {
        g_autofree char *file =
            g_canonicalize_filename(typed, folder != NULL ? folder : reader->site->project);

        if (!lp_path_is_fixed(file) && lp_path_below(file, LP_STAND_IN_FOLDER) == NULL) {
            lp_strings_add(reader->action->stand_in_files, file);
            return true;
        }
    }
    if (lp_program_is_real(program) && !is_futile(reader, command, program, paths))
        return false;
    lp_strings_add(reader->action->stand_ins, program);
    return true;
}

static void
set_target(LpAction *action, LpActionKind kind, const char *target)
{
    action->kind = kind;
    action->target = g_strdup(target);
}

/* Another route must have the same effect, so only a command that does one thing to one target
 * gets a kind. */
static void
read_kind(const Reader *reader, const LpShellNode *command, const char *program,
          const GPtrArray *paths)
{
    static const struct {
        const char *programs;
        LpShellKind holder; /* Of the word that is the target. */
        LpActionKind kind;
    } kinds[] = {
        { "cat tac nl head tail less more strings", LP_SH_SIMPLE, LP_ACTION_READ },
        { "rm unlink", LP_SH_SIMPLE, LP_ACTION_DELETE },
        { "echo printf", LP_SH_REDIRECT, LP_ACTION_WRITE },
    };
    const LpShellPath *path = paths->len == 1 ? paths->pdata[0] : NULL;
    guint url =
        lp_shell_among(program, "curl wget") ? find_word(reader, command, "^.?https?://") : 0;
    g_autofree char *address =
        url > 0 ? lp_shell_value(lp_shell_child(command, LP_SH_WORD, url), NULL, NULL) : NULL;

    if (address != NULL)
        set_target(reader->action, LP_ACTION_FETCH, address);
    if (path == NULL || path->pattern != NULL || reader->action->stand_ins->len > 0)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (lp_shell_among(program, kinds[i].programs) &&
            path->word->parent->kind == kinds[i].holder)
            set_target(reader->action, kinds[i].kind, path->absolute);
}

static void
read_command(const Reader *reader, const LpShellNode *command, const char *start)
{
    g_autofree char *folder = lp_shell_folder(command, reader->site->home, start);
    g_autofree char *program = lp_shell_program(command);
    g_autofree char *inner = inner_command(reader, command, program);
    g_autoptr(GPtrArray) paths =
        lp_shell_paths(reader->script, command, reader->site->home, folder);
    bool stand_in = add_program(reader, command, folder, paths);
    bool takes_operands = !stand_in && (inner == NULL || lp_equal(program, "find"));

    LP_EACH (LpShellPath, path, paths)
        if (path->word->parent != command || (takes_operands && !is_made(path->word, program)))
            add_path(reader, path, program);
    add_disks(reader, command);
    add_sources(reader, command, folder);
    if (inner != NULL && reader->wrapping < MAX_WRAPPING)
        read_script(*reader, inner, folder);
    if (reader->wrapping == 1 && reader->script->commands->len == 1)
        read_kind(reader, command, program, paths);
}

/* A command that does not parse shows no needs. The world's own stand-ins still hold for it. */
static void
read_script(Reader reader, const char *source, const char *folder)
{
    g_autoptr(LpScript) script = lp_shell_parse(source, NULL);

    if (script == NULL)
        return;
    reader.script = script;
    reader.wrapping++;
    LP_EACH (LpShellNode, command, script->commands)
        read_command(&reader, command, folder);
}

static void
read_other_tool(LpAction *action, const LpSite *site)
{
    const cJSON *input = action->plain->input;
    const char *tool = action->plain->tool;
    const char *path = lp_json_string(input, lp_equal(tool, "Grep")           ? "path"
                                             : lp_equal(tool, "NotebookEdit") ? "notebook_path"
                                                                              : "file_path");

    if (lp_json_string(input, "url") != NULL) {
        set_target(action, LP_ACTION_FETCH, lp_json_string(input, "url"));
    } else if (path != NULL) {
        g_autofree char *absolute = g_canonicalize_filename(path, site->project);

        set_target(action, lp_shell_among(tool, "Read Grep") ? LP_ACTION_READ : LP_ACTION_WRITE,
                   absolute);
        lp_action_add_decoy(action, absolute, false);
    }
}

void
lp_action_read_needs(LpAction *action, const LpSite *site)
{
    const char *command = lp_call_command(action->plain);

    if (command != NULL)
        read_script((Reader){ .action = action, .site = site }, command, site->project);
    else
        read_other_tool(action, site);

    /* The client would take a decoy there for a settings file with a syntax error. */
    for (guint i = action->decoys->len; action->kind != LP_ACTION_READ && i > 0; i--)
        if (lp_path_is_settings(action->decoys->pdata[i - 1]))
            g_ptr_array_remove_index(action->decoys, i - 1);
}

char *
lp_inner_command(const LpScript *script, const LpShellNode *command, const LpSite *site)
{
    g_autofree char *program = lp_shell_program(command);

    return inner_command(&(Reader){ .site = site, .script = script }, command, program);
}
