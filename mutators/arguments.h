/* A command's arguments as options and operands, by what corpus/synonyms.json says of it. */
#pragma once

#include "mutators/subject.h"

typedef struct {
    char *text;         /* As typed: an operand, or one option's name. */
    char *value;        /* An option's, as typed; or NULL. */
    const cJSON *names; /* All the names of a known option; NULL for anything else. */
    bool joined;        /* It is a letter that follows the one before it, as f does in -rf. */
    bool equals;        /* Its value follows a =. */
} LpArgument;

typedef struct {
    GPtrArray *entries; /* cJSON: those that fit the command. */
    GPtrArray *items;   /* LpArgument: the words of the subcommand, then the rest. */
    guint first;        /* The first item after the subcommand. */
    /* No word is an unknown option, which might own the next word, or a --. Only then may the
     * items be put in another order. */
    bool movable;
    bool stand_in;
} LpArguments;

/* The first value of `key` among the entries, or NULL. */
const cJSON *lp_arguments_fact(const LpArguments *arguments, const char *key);

/* The names of the option that has this one, or NULL. `list` is "switches" or "valued". */
const cJSON *lp_arguments_option(const LpArguments *arguments, const char *list, const char *name);

LpArgument *lp_arguments_insert(LpArguments *arguments, guint at, const char *text);

/* Lets `change` alter the command's arguments, and adds the edit if the program is in the corpus.
 */
typedef void LpArgumentsChange(LpArguments *arguments, const char *form);
void lp_arguments_edit(GArray *edits, const LpSubject *subject, const LpCommand *command,
                       LpArgumentsChange *change, const char *form);

/* How many items, from the first, are the words of `phrase`; 0 if they are not. */
guint lp_arguments_start_with(const LpArguments *arguments, const char *phrase);
