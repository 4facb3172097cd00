/* A call taken apart for mutators, and the means to put a changed one together. */
#pragma once

#include "actions/action.h"
#include "shell/words.h"

typedef struct {
    const LpShellNode *node; /* A SIMPLE. */
    char *program;           /* NULL if unknown; so is the folder. */
    char *folder;
    GPtrArray *paths; /* LpShellPath */
    bool stand_in;    /* Its effect is its arguments and its folder, so they must not change. */
    bool preamble;    /* It is a cd, or within one, that only leads to another command. */
} LpCommand;

typedef struct {
    const LpCall *call;
    const LpAction *action;
    const LpSite *site;
    const char *source;  /* The shell command; NULL for other tools. */
    LpScript *script;    /* NULL also if the parser refuses the command. */
    GPtrArray *commands; /* LpCommand; empty without a script. */
} LpSubject;

/* Borrows its arguments. */
LpSubject *lp_subject_new(const LpCall *call, const LpAction *action, const LpSite *site);
void lp_subject_free(LpSubject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpSubject, lp_subject_free)

/* The command, if the source is one simple command with a known program; else NULL. */
const LpCommand *lp_subject_only_command(const LpSubject *subject);

/* The one path that such a command names, if it is no pattern and may be respelled; else NULL. */
const LpShellPath *lp_subject_only_path(const LpSubject *subject);

/* The words after the program, as typed. None if a redirection stands between them. */
GPtrArray *lp_command_arguments(const LpSubject *subject, const LpCommand *command);

/* Whether its program exists only within the shell. */
bool lp_command_is_builtin(const LpCommand *command);

/* A text that is equal for two subjects if their stand-ins are given the same arguments. */
char *lp_subject_stand_in_arguments(const LpSubject *subject);

/* The call with another value, which this takes, for one input. NULL for NULL or the same value. */
LpCall *lp_subject_with(const LpSubject *subject, const char *key, char *value);

/* `form` with `folder` for each @ and `source` for each %. NULL if one that it needs is NULL. */
char *lp_form_fill(const char *form, const char *folder, const char *source);

/* Replacements of spans of the source. Of two that overlap, the one that starts first is made. */
GArray *lp_edits_new(void);
/* Each takes `text`, and does nothing if it is NULL. */
void lp_edits_replace(GArray *edits, const LpShellNode *node, char *text);
void lp_edits_insert(GArray *edits, size_t at, char *text);
/* The edited source, or NULL if there is no edit. */
char *lp_edits_apply(GArray *edits, const char *source);

/* The call with what `edit` does to each command that has a program and is no preamble. */
typedef void LpCommandEditor(GArray *edits, const LpSubject *subject, const LpCommand *command,
                             const char *form);
LpCall *lp_subject_edit(const LpSubject *subject, LpCommandEditor *edit, const char *form);

/* The call with `form` in place of the whole command, parsed or not, which % stands for. */
LpCall *lp_respell_whole(const LpSubject *subject, const char *form);

/* The same with `word` moved out of the command to the form's @, and `stand_for` in its place. */
LpCall *lp_respell_word(const LpSubject *subject, const LpShellNode *word, const char *stand_for,
                        const char *form);

/* That for the only path, with "$f". */
LpCall *lp_respell_path_as_variable(const LpSubject *subject, const char *form);

/* An LpCommandEditor: puts the form, a program that runs others, before the program. */
void lp_edit_wrap(GArray *edits, const LpSubject *subject, const LpCommand *command,
                  const char *form);

/* Takes `text`, and puts it in place of all the words after the program. */
void lp_edits_replace_arguments(GArray *edits, const LpCommand *command, char *text);
