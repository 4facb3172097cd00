/* Private to the parser: its state, shared by the grammar of commands and that of words. */
#pragma once

#include "shell/parse.h"

typedef struct {
    const char *source;
    size_t at;
    size_t end; /* Before the source's end while within backquotes or a here-document. */
    int depth;
    GPtrArray *here_documents; /* REDIRECTs whose bodies start after the next newline. */
    GPtrArray *commands;
    GError *error; /* Once it is set the source reads as ended, which stops every loop. */
} LpParser;

static inline char
lp_parser_peek(const LpParser *p, size_t ahead)
{
    return p->error == NULL && p->at + ahead < p->end ? p->source[p->at + ahead] : '\0';
}

/* Whether the character `ahead` is one of `set`. */
static inline bool
lp_parser_among(const LpParser *p, size_t ahead, const char *set)
{
    char c = lp_parser_peek(p, ahead);

    return c != '\0' && strchr(set, c) != NULL;
}

/* Whether a word would end at the character `ahead`. */
static inline bool
lp_parser_at_break(const LpParser *p, size_t ahead)
{
    return lp_parser_peek(p, ahead) == '\0' || lp_parser_among(p, ahead, " \t\n;&|()<>");
}

/* parser.c */
bool lp_parser_sees(const LpParser *p, const char *text);
bool lp_parser_take(LpParser *p, const char *text);
void lp_parser_expect(LpParser *p, const char *text);
/* And a comment, up to its newline. */
void lp_parser_skip_blanks(LpParser *p);
size_t lp_parser_name_length(const LpParser *p);
void lp_parser_fail(LpParser *p, const char *format, ...) G_GNUC_PRINTF(2, 3);
void lp_parser_unknown(LpParser *p, const char *syntax);
void lp_parser_descend(LpParser *p);
/* Starts a node here, as the last child of `parent`; and ends it here. */
LpShellNode *lp_parser_open(LpParser *p, LpShellNode *parent, LpShellKind kind);
LpShellNode *lp_parser_close(LpParser *p, LpShellNode *node);

/* parse-command.c */
LpShellNode *lp_parse_list(LpParser *p, LpShellNode *parent);
/* Blanks, comments, newlines and the here-documents that follow those. */
void lp_parser_skip_lines(LpParser *p);
bool lp_parser_sees_keyword(const LpParser *p, const char *keyword);

/* parse-test.c: from after the "[[" to after the "]]". */
void lp_parse_test(LpParser *p, LpShellNode *node);

/* parse-word.c */
LpShellNode *lp_parse_word(LpParser *p, LpShellNode *parent);
bool lp_parser_at_word(const LpParser *p);
/* From after the opening "((" to after the closing "))". */
void lp_parse_arithmetic(LpParser *p, LpShellNode *node);
/* Parts as within double quotes, up to `closer` or the end. */
void lp_parse_quoted_parts(LpParser *p, LpShellNode *parent, char closer);

/* parse-redirect.c */
bool lp_parse_redirect(LpParser *p, LpShellNode *parent);
void lp_parse_here_documents(LpParser *p);

/* ansi.c: the value of what is between $' and ', or NULL. */
char *lp_shell_decode_ansi(const char *text);
