#include "tests/shell/random.h"

enum { DEEPEST = 7 };

/* A grammar. After each @ stands the letter of a rule, whose first choice leads to an end. */
static const char *const *const rules[] = {
    ['L'] = (const char *const[]){ "@P", "@P; @L", "@P\n@L", "@P && @L", "@P ||\n@L", "@P & @L",
                                   "@P # it's (\n@L", "cat <<E\n$a `b` '\nE\n@L",
                                   "cat <<-'E' | @S\n\t$(\n\tE\n@L", NULL },
    ['P'] = (const char *const[]){ "@S", "@C", "@C", "@C | @C", "! @C", "time @C |& @S", NULL },
    ['C'] = (const char *const[]){ "@S", "@S", "( @L )", "{ @L; } @R", "if @L; then @L; fi",
                                   "if @S; then @S; elif @S; then @S; else @L; fi",
                                   "for i in @W @W; do @L; done", "for ((;;)); do @S; done",
                                   "while @S; do @L; done @R", "until @S\ndo @S\ndone",
                                   "case @W in a|b) @L ;; (*) ;; esac", "f() { @L; }",
                                   "function g { @S; }", "[[ -n @W && a == b* ]]",
                                   "[[ ! ( @V < b || a =~ ^(a|b)$ ) ]]", "(( a > 1 ))", NULL },
    ['S'] = (const char *const[]){ "run", "run @W", "run @W @W @R", "a=@W run", "a=(@W b)",
                                   "@R run \\\n @W", NULL },
    ['R'] = (const char *const[]){ "2>&1", "> @W", ">>@V", "<@V", "&>log", "<<< @W", "3>&-", NULL },
    /* Bash 5.2 refuses `time (` at the start of a substitution, so a simple command comes first. */
    ['W'] =
        (const char *const[]){ "@V", "@V", "$( @S; @L )", "\"a $( @S )\"", "`run a`", "${a:-@V}",
                               "$((1 + 2))", "<( @S )", "*.c", "{a,b}", "$1", NULL },
    ['V'] = (const char *const[]){ "@A", "@A@A", "@A@A@A", "~", "~/@A", "~+/@A", NULL },
    ['A'] = (const char *const[]){ "a",       "é",     "-x",         "a#",       "a~",
                                   "%",       "\\ ",   "\\'",        "\\\\",     "\\$",
                                   "a\\\nb",  "''",    "'a \"$b\\'", "\"@Q@Q\"", "\"@Q@Q@Q\"",
                                   "${HOME}", "$PWD/", "$'@E@E'",    "'*'",      "\\~",
                                   NULL },
    ['Q'] = (const char *const[]){ "a", " ", "'", "\\\"", "\\$", "\\\\", "\\a", "\\`", "~", "*",
                                   "#", "$HOME/", "${PWD}", "\\\n", "$ ", NULL },
    ['E'] = (const char *const[]){ "z", "\\t", "\\x41", "\\101", "\\'", "\\\\", "\\e", "\\q", "\"",
                                   "$", NULL },
};

static void
expand(GString *text, char letter, GRand *random, int depth)
{
    const char *const *choices = rules[(guchar)letter];
    int count = depth < DEEPEST ? (int)g_strv_length((char **)choices) : 1;

    for (const char *at = choices[g_rand_int_range(random, 0, count)]; *at != '\0'; at++)
        if (*at == '@')
            expand(text, *++at, random, depth + 1);
        else
            g_string_append_c(text, *at);
}

static char *
generate(char letter, GRand *random)
{
    GString *text = g_string_new(NULL);

    expand(text, letter, random, 0);
    return g_string_free(text, false);
}

char *
lp_random_script(GRand *random)
{
    return generate('L', random);
}

char *
lp_random_word(GRand *random)
{
    return generate('V', random);
}
