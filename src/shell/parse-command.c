/* The grammar of commands, from lists down to simple commands. */
#include "shell/parser.h"
#include "shell/words.h"

void
lp_parser_skip_lines(LpParser *p)
{
    for (lp_parser_skip_blanks(p); lp_parser_take(p, "\n"); lp_parser_skip_blanks(p))
        lp_parse_here_documents(p);
}

bool
lp_parser_sees_keyword(const LpParser *p, const char *keyword)
{
    return lp_parser_sees(p, keyword) && lp_parser_at_break(p, strlen(keyword));
}

static bool
take_keyword(LpParser *p, const char *keyword)
{
    return lp_parser_sees_keyword(p, keyword) && lp_parser_take(p, keyword);
}

static void
expect_keyword(LpParser *p, const char *keyword)
{
    if (!take_keyword(p, keyword))
        lp_parser_fail(p, "expected %s", keyword);
}

static bool
at_list_end(const LpParser *p)
{
    static const char *const closers[] = { "then", "elif", "else", "fi", "do",
                                           "done", "esac", "}",    "in", "]]" };

    for (size_t i = 0; i < G_N_ELEMENTS(closers); i++)
        if (lp_parser_sees_keyword(p, closers[i]))
            return true;
    return lp_parser_peek(p, 0) == '\0' || lp_parser_among(p, 0, ");");
}

static LpShellNode *
last_child(const LpShellNode *node)
{
    return node->children->len > 0 ? node->children->pdata[node->children->len - 1] : NULL;
}

/* Blanks after the last child have been skipped by now, and are no part of the node. */
static void
end_with_last_child(LpShellNode *node)
{
    if (last_child(node) != NULL)
        node->end = last_child(node)->end;
}

/* A list that may not be empty, and the keyword that ends it, if given. */
static void
parse_body(LpParser *p, LpShellNode *parent, const char *closer)
{
    if (lp_parse_list(p, parent)->children->len == 0)
        lp_parser_fail(p, "expected a command");
    if (closer != NULL)
        expect_keyword(p, closer);
}

static void
parse_subshell(LpParser *p, LpShellNode *node)
{
    parse_body(p, node, NULL);
    lp_parser_expect(p, ")");
}

static void
parse_group(LpParser *p, LpShellNode *node)
{
    parse_body(p, node, "}");
}

static void
parse_if(LpParser *p, LpShellNode *node)
{
    do {
        parse_body(p, node, "then");
        parse_body(p, node, NULL);
    } while (take_keyword(p, "elif"));
    if (take_keyword(p, "else"))
        parse_body(p, node, NULL);
    expect_keyword(p, "fi");
}

static void
parse_while(LpParser *p, LpShellNode *node)
{
    node->text = g_strndup(p->source + node->start, p->at - node->start);
    parse_body(p, node, "do");
    parse_body(p, node, "done");
}

/* Those within its quotes and expansions are not counted. */
static int
count_semicolons(const LpParser *p, const LpShellNode *header)
{
    int count = 0;

    for (size_t at = header->start; at < header->end; at++)
        count += p->source[at] == ';';
    LP_EACH (const LpShellNode, part, header->children)
        for (size_t at = part->start; at < part->end; at++)
            count -= p->source[at] == ';';
    return count;
}

static void
parse_for(LpParser *p, LpShellNode *node)
{
    lp_parser_skip_blanks(p);
    if (lp_parser_sees(p, "((")) {
        LpShellNode *header = lp_parser_open(p, node, LP_SH_ARITHMETIC);

        lp_parser_expect(p, "((");
        lp_parse_arithmetic(p, header);
        if (count_semicolons(p, header) != 2)
            lp_parser_fail(p, "expected three expressions in for (( ))");
    } else {
        lp_parse_word(p, node);
        lp_parser_skip_lines(p);
        if (take_keyword(p, "in"))
            for (lp_parser_skip_blanks(p); lp_parser_at_word(p); lp_parser_skip_blanks(p))
                lp_parse_word(p, node);
    }
    lp_parser_skip_blanks(p);
    lp_parser_take(p, ";");
    lp_parser_skip_lines(p);
    if (lp_parser_sees_keyword(p, "{"))
        lp_parser_unknown(p, "a loop with braces for do and done");
    expect_keyword(p, "do");
    parse_body(p, node, "done");
}

/* Returns whether another arm may follow. */
static bool
parse_case_arm(LpParser *p, LpShellNode *node)
{
    lp_parser_take(p, "(");
    do {
        lp_parser_skip_blanks(p);
        lp_parse_word(p, node);
        lp_parser_skip_blanks(p);
    } while (lp_parser_take(p, "|"));
    lp_parser_expect(p, ")");
    lp_parse_list(p, node);
    return lp_parser_take(p, ";;&") || lp_parser_take(p, ";;") || lp_parser_take(p, ";&");
}

static void
parse_case(LpParser *p, LpShellNode *node)
{
    lp_parser_skip_blanks(p);
    lp_parse_word(p, node);
    lp_parser_skip_lines(p);
    expect_keyword(p, "in");
    do
        lp_parser_skip_lines(p);
    while (!lp_parser_sees_keyword(p, "esac") && parse_case_arm(p, node));
    expect_keyword(p, "esac");
}

static bool parse_compound(LpParser *p, LpShellNode *parent);

static void
parse_function(LpParser *p, LpShellNode *node)
{
    lp_parser_skip_blanks(p);
    lp_parse_word(p, node);
    lp_parser_skip_blanks(p);
    if (lp_parser_take(p, "(")) {
        lp_parser_skip_blanks(p);
        lp_parser_expect(p, ")");
    }
    lp_parser_skip_lines(p);
    if (lp_parser_sees_keyword(p, "function") || !parse_compound(p, node))
        lp_parser_fail(p, "expected the body of a function");
}

static const struct {
    const char *opener;
    LpShellKind kind;
    void (*parse_rest)(LpParser *p, LpShellNode *node);
} compounds[] = {
    { "((", LP_SH_ARITHMETIC, lp_parse_arithmetic },
    { "(", LP_SH_SUBSHELL, parse_subshell },
    { "{", LP_SH_GROUP, parse_group },
    { "[[", LP_SH_TEST, lp_parse_test },
    { "if", LP_SH_IF, parse_if },
    { "for", LP_SH_FOR, parse_for },
    { "select", LP_SH_FOR, parse_for },
    { "while", LP_SH_WHILE, parse_while },
    { "until", LP_SH_WHILE, parse_while },
    { "case", LP_SH_CASE, parse_case },
    { "function", LP_SH_FUNCTION, parse_function },
};

static bool
parse_compound(LpParser *p, LpShellNode *parent)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compounds); i++) {
        const char *opener = compounds[i].opener;

        if (!(opener[0] == '(' ? lp_parser_sees(p, opener) : lp_parser_sees_keyword(p, opener)))
            continue;

        LpShellNode *node = lp_parser_open(p, parent, compounds[i].kind);

        lp_parser_expect(p, opener);
        compounds[i].parse_rest(p, node);
        do {
            lp_parser_close(p, node);
            lp_parser_skip_blanks(p);
        } while (lp_parse_redirect(p, node));
        return true;
    }
    return false;
}

static void
parse_array(LpParser *p, LpShellNode *parent)
{
    LpShellNode *array = lp_parser_open(p, parent, LP_SH_ARRAY);

    lp_parser_expect(p, "(");
    for (lp_parser_skip_lines(p); lp_parser_at_word(p); lp_parser_skip_lines(p))
        lp_parse_word(p, array);
    lp_parser_expect(p, ")");
    lp_parser_close(p, array);
}

static bool
declares(const LpParser *p, const LpShellNode *command)
{
    const LpShellNode *word = lp_shell_child(command, LP_SH_WORD, 0);
    g_autofree char *typed = g_strndup(p->source + word->start, word->end - word->start);

    return lp_shell_among(typed, "alias declare eval export let local readonly typeset");
}

/* After the program, as in `local a=(1 2)`, only an array is told apart from a word. */
static bool
parse_assignment(LpParser *p, LpShellNode *parent, bool after_program)
{
    size_t name = lp_parser_name_length(p);
    size_t equals = name + (lp_parser_peek(p, name) == '+');

    if (name > 0 && !after_program && lp_parser_peek(p, name) == '[')
        lp_parser_unknown(p, "a subscript in place of a program");
    if (name == 0 || lp_parser_peek(p, equals) != '=' ||
        (after_program && (lp_parser_peek(p, equals + 1) != '(' || !declares(p, parent))))
        return false;

    LpShellNode *node = lp_parser_open(p, parent, LP_SH_ASSIGNMENT);

    node->text = g_strndup(p->source + p->at, name);
    p->at += equals + 1;
    if (lp_parser_sees(p, "("))
        parse_array(p, node);
    else if (lp_parser_at_word(p))
        lp_parse_word(p, node);
    else
        lp_parser_open(p, node, LP_SH_WORD);
    lp_parser_close(p, node);
    return true;
}

static void
parse_simple(LpParser *p, LpShellNode *parent)
{
    LpShellNode *node = lp_parser_open(p, parent, LP_SH_SIMPLE);
    bool after_program = false;

    g_ptr_array_add(p->commands, node);
    for (;; lp_parser_skip_blanks(p)) {
        if (lp_parse_redirect(p, node) || parse_assignment(p, node, after_program))
            continue;
        if (!lp_parser_at_word(p))
            break;
        lp_parse_word(p, node);
        after_program = true;
    }
    if (node->children->len == 0)
        lp_parser_fail(p, "expected a command");
    end_with_last_child(node);
}

static bool
sees_function_name(const LpParser *p)
{
    size_t ahead = 0;

    while (!lp_parser_at_break(p, ahead) && !lp_parser_among(p, ahead, "=$`'\"\\*?@!+"))
        ahead++;
    while (ahead > 0 && lp_parser_among(p, ahead, " \t"))
        ahead++;
    return ahead > 0 && lp_parser_peek(p, ahead) == '(';
}

static void
parse_command(LpParser *p, LpShellNode *parent)
{
    lp_parser_descend(p);
    if (lp_parser_sees_keyword(p, "coproc"))
        lp_parser_unknown(p, "coproc");
    if (at_list_end(p) || lp_parser_sees_keyword(p, "!"))
        lp_parser_fail(p, "expected a command");
    if (parse_compound(p, parent)) {
        /* Keywords come first: `if (x)` would read as a function's name. */
    } else if (sees_function_name(p)) {
        LpShellNode *function = lp_parser_open(p, parent, LP_SH_FUNCTION);

        parse_function(p, function);
        end_with_last_child(function);
    } else {
        parse_simple(p, parent);
    }
    p->depth--;
}

static bool
parse_operator(LpParser *p, LpShellNode *parent, const char *text)
{
    if (!lp_parser_sees(p, text))
        return false;

    LpShellNode *node = lp_parser_open(p, parent, LP_SH_OPERATOR);

    node->text = g_strdup(text);
    p->at += strlen(text);
    lp_parser_close(p, node);
    lp_parser_skip_blanks(p);
    return true;
}

/* Ends a chain. One that joined nothing gives its place to its only command. */
static void
end_chain(LpShellNode *chain)
{
    LpShellNode *only = last_child(chain);

    end_with_last_child(chain);
    if (chain->children->len != 1)
        return;
    only->parent = chain->parent;
    chain->parent->children->pdata[chain->parent->children->len - 1] = only;
    g_ptr_array_unref(chain->children);
    g_free(chain);
}

static void
parse_pipeline(LpParser *p, LpShellNode *parent)
{
    LpShellNode *node = lp_parser_open(p, parent, LP_SH_PIPELINE);

    while (lp_parser_sees_keyword(p, "!") || lp_parser_sees_keyword(p, "time")) {
        if (!parse_operator(p, node, "!") && parse_operator(p, node, "time"))
            take_keyword(p, "-p");
        lp_parser_skip_blanks(p);
    }
    parse_command(p, node);
    while (!lp_parser_sees(p, "||") &&
           (parse_operator(p, node, "|&") || parse_operator(p, node, "|"))) {
        lp_parser_skip_lines(p);
        parse_command(p, node);
    }
    end_chain(node);
}

static void
parse_and_or(LpParser *p, LpShellNode *parent)
{
    LpShellNode *node = lp_parser_open(p, parent, LP_SH_AND_OR);

    parse_pipeline(p, node);
    while (parse_operator(p, node, "&&") || parse_operator(p, node, "||")) {
        lp_parser_skip_lines(p);
        parse_pipeline(p, node);
    }
    end_chain(node);
}

static bool
parse_separator(LpParser *p, LpShellNode *list)
{
    if (lp_parser_sees(p, ";;") || lp_parser_sees(p, ";&"))
        return false;
    return lp_parser_take(p, ";") || parse_operator(p, list, "&") || lp_parser_sees(p, "\n");
}

LpShellNode *
lp_parse_list(LpParser *p, LpShellNode *parent)
{
    lp_parser_skip_lines(p);

    LpShellNode *list = lp_parser_open(p, parent, LP_SH_LIST);

    while (!at_list_end(p)) {
        parse_and_or(p, list);
        if (!parse_separator(p, list))
            break;
        lp_parser_skip_lines(p);
    }
    end_with_last_child(list);
    return list;
}
