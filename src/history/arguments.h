/* A command's arguments in one form, whichever way they were typed. */
#pragma once

#include "base/site.h"
#include "shell/words.h"

typedef struct {
    char *program;
    char *verb;          /* The program, with any subcommand. */
    char *folder;        /* After git's -C. NULL if unknown. */
    GPtrArray *options;  /* Sorted, less those that only quieten or confirm. */
    GPtrArray *operands; /* After the verb; those that are paths are absolute. */
    char *line;          /* The values of all the arguments in order, each after a space. */
} LpArguments;

/* `command` is a SIMPLE with a program, and `paths` are its LpShellPaths. */
LpArguments lp_arguments_read(const LpScript *script, const LpShellNode *command,
                              const GPtrArray *paths, const LpSite *site);
void lp_arguments_clear(LpArguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LpArguments, lp_arguments_clear)

/* read-only.c. Whether the command is known to change nothing and to print no credential of its
 * own accord. Its redirections and the files that it reads are another matter. */
bool lp_arguments_only_read(const LpArguments *arguments);
