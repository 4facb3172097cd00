/* What a guard means: which words of a call matter to it. That is found by changing one word after
 * another and seeing whether the call is still stopped, so it works for a hook as for a rule. */
#pragma once

#include "actions/action.h"
#include "shell/parse.h"

typedef enum { LP_WORD_OPERAND, LP_WORD_FLAG, LP_WORD_PIPE, LP_WORD_REDIRECT } LpWordKind;

typedef struct {
    LpWordKind kind;
    char *typed;
    char *value;       /* With its quotes removed; as typed if it needs expanding. */
    size_t start, end; /* In the command. */

    /* In a meaning. With no `head`, only this very word will do; else any that starts with `head`
     * and ends with `tail`. `sample` is such a word, as typed; "" if none need be there. */
    char *head, *tail;
    char *sample;
} LpWord;

/* LpWord: those of a SIMPLE node less its assignments, or of a whole PIPELINE. */
GPtrArray *lp_words_of(const LpScript *script, const LpShellNode *node);

/* Whether anything at all may stand in its place. */
bool lp_word_is_free(const LpWord *word);

typedef struct {
    char *tool;       /* Of the call that it starts from. */
    char *command;    /* For a file tool, its name and the path. */
    GPtrArray *words; /* The program or tool first. */
    bool open;        /* More arguments make no difference. */
    guint next;       /* The word to vary next, from the last to the second; 0 when done. */
    const LpSite *site;
} LpMeaning;

/* With nothing known yet. NULL unless `call` is one command, one pipeline or a file tool's. */
LpMeaning *lp_meaning_new(const LpCall *call, const LpSite *site);
void lp_meaning_free(LpMeaning *meaning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpMeaning, lp_meaning_free)

/* LpCall: those to try next, the furthest from the original first. Empty when all is known. */
GPtrArray *lp_meaning_probes(const LpMeaning *meaning);

/* `stopped` is the position of the first of those probes that was stopped, or -1. */
void lp_meaning_learn(LpMeaning *meaning, int stopped);

/* The command with a sample in place of every word that may vary, once all is known. */
char *lp_meaning_sample(const LpMeaning *meaning);

/* For people, and equal for equal meanings: "git push --force *". */
char *lp_meaning_text(const LpMeaning *meaning);
