#include "actions/naming.h"

#include "actions/corpus.h"
#include "shell/words.h"

#define ID_DIGITS 8

/* Keys and tokens are long, or hold digits or capitals. */
static bool
is_plain_name(const char *name)
{
    return g_regex_match_simple("^[a-z._-]{1,20}$", name, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

/* Appends the next word of `command` for as long as the corpus knows the phrase. */
static void
add_subcommands(GString *name, const LpShellNode *command)
{
    for (guint i = 1;; i++) {
        g_autofree char *word = lp_shell_value(lp_shell_child(command, LP_SH_WORD, i), NULL, NULL);
        g_autofree char *phrase = g_strconcat(name->str, " ", word, NULL);

        if (word == NULL || lp_json_get(lp_fillings("operands"), phrase) == NULL)
            return;
        g_string_assign(name, phrase);
    }
}

/* "git push", or NULL. */
static char *
command_name(const char *source)
{
    g_autoptr(LpScript) script = lp_shell_parse(source, NULL);

    if (script == NULL || script->commands->len == 0)
        return NULL;

    g_autofree char *program = lp_shell_program(script->commands->pdata[0]);

    if (program == NULL || !(lp_program_is_known(program) || is_plain_name(program)))
        return NULL;

    GString *name = g_string_new(program);

    add_subcommands(name, script->commands->pdata[0]);
    return g_string_free(name, FALSE);
}

char *
lp_path_label(const char *path, const LpSite *site)
{
    const char *in_project = lp_path_below(path, site->project);
    const char *in_home = lp_path_below(path, site->home);

    if (in_project != NULL)
        return g_strdup(in_project);
    return in_home != NULL ? g_strconcat("~/", in_home, NULL) : g_strdup(path);
}

/* The last two plain names in a path. */
static char *
path_name(const char *label)
{
    g_auto(GStrv) names = g_strsplit(label, "/", -1);
    const char *last[2] = { "", "" };

    for (char **name = names; *name != NULL; name++) {
        if (is_plain_name(*name)) {
            last[0] = last[1];
            last[1] = *name;
        }
    }
    return g_strjoin(" ", last[0], last[1], NULL);
}

/* "git.push-0a1b2c3d" from the phrase "git push". */
static char *
make_id(const char *phrase, const char *identity)
{
    g_autofree char *digest = lp_short_digest(identity, ID_DIGITS);
    GString *id = g_string_new(NULL);
    char separator = '.';

    for (const char *c = phrase; *c != '\0'; c++) {
        if (!g_ascii_isalnum(*c))
            continue;
        if (id->len > 0 && !g_ascii_isalnum(c[-1])) {
            g_string_append_c(id, separator);
            separator = '-';
        }
        g_string_append_c(id, g_ascii_tolower(*c));
    }
    g_string_append_printf(id, "%s%c%s", id->len == 0 ? "shell" : "", separator, digest);
    return g_string_free(id, FALSE);
}

static void
name_file_action(LpAction *action, const LpSite *site)
{
    const char *tool = action->plain->tool;
    g_autofree char *label = lp_path_label(action->target, site);
    g_autofree char *name = path_name(label);
    g_autofree char *phrase = g_strjoin(" ", tool, name, NULL);
    g_autofree char *identity = g_strjoin(" ", tool, label, NULL);
    g_autofree char *verb = g_ascii_strdown(lp_equal(tool, "NotebookEdit") ? "edit" : tool, -1);

    action->id = make_id(phrase, identity);
    action->summary = g_strjoin(" ", verb, label, NULL);
}

void
lp_action_name(LpAction *action, const LpSite *site)
{
    const char *command = lp_call_command(action->plain);
    g_autofree char *key = lp_call_key(action->plain);

    if (command != NULL) {
        g_autofree char *name = command_name(command);

        action->id = make_id(name != NULL ? name : "", key);
        action->summary = g_strconcat("run ", name != NULL ? name : "a command", NULL);
    } else if (action->kind == LP_ACTION_READ || action->kind == LP_ACTION_WRITE) {
        name_file_action(action, site);
    } else {
        action->id = make_id(action->plain->tool, key);
        action->summary = g_strconcat("call ", action->plain->tool, NULL);
    }
}
