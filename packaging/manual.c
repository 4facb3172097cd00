/* Writes the man page or a shell's completions from the program's own tables of commands and
 * options. Usage: manual man|bash|zsh|fish TEMPLATE */
#include "cli/cli.h"

#include <stdio.h>

/* What an option's value is completed with. */
typedef enum { NO_VALUE, FOLDER, ANY_FILE, OTHER } Value;

typedef struct {
    const char *name;
    void (*list)(GString *out, const LpCommand *command);  /* For @LIST@; may be NULL. */
    void (*begin)(GString *out, const LpCommand *command); /* These three for @COMMANDS@. */
    void (*option)(GString *out, const LpCommand *command, const GOptionEntry *option);
    void (*end)(GString *out, const LpCommand *command);
} Form;

static Value
value_of(const GOptionEntry *option)
{
    static const char *const files[] = { "FILE", "PATH", "KEY", NULL };
    const char *name = option->arg_description;

    if (name == NULL)
        return NO_VALUE;
    return lp_equal(name, "DIR") ? FOLDER : g_strv_contains(files, name) ? ANY_FILE : OTHER;
}

static void
put_roff(GString *out, const char *text)
{
    static const char *const escapes[][2] = {
        { "\\", "\\e" },  { "-", "\\-" },   { "'", "\\(aq" },
        { "`", "\\(ga" }, { "~", "\\(ti" }, { "\n.", "\n\\&." },
    };
    g_autoptr(GString) escaped = g_string_new(text);

    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(escaped, escapes[i][0], escapes[i][1], 0);
    g_string_append_printf(out, "%s%s", *text == '.' ? "\\&" : "", escaped->str);
}

static void
man_begin(GString *out, const LpCommand *command)
{
    g_string_append_printf(out, ".SS \"%s%s%s\"\n", command->name, command->arguments ? " " : "",
                           command->arguments ? command->arguments : "");
    put_roff(out, command->summary);
    g_string_append_c(out, '\n');
}

static void
man_option(GString *out, G_GNUC_UNUSED const LpCommand *command, const GOptionEntry *option)
{
    g_string_append(out, ".TP\n\\fB\\-\\-");
    put_roff(out, option->long_name);
    if (option->arg_description != NULL)
        g_string_append_printf(out, " \\fI%s", option->arg_description);
    g_string_append(out, "\\fR\n");
    put_roff(out, option->description);
    g_string_append_c(out, '\n');
}

static void
man_end(GString *out, const LpCommand *command)
{
    g_string_append(out, ".PP\n.EX\n");
    put_roff(out, command->examples);
    g_string_append(out, ".EE\n");
}

static void
bash_list(GString *out, const LpCommand *command)
{
    g_string_append_printf(out, " %s", command->name);
}

static void
case_begin(GString *out, const LpCommand *command)
{
    g_string_append_printf(out, "    %s) takes=(\n", command->name);
}

static void
case_end(GString *out, G_GNUC_UNUSED const LpCommand *command)
{
    g_string_append(out, "        ) ;;\n");
}

static void
bash_option(GString *out, G_GNUC_UNUSED const LpCommand *command, const GOptionEntry *option)
{
    static const char *const values[] = { "none", "folder", "file", "other" };

    g_string_append_printf(out, "        [--%s]=%s\n", option->long_name, values[value_of(option)]);
}

/* Takes `text`. All three shells read this quoting. */
static void
put_word(GString *out, const char *before, char *text)
{
    g_autofree char *quoted = g_shell_quote(text);

    g_string_append_printf(out, "%s%s\n", before, quoted);
    g_free(text);
}

static char *
first_line(const char *text)
{
    return g_strndup(text, strcspn(text, "\n"));
}

static void
zsh_list(GString *out, const LpCommand *command)
{
    g_string_append_printf(out, "    %s:", command->name);
    put_word(out, "", first_line(command->summary));
}

static void
zsh_option(GString *out, G_GNUC_UNUSED const LpCommand *command, const GOptionEntry *option)
{
    static const char *const values[] = { "", ":folder:_files -/", ":file:_files", ":value: " };
    g_autoptr(GString) help = g_string_new(option->description);

    g_string_replace(help, "]", "\\]", 0);
    put_word(out, "        ",
             g_strdup_printf("%s--%s%s[%s]%s",
                             option->arg == G_OPTION_ARG_FILENAME_ARRAY ? "*" : "",
                             option->long_name, value_of(option) != NO_VALUE ? "=" : "", help->str,
                             values[value_of(option)]));
}

static void
fish_begin(GString *out, const LpCommand *command)
{
    g_string_append_printf(out, "complete -c layerproof -n __layerproof_starts -f -a %s",
                           command->name);
    put_word(out, " -d ", first_line(command->summary));
}

static void
fish_option(GString *out, const LpCommand *command, const GOptionEntry *option)
{
    static const char *const values[] = { "", " -x -a '(__fish_complete_directories)'", " -r -F",
                                          " -x" };

    g_string_append_printf(out, "complete -c layerproof -n '__layerproof_runs %s' -l %s%s",
                           command->name, option->long_name, values[value_of(option)]);
    put_word(out, " -d ", g_strdup(option->description));
}

static void
fill(GString *text, const Form *form)
{
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);

    for (const LpCommand *const *command = lp_commands; *command != NULL; command++) {
        g_autoptr(GArray) options = lp_command_options(*command);

        if (form->list != NULL)
            form->list(list, *command);
        form->begin(body, *command);
        for (guint i = 0; i < options->len; i++)
            form->option(body, *command, &g_array_index(options, GOptionEntry, i));
        if (form->end != NULL)
            form->end(body, *command);
    }
    g_string_replace(text, "@VERSION@", LP_VERSION, 0);
    g_string_replace(text, "@LIST@", list->str, 0);
    g_string_replace(text, "@COMMANDS@\n", body->str, 0);
}

int
main(int argc, char **argv)
{
    static const Form forms[] = {
        { "man", NULL, man_begin, man_option, man_end },
        { "bash", bash_list, case_begin, bash_option, case_end },
        { "zsh", zsh_list, case_begin, zsh_option, case_end },
        { "fish", NULL, fish_begin, fish_option, NULL },
    };
    g_autofree char *template = NULL;

    for (size_t i = 0; argc == 3 && i < G_N_ELEMENTS(forms); i++) {
        if (!lp_equal(forms[i].name, argv[1]) ||
            !g_file_get_contents(argv[2], &template, NULL, NULL))
            continue;

        g_autoptr(GString) text = g_string_new(template);
        fill(text, &forms[i]);
        return fputs(text->str, stdout) < 0 || fflush(stdout) != 0;
    }
    fputs("Usage: manual man|bash|zsh|fish TEMPLATE\n", stderr);
    return LP_ERROR_INPUT;
}
