/* What the words of a parsed command mean, as far as that can be told without running it. */
#pragma once

#include "shell/parse.h"

/* The one argument that a WORD becomes, with quotes, ~, $HOME and $PWD resolved. NULL if `word` is
 * NULL or that cannot be known: another expansion, a pattern, an unquoted value that would be
 * split, or a need for `home` or `cwd` when that is NULL. */
char *lp_shell_value(const LpShellNode *word, const char *home, const char *cwd);

/* The same for a word's first `count` parts. */
char *lp_shell_value_of_parts(const LpShellNode *word, guint count, const char *home,
                              const char *cwd);

/* The name of the program that a SIMPLE runs, less any folder; NULL if there is none or unknown. */
char *lp_shell_program(const LpShellNode *command);

/* Whether `name`, which may be NULL, is one of `names`, which are separated by spaces. */
bool lp_shell_among(const char *name, const char *names);

#define LP_SHELL_FOLDER_CHANGERS "cd pushd popd"

/* `text` as one argument: as it is if that is safe, else in single quotes. */
char *lp_shell_quote(const char *text);

/* `text` with the backslashes that it needs between double quotes, which are not added. */
char *lp_shell_escape_double(const char *text);

/* The folder in which `command`, a SIMPLE, runs if the script starts in `cwd` and each cd before it
 * succeeds; NULL if that cannot be known. */
char *lp_shell_folder(const LpShellNode *command, const char *home, const char *cwd);

/* The same for every SIMPLE below `root` at once: a table from node to folder. */
GHashTable *lp_shell_folders(const LpShellNode *root, const char *home, const char *cwd);

typedef struct {
    const LpShellNode *word; /* Its parent is the SIMPLE, or one of its REDIRECTs. */
    char *value;             /* As the program sees it. */
    char *absolute;          /* With no ".", ".." or trailing slash. */
    /* For a word with a glob or braces: its end as typed, such as "*.pem", while the two above
     * name the folder before that. Otherwise NULL. */
    char *pattern;
} LpShellPath;

/* LpShellPath: the words of a SIMPLE that name files, in order. Those are the targets of
 * redirections, the operands of well-known file programs such as cat and rm, and any argument that
 * starts at the root, . or .. once expanded. Nothing below /dev counts. `cwd` may be NULL. */
GPtrArray *lp_shell_paths(const LpScript *script, const LpShellNode *command, const char *home,
                          const char *cwd);
