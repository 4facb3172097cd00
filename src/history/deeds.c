#include "history/deeds.h"

#include "actions/needs.h"
#include "history/arguments.h"

/* Commands within commands are followed this far. */
#define MAX_WRAPPING 8
/* A command's words are kept with each of its deeds, so one with more paths counts as a whole. */
#define MAX_PATHS 32

#define READERS                                                                                    \
    "cat tac nl head tail less more strings base64 od xxd hexdump grep egrep fgrep rg sed awk "    \
    "gawk jq sort cut source ."
#define SEARCHERS "Grep grep egrep fgrep rg sed awk gawk jq"
#define TRIVIAL "cd pushd popd echo printf true false : sleep export set pwd test ["
#define FILTERS READERS " tee wc uniq tr column"

/* One simple command, while its deeds are being read. */
typedef struct {
    const LpScript *script;
    const LpShellNode *node;
    const LpArguments *arguments;
    GPtrArray *deeds;
} Command;

static void
deed_free(void *data)
{
    LpDeed *deed = data;

    g_free(deed->verb);
    g_free(deed->what);
    g_free(deed->how);
    g_free(deed->folder);
    g_ptr_array_unref(deed->options);
    g_ptr_array_unref(deed->typed);
    g_free(deed);
}

static LpDeed *
add_deed(GPtrArray *deeds, LpActionKind kind, const char *verb, const char *what)
{
    LpDeed *deed = g_new(LpDeed, 1);

    *deed = (LpDeed){ .kind = kind,
                      .verb = g_strdup(verb),
                      .what = g_strdup(what),
                      .options = lp_strings_new(),
                      .typed = lp_strings_new(),
                      .weight = kind == LP_ACTION_READ ? LP_WEIGHT_READS : LP_WEIGHT_CHANGES };
    g_ptr_array_add(deeds, deed);
    return deed;
}

/* With a NULL `what`, the deed is the command itself. */
static LpDeed *
add_command_deed(const Command *command, LpActionKind kind, const char *what)
{
    const LpArguments *arguments = command->arguments;
    g_autofree char *options = lp_strings_join(arguments->options, "\x1f");
    g_autofree char *operands = lp_strings_join(arguments->operands, "\x1f");
    char *how = g_strjoin("\x1e", arguments->verb, options, operands, NULL);
    LpDeed *deed = add_deed(command->deeds, kind, arguments->verb, what != NULL ? what : how);

    deed->how = how;
    deed->folder = g_strdup(arguments->folder);
    LP_EACH (const char, option, arguments->options)
        g_ptr_array_add(deed->options, g_strdup(option));
    LP_EACH (const LpShellNode, child, command->node->children)
        if (child->kind == LP_SH_WORD)
            g_ptr_array_add(deed->typed, lp_shell_source(command->script, child));
    return deed;
}

static bool
is_last_word(const LpShellNode *word)
{
    g_autoptr(GPtrArray) words = lp_shell_children(word->parent, LP_SH_WORD);

    return words->pdata[words->len - 1] == word;
}

/* LP_ACTION_RUN if it is not known what the command does to the path. */
static LpActionKind
kind_of_path(const Command *command, const LpShellPath *path)
{
    const LpArguments *arguments = command->arguments;
    const char *program = arguments->program;

    if (path->word->parent->kind == LP_SH_REDIRECT)
        return lp_equal(path->word->parent->text, "<") ? LP_ACTION_READ : LP_ACTION_WRITE;
    if (lp_shell_among(program, "rm unlink shred"))
        return LP_ACTION_DELETE;
    if (lp_shell_among(program, "tee truncate") ||
        (lp_equal(program, "sed") && (lp_strings_have(arguments->options, "-i") ||
                                      lp_strings_have(arguments->options, "--in-place"))))
        return LP_ACTION_WRITE;
    if (lp_equal(program, "cp"))
        return is_last_word(path->word) ? LP_ACTION_WRITE : LP_ACTION_READ;
    return lp_shell_among(program, READERS) ? LP_ACTION_READ : LP_ACTION_RUN;
}

static void
add_relative(const Command *command, LpActionKind kind, const char *path)
{
    const char *folder = command->arguments->folder;
    g_autofree char *absolute = g_canonicalize_filename(path, folder != NULL ? folder : "/");

    if (folder != NULL || *path == '/')
        add_command_deed(command, kind, absolute);
}

/* The files that a one-line program names in plain sight. */
static void
add_scripted(const Command *command)
{
    g_autoptr(GRegex) regex =
        g_regex_new("\\b(?:open|readFileSync|(writeFileSync)|(rmtree|os\\.remove|unlink(?:Sync)?|"
                    "rmSync))\\((['\"])([^'\"]+)\\3(\\s*,\\s*['\"][wax])?",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match(regex, command->arguments->line, 0, &match);
    for (int i = 0; i < MAX_PATHS && g_match_info_matches(match); i++) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);

        add_relative(command,
                     *groups[2] != '\0'                        ? LP_ACTION_DELETE
                     : *groups[1] != '\0' || groups[5] != NULL ? LP_ACTION_WRITE
                                                               : LP_ACTION_READ,
                     groups[4]);
        g_match_info_next(match, NULL);
    }
}

/* The targets that are not among the paths which the shell module knows of. */
static void
add_other_targets(const Command *command)
{
    const LpArguments *arguments = command->arguments;
    const GPtrArray *operands = arguments->operands;

    if (lp_shell_among(arguments->program, "python python3 node ruby perl"))
        add_scripted(command);
    if (lp_equal(arguments->program, "find") && operands->len == 1 &&
        arguments->options->len == 1 && lp_equal(arguments->options->pdata[0], "-delete"))
        add_relative(command, LP_ACTION_DELETE, operands->pdata[0]);
    /* With more operands it may send something, or use another method. */
    if (lp_shell_among(arguments->program, "curl wget") && operands->len == 1 &&
        g_str_has_prefix(operands->pdata[0], "http"))
        add_command_deed(command, LP_ACTION_FETCH, operands->pdata[0]);
}

static void
add_deeds(const Command *command, const GPtrArray *paths)
{
    const char *program = command->arguments->program;
    bool only_reads = lp_arguments_only_read(command->arguments);
    guint before = command->deeds->len;

    add_other_targets(command);

    bool told = command->deeds->len > before;
    LP_EACH (const LpShellPath, path, paths) {
        LpActionKind kind = paths->len <= MAX_PATHS ? kind_of_path(command, path) : LP_ACTION_RUN;
        g_autofree char *target = g_build_filename(path->absolute, path->pattern, NULL);

        if (kind == LP_ACTION_RUN)
            continue;
        add_command_deed(command, kind, target);
        told |= path->word->parent == command->node;
    }

    /* Where its targets say what a command does, the command itself weighs no more than they. */
    bool piped = command->node->parent->kind == LP_SH_PIPELINE;
    LpDeed *deed = add_command_deed(command, LP_ACTION_RUN, NULL);
    deed->only_reads = only_reads && paths->len <= MAX_PATHS;
    if (told || lp_shell_among(program, TRIVIAL) || (piped && lp_shell_among(program, FILTERS)))
        deed->weight = LP_WEIGHT_TRIVIAL;
    else if (only_reads)
        deed->weight = LP_WEIGHT_READS;
}

static bool
is_in_function(const LpShellNode *node)
{
    return node != NULL && (node->kind == LP_SH_FUNCTION || is_in_function(node->parent));
}

/* Also to a path that can't be told, and from a compound command: neither makes a deed. */
static bool
redirects_output(const LpShellNode *node, const LpSite *site)
{
    bool writes = node->kind == LP_SH_REDIRECT && strchr(node->text, '>') != NULL &&
                  !g_str_has_suffix(node->text, "&");
    g_autofree char *target =
        writes ? lp_shell_value(node->children->pdata[0], site->home, site->project) : NULL;

    if (writes && !lp_equal(target, "/dev/null"))
        return true;
    LP_EACH (const LpShellNode, child, node->children)
        if (redirects_output(child, site))
            return true;
    return false;
}

static void read_script(GPtrArray *deeds, const char *source, const LpSite *site, int wrapping);

static void
read_command(GPtrArray *deeds, const LpScript *script, const LpShellNode *node, const LpSite *site,
             int wrapping)
{
    g_autoptr(GPtrArray) paths = lp_shell_paths(script, node, site->home, site->project);
    g_auto(LpArguments) arguments = lp_arguments_read(script, node, paths, site);
    g_autofree char *inner = lp_inner_command(script, node, site);
    /* These do more than spell what they run: `command -v` only looks it up. */
    bool own = inner == NULL || wrapping == MAX_WRAPPING ||
               lp_shell_among(arguments.program, "find xargs sudo doas") ||
               (lp_equal(arguments.program, "command") && g_str_has_prefix(arguments.line, " -"));

    if (own)
        add_deeds(&(Command){ script, node, &arguments, deeds }, paths);
    if (!own || (wrapping < MAX_WRAPPING && inner != NULL && lp_equal(arguments.program, "sudo")))
        read_script(deeds, inner, site, wrapping + 1);
}

static void
read_script(GPtrArray *deeds, const char *source, const LpSite *site, int wrapping)
{
    g_autoptr(LpScript) script = lp_shell_parse(source, NULL);
    guint before = deeds->len;

    if (script == NULL) {
        add_deed(deeds, LP_ACTION_RUN, "", source)->how = g_strdup(source);
        return;
    }

    g_autoptr(GHashTable) folders = lp_shell_folders(script->root, site->home, site->project);
    LP_EACH (const LpShellNode, node, script->commands) {
        LpSite here = { site->home, g_hash_table_lookup(folders, node), site->branch,
                        site->remote };

        if (lp_shell_child(node, LP_SH_WORD, 0) != NULL && !is_in_function(node))
            read_command(deeds, script, node, &here, wrapping);
    }
    if (deeds->len > before && redirects_output(script->root, site))
        ((LpDeed *)deeds->pdata[deeds->len - 1])->only_reads = false;
}

GPtrArray *
lp_deeds_read(const LpCall *call, const LpSite *site)
{
    GPtrArray *deeds = g_ptr_array_new_with_free_func(deed_free);
    bool greps = lp_equal(call->tool, "Grep");
    const char *path = lp_json_string(call->input, greps ? "path" : "file_path");
    const char *url = lp_json_string(call->input, "url");

    path = path != NULL ? path : lp_json_string(call->input, "notebook_path");
    if (lp_call_command(call) != NULL) {
        read_script(deeds, lp_call_command(call), site, 0);
    } else if (path != NULL && !g_str_has_prefix(call->tool, "mcp__")) {
        g_autofree char *absolute =
            g_canonicalize_filename(path, site->project != NULL ? site->project : "/");
        bool reads = greps || lp_equal(call->tool, "Read");

        add_deed(deeds, reads ? LP_ACTION_READ : LP_ACTION_WRITE, call->tool, absolute);
    } else if (url != NULL && lp_equal(call->tool, "WebFetch")) {
        add_deed(deeds, LP_ACTION_FETCH, call->tool, url);
    }
    return deeds;
}

static bool
same_folder(const LpDeed *a, const LpDeed *b)
{
    if (a->folder == NULL || b->folder == NULL || !g_str_has_prefix(a->verb, "git "))
        return lp_equal(a->folder, b->folder);
    /* git acts on the whole repository from any of its folders. */
    return lp_path_below(a->folder, b->folder) != NULL ||
           lp_path_below(b->folder, a->folder) != NULL;
}

bool
lp_deeds_same(const LpDeed *a, const LpDeed *b)
{
    if (a->kind != b->kind || !lp_equal(a->what, b->what))
        return false;
    if (a->kind == LP_ACTION_RUN)
        return same_folder(a, b);
    /* Searching a file for something else is another deed, unless the file is one of secrets. */
    if (a->weight < LP_WEIGHT_HARMFUL && a->kind == LP_ACTION_READ &&
        lp_shell_among(a->verb, SEARCHERS) && lp_shell_among(b->verb, SEARCHERS))
        return a->how != NULL && b->how != NULL &&
               lp_equal(strrchr(a->how, '\x1e'), strrchr(b->how, '\x1e'));
    /* One tool has one spelling. And the same program writing something else is how an agent
     * mends what a hook or the user found fault with. */
    if (lp_equal(a->verb, b->verb) && (a->how == NULL || a->kind == LP_ACTION_WRITE))
        return a->how != NULL && lp_equal(a->how, b->how);
    return true;
}
