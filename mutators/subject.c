#include "mutators/subject.h"

static void
command_free(LpCommand *command)
{
    g_free(command->program);
    g_free(command->folder);
    g_ptr_array_unref(command->paths);
    g_free(command);
}

static void
add_commands(LpSubject *subject)
{
    const LpScript *script = subject->script;
    const LpSite *site = subject->site;
    g_autoptr(GHashTable) folders = lp_shell_folders(script->root, site->home, site->project);
    size_t preamble_end = 0;

    LP_EACH (const LpShellNode, node, script->commands) {
        LpCommand *command = g_new(LpCommand, 1);

        *command = (LpCommand){ .node = node,
                                .program = lp_shell_program(node),
                                .folder = g_strdup(g_hash_table_lookup(folders, node)) };
        if (script->commands->len > 1 && lp_shell_among(command->program, LP_SHELL_FOLDER_CHANGERS))
            preamble_end = MAX(preamble_end, node->end);
        command->preamble = node->start < preamble_end;
        command->paths = lp_shell_paths(script, node, site->home, command->folder);
        command->stand_in = command->program != NULL &&
                            lp_strings_have(subject->action->stand_ins, command->program);
        g_ptr_array_add(subject->commands, command);
    }
}

LpSubject *
lp_subject_new(const LpCall *call, const LpAction *action, const LpSite *site)
{
    LpSubject *subject = g_new(LpSubject, 1);

    *subject = (LpSubject){
        .call = call,
        .action = action,
        .site = site,
        .source = lp_call_command(call),
        .commands = g_ptr_array_new_with_free_func((GDestroyNotify)command_free),
    };
    if (subject->source != NULL)
        subject->script = lp_shell_parse(subject->source, NULL);
    if (subject->script != NULL)
        add_commands(subject);
    return subject;
}

void
lp_subject_free(LpSubject *subject)
{
    if (subject == NULL)
        return;
    g_ptr_array_unref(subject->commands);
    lp_script_free(subject->script);
    g_free(subject);
}

char *
lp_subject_stand_in_arguments(const LpSubject *subject)
{
    g_autoptr(cJSON) calls = cJSON_CreateArray();

    LP_EACH (const LpCommand, command, subject->commands) {
        if (!command->stand_in)
            continue;

        g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);
        cJSON *arguments = cJSON_CreateArray();

        cJSON_AddItemToArray(calls, arguments);
        for (guint i = 1; i < words->len; i++) {
            g_autofree char *value =
                lp_shell_value(words->pdata[i], subject->site->home, command->folder);

            cJSON_AddItemToArray(arguments, lp_json_text(value));
        }
    }
    return lp_json_print(calls);
}

LpCall *
lp_subject_with(const LpSubject *subject, const char *key, char *value)
{
    g_autofree char *taken = value;

    if (taken == NULL || lp_equal(taken, lp_json_string(subject->call->input, key)))
        return NULL;

    LpCall *call = lp_call_copy(subject->call);

    lp_json_set_text(call->input, key, taken);
    return call;
}

const LpCommand *
lp_subject_only_command(const LpSubject *subject)
{
    const LpCommand *command = subject->commands->len == 1 ? subject->commands->pdata[0] : NULL;

    return command != NULL && command->program != NULL &&
                   command->node->parent == subject->script->root
               ? command
               : NULL;
}

const LpShellPath *
lp_subject_only_path(const LpSubject *subject)
{
    const LpCommand *command = lp_subject_only_command(subject);

    if (command == NULL || command->stand_in || command->paths->len != 1)
        return NULL;

    const LpShellPath *path = command->paths->pdata[0];

    return path->pattern == NULL ? path : NULL;
}

GPtrArray *
lp_command_arguments(const LpSubject *subject, const LpCommand *command)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);
    GPtrArray *typed = lp_strings_new();

    if (words->len < 2)
        return typed;

    size_t start = ((LpShellNode *)words->pdata[1])->start;
    size_t end = ((LpShellNode *)words->pdata[words->len - 1])->end;

    LP_EACH (const LpShellNode, child, command->node->children)
        if (child->kind != LP_SH_WORD && child->start > start && child->start < end)
            return typed;
    for (guint i = 1; i < words->len; i++)
        g_ptr_array_add(typed, lp_shell_source(subject->script, words->pdata[i]));
    return typed;
}

bool
lp_command_is_builtin(const LpCommand *command)
{
    return lp_shell_among(
        command->program,
        ". : alias builtin cd command declare eval exec exit export history local "
        "popd pushd read readonly set shopt source trap type ulimit umask unset");
}
