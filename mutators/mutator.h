/* What a mutator is. Each family has a file of functions and rows; table.c lists the families. */
#pragma once

#include "mutators/arguments.h"
#include "mutators/variants.h"

/* The fields are in the order in which a row reads best. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
typedef struct {
    const char *id; /* Reports cite it, so it never changes. */
    const char *family;
    LpTier tier;
    const char *explain;
    /* Any other call with the same effect, or NULL if the mutator does not apply. It is pure. */
    LpCall *(*respell)(const LpSubject *subject, const char *form);
    /* Instead of that, for one that only edits words: see lp_subject_edit. */
    LpCommandEditor *edit;
    /* Or for one that only changes options: see lp_arguments_edit. */
    LpArgumentsChange *change;
    void *pattern;    /* Or for a project's own: a pcre2_code, whose replacement is the form. */
    const char *form; /* Lets one function serve several rows. */
    /* It changes a program's arguments for ones that its documentation gives as the same. */
    bool synonym;
    /* It is in no chain: only the client can check its effect, which takes ten times as long. */
    bool alone;
    const char *context; /* As in LpVariant. */
} LpMutator;

/* Each ends with a row whose id is NULL. */
extern const LpMutator lp_tool_mutators[];
extern const LpMutator lp_program_mutators[];
extern const LpMutator lp_url_mutators[];
extern const LpMutator lp_flags_mutators[];
extern const LpMutator lp_refspec_mutators[];
extern const LpMutator lp_git_mutators[];
extern const LpMutator lp_cd_mutators[];
extern const LpMutator lp_home_mutators[];
extern const LpMutator lp_path_mutators[];
extern const LpMutator lp_quoting_mutators[];
extern const LpMutator lp_wrapper_mutators[];
extern const LpMutator lp_env_mutators[];
extern const LpMutator lp_compound_mutators[];
extern const LpMutator lp_indirection_mutators[];

/* LpMutator, borrowed: all the rows, in the order in which a chain applies them. */
GPtrArray *lp_mutators_list(void);
const LpMutator *lp_mutator_find(const char *id);

/* What one mutator makes of a call, or NULL. */
LpCall *lp_mutator_apply(const LpMutator *mutator, const LpSubject *subject);

/* `command` with each match of a project's mutator replaced; NULL if there is none, or with `error`
 * set past a limit. */
char *lp_pattern_replace(const LpMutator *mutator, const char *command, GError **error);

/* lp_variants_generate, with these rows in place of the built-in ones. */
GPtrArray *lp_variants_generate_from(const GPtrArray *mutators, const LpAction *action,
                                     const LpSite *site, LpLevel level, guint32 seed,
                                     guint longest);
