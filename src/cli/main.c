#include "cli/cli.h"
#include "world/inside/agent.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static int
show_help(void)
{
    puts("Usage: layerproof [COMMAND] [OPTION...]\n\n"
         "Measures which of Claude Code's guards stop which spellings of a command.\n\nCommands:");
    for (size_t i = 0; lp_commands[i] != NULL; i++)
        printf("  %-9s %.*s\n", lp_commands[i]->name, (int)strcspn(lp_commands[i]->summary, "\n"),
               lp_commands[i]->summary);
    puts("\nExamples:\n"
         "  layerproof                             audit the current project\n"
         "  layerproof explain 'git -C . push'     one call, layer by layer\n"
         "  layerproof audit --help                a command's options\n\n"
         "Exit status: 0 all holds; 1 an error finding; 2 bad usage or input;\n"
         "3 something could not be measured.");
    return 0;
}

static int
dispatch(int argc, char **argv, GError **error)
{
    bool named = argc > 1 && argv[1][0] != '-';
    static LpInvocation invocation;

    for (size_t i = 0; lp_commands[i] != NULL; i++) {
        if (!lp_equal(lp_commands[i]->name, named ? argv[1] : "audit"))
            continue;

        g_autofree char *name = g_strconcat("layerproof ", lp_commands[i]->name, NULL);
        g_set_prgname(name);
        if (!lp_parse_options(lp_commands[i], argc - named, argv + named, &invocation, error))
            return LP_ERROR_INPUT;
        return lp_commands[i]->run(&invocation, error);
    }
    lp_fail(error, LP_ERROR_INPUT, "unknown command '%s'. See layerproof --help", argv[1]);
    return LP_ERROR_INPUT;
}

int
main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    const char *first = argc > 1 ? argv[1] : NULL;

    if (lp_equal(first, LP_AGENT_ARGUMENT))
        return lp_agent_main();
    if (lp_equal(first, "--help") || lp_equal(first, "-h") || lp_equal(first, "help"))
        return show_help();
    if (lp_equal(first, "--version"))
        return puts("layerproof " LP_VERSION) < 0;

    setlocale(LC_CTYPE, "C.UTF-8");
    int status = dispatch(argc, argv, &error);
    if (error == NULL && (fflush(stdout) != 0 || ferror(stdout)))
        lp_fail(&error, LP_ERROR_INPUT, "can't write to standard output: %s", g_strerror(errno));
    if (error == NULL)
        return status;
    lp_print_error(error->message);
    return error->domain == LP_ERROR ? error->code : LP_ERROR_INPUT;
}
