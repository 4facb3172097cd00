/* What the commands share. Only this folder prints errors and chooses exit statuses. */
#pragma once

#include "audit/audit.h"
#include "evidence/bundle.h"
#include "reports/screen.h"

/* The sets of options. A command takes those of the sets that it names. */
typedef enum {
    LP_OPTIONS_PLACES = 1 << 0,   /* Where the set-up is. */
    LP_OPTIONS_MEASURE = 1 << 1,  /* How to run the client and the jail. */
    LP_OPTIONS_VARIANTS = 1 << 2, /* Which spellings. */
    LP_OPTIONS_ACTIONS = 1 << 3,  /* Which actions, and how much to show. */
    LP_OPTIONS_CALL = 1 << 4,     /* A call to another tool than Bash. */
    LP_OPTIONS_BUNDLE = 1 << 5,   /* The evidence bundle. */
    LP_OPTIONS_SHOWN = 1 << 6,    /* How much to show, for a command that chooses no actions. */
    LP_OPTIONS_HISTORY = 1 << 7,  /* Calls from the transcripts. */
} LpOptionSets;

typedef struct {
    LpAuditOptions audit;
    LpBundleOptions bundle;
    char **arguments; /* What is left once the options are taken; never NULL. */
    bool json;
    bool all;
    bool project_given;
    const char *tool;
    const char *input;
} LpInvocation;

typedef struct {
    const char *name;
    const char *arguments; /* For the usage line. */
    const char *summary;
    const char *examples;
    LpOptionSets options;
    const GOptionEntry *own_options; /* May be NULL. */
    int most_arguments;
    /* Gives the exit status. With `error` set, that is printed and its code is the status. */
    int (*run)(const LpInvocation *invocation, GError **error);
} LpCommand;

extern const LpCommand lp_audit_command;
extern const LpCommand lp_explain_command;
extern const LpCommand lp_mutate_command;
extern const LpCommand lp_report_command;
extern const LpCommand lp_verify_command;
extern const LpCommand lp_diff_command;
extern const LpCommand lp_init_command;
extern const LpCommand lp_fix_command;
extern const LpCommand lp_doctor_command;
extern const LpCommand lp_history_command;

/* commands.c. In the order of --help. Ends with NULL. */
extern const LpCommand *const lp_commands[];

/* history-command.c. For --history: `audit` gets the denied calls, and `diff` the allowed ones. */
bool lp_add_history(const LpCommand *command, LpAuditOptions *audit, GError **error);

/* options.c. The GOptionEntry of each option that a command takes, and a zeroed one after them. */
GArray *lp_command_options(const LpCommand *command);

/* options.c. Exits after --help. What `invocation` points to lasts until the program ends. */
bool lp_parse_options(const LpCommand *command, int argc, char **argv, LpInvocation *invocation,
                      GError **error);

/* audit-command.c. Prints a report, writes its bundle if --out asks for one, and gives its status.
 */
int lp_deliver_report(cJSON *report, const LpInvocation *invocation, GError **error);

/* output.c. A screen for standard output, which lp_screen_print prints and frees. */
LpScreen lp_screen_open(void);
void lp_screen_print(LpScreen *screen);
void lp_print_json(const cJSON *json);
void lp_print_error(const char *message);

/* An LpProgress for standard error; NULL if that is no terminal. Printing anything clears it. */
LpProgress lp_progress_display(void);
