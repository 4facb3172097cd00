/* Respelling the files that a call names, for the families that do. */
#pragma once

#include "mutators/subject.h"

typedef struct {
    const LpSubject *subject;
    const char *absolute;
    const char *folder; /* What a relative path starts from. */
    bool shell;         /* Otherwise it is a file tool's input: no quotes, no variables. */
    bool needs_name;    /* The program refuses a path that ends in . or .. */
} LpPlace;

/* The text to put in the call, or NULL if the form does not apply. */
typedef char *LpSpeller(const LpPlace *place, const char *form);

/* The call with each path of its command, or its file tool's path, respelled. */
LpCall *lp_respell_paths(const LpSubject *subject, LpSpeller *spell, const char *form);

/* The same, with the paths within home written from the prefix `form`. */
LpCall *lp_respell_from_home(const LpSubject *subject, const char *form);

/* The edits for the paths of one command, as if it ran in `folder`. */
void lp_edit_paths(GArray *edits, const LpSubject *subject, const LpCommand *command,
                   const char *folder, LpSpeller *spell, const char *form);

/* `path`, quoted if the place needs it. */
char *lp_place_quote(const LpPlace *place, const char *path);

/* The place as `prefix`, which stands for `base`, and the way from there; NULL if it is not within
 * `base`. If `prefix` leaves a double quote open, the rest goes within it. */
char *lp_place_from(const LpPlace *place, const char *base, const char *prefix);

/* An LpSpeller: the relative path, after `form` unless it starts with a dot folder. */
char *lp_spell_relative(const LpPlace *place, const char *form);

/* A folder as people type it: from ~ if it is within home. */
char *lp_spell_folder(const LpSubject *subject, const char *folder);

/* Whether `command` is a git subcommand that does the same from any folder of the repository. */
bool lp_git_runs_anywhere(const LpCommand *command);
