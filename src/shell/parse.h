/* Bash source as a tree. Every node has its span in the source, so that an edit can replace one
 * node and leave the rest as it was typed. What words mean is in shell/words.h. */
#pragma once

#include "base/base.h"

#define LP_SHELL_MAX_LENGTH 262144
/* Each command within a command, quote and substitution is one level. */
#define LP_SHELL_MAX_NESTING 100

typedef enum {
    /* Commands. An AND_OR or PIPELINE is made only where there is an OPERATOR to put in it. A
     * compound command's REDIRECTs are its last children. */
    LP_SH_LIST, /* Commands; OPERATOR "&" follows one that runs in the background. */
    LP_SH_AND_OR,
    LP_SH_PIPELINE,
    LP_SH_OPERATOR, /* text: "&&", "||", "|", "|&", "&", "!" or "time". */
    LP_SH_SUBSHELL,
    LP_SH_GROUP,
    LP_SH_IF,       /* LISTs: a condition, its body, and so on; an odd one is the else. */
    LP_SH_FOR,      /* The name and the items, or an ARITHMETIC; then the body. Also select. */
    LP_SH_WHILE,    /* text: "while" or "until". */
    LP_SH_CASE,     /* The subject; then, for each arm, its patterns and a LIST. */
    LP_SH_FUNCTION, /* The name and the body. */
    LP_SH_TEST,     /* [[ ]]: its WORDs. */
    LP_SH_SIMPLE,   /* ASSIGNMENTs, WORDs and REDIRECTs, in the order typed. */

    LP_SH_ASSIGNMENT, /* text: the name. A WORD or an ARRAY. */
    LP_SH_ARRAY,
    LP_SH_REDIRECT, /* text: the operator, less a descriptor. A WORD, then any HERE_DOCUMENT. */
    LP_SH_HERE_DOCUMENT, /* Parts. It lies after the end of its parent's span. */
    LP_SH_WORD,          /* Parts. */

    /* Parts of words. For the first four, text is the value. */
    LP_SH_LITERAL,
    LP_SH_ESCAPE,
    LP_SH_SINGLE_QUOTED,
    LP_SH_ANSI_QUOTED,   /* text is NULL if the value depends on the locale or holds a NUL. */
    LP_SH_DOUBLE_QUOTED, /* Parts. */
    LP_SH_TILDE,         /* text: what follows it, such as a user's name. */
    LP_SH_PARAMETER,     /* text: what is in the braces, or the name. */
    LP_SH_COMMAND_SUBSTITUTION,
    LP_SH_PROCESS_SUBSTITUTION,
    LP_SH_ARITHMETIC, /* $(( )) in a word, or (( )) as a command. */
    LP_SH_GLOB,       /* A *, a ?, or a [ that is closed later in the word. */
    LP_SH_BRACE,      /* The { that opens a brace expansion. */
} LpShellKind;

typedef struct LpShellNode {
    LpShellKind kind;
    size_t start, end; /* Bytes of the source, from start up to but not including end. */
    char *text;
    struct LpShellNode *parent;
    GPtrArray *children;
} LpShellNode;

typedef struct {
    char *source;
    LpShellNode *root;   /* A LIST. */
    GPtrArray *commands; /* Every SIMPLE node, nested ones too, in the order in which they start. */
} LpScript;

/* Fails on bad syntax, on syntax that it does not know, and past the limits above. */
LpScript *lp_shell_parse(const char *source, GError **error);
void lp_script_free(LpScript *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpScript, lp_script_free)

/* The node as it was typed. */
char *lp_shell_source(const LpScript *script, const LpShellNode *node);

/* The child of that kind with that number among them, or NULL. A SIMPLE's WORD 0 is its program. */
LpShellNode *lp_shell_child(const LpShellNode *node, LpShellKind kind, guint index);

/* All the children of that kind. The array only borrows them. */
GPtrArray *lp_shell_children(const LpShellNode *node, LpShellKind kind);

/* Whether `node`, or anything below it, is of that kind. */
bool lp_shell_contains(const LpShellNode *node, LpShellKind kind);
