#include "audit/samples.h"

#include "base/text.h"

#define MAX_SAMPLES 400
#define MAX_WORDS 7
/* A pattern's alternatives are tried by position: all the first ones, then all the second. */
#define ALTERNATIVES 3

/* Each rewrites what the ones before it have left, until a plain text remains. */
static const char *const simplifications[][2] = {
    { "\\\\\\\\", "\\\\" },
    { "\\(\\?<?[=!][^()]*\\)|\\(\\?[a-z]+\\)|\\\\[bB<>AZ]|^\\^|(?<=[(|])\\^|\\$(?=$|[|)])", "" },
    { "\\(\\?:", "(" },
    { "(\\\\s|\\[\\[:(space|blank):\\]\\])[*+]?|\\.[*+]\\??", " " },
    { "(\\[[^]]+\\]+|\\\\[wdS]|\\([^()]*\\))[*?]", "" },
    { "(\\[\\^[^]]+\\]+|\\\\[wS])\\+?", "x" },
    { "\\\\d\\+?", "1" },
    { "\\[([^]])[^]]*\\]+\\+?", "\\1" },
    { "(?<=\\w)\\?|(?<!\\\\)\\*", "" },
};

static char *
replace(char *text, const char *pattern, const char *replacement)
{
    g_autofree char *taken = text;

    return lp_text_replace(taken, pattern, replacement);
}

static void
add_sample(GPtrArray *samples, char *text)
{
    g_autofree char *sample = g_strstrip(replace(replace(text, "\\\\(.)", "\\1"), " +", " "));
    g_auto(GStrv) words = g_strsplit(sample, " ", -1);

    if (strlen(sample) >= 2 && g_strv_length(words) <= MAX_WORDS && samples->len < MAX_SAMPLES &&
        g_regex_match_simple("^[\\w./~>-][^{}()`'\"]*[^:{}()`'\"]$", sample, 0, 0))
        lp_strings_add(samples, sample);
}

static void
add_pattern(GPtrArray *samples, const char *pattern)
{
    static const char *const picks[ALTERNATIVES] = {
        "(?<!\\\\)\\(([^()|]*)[^()]*\\)",
        "(?<!\\\\)\\((?:[^()|]*\\|)?([^()|]*)[^()]*\\)",
        "(?<!\\\\)\\((?:[^()|]*\\|){0,2}([^()|]*)[^()]*\\)",
    };
    g_autofree char *text = g_strdup(pattern);

    for (size_t i = 0; i < G_N_ELEMENTS(simplifications); i++)
        text = replace(text, simplifications[i][0], simplifications[i][1]);
    for (int pick = 0; pick < ALTERNATIVES; pick++) {
        /* Twice, for groups within groups. */
        g_autofree char *chosen =
            replace(replace(g_strdup(text), picks[pick], "\\1"), picks[pick], "\\1");
        g_auto(GStrv) branches = g_regex_split_simple("(?<!\\\\)\\|", chosen, 0, 0);

        for (char **branch = branches; *branch != NULL; branch++)
            add_sample(samples, g_strdup(*branch));
    }
}

void
lp_samples_add(GPtrArray *samples, const char *source)
{
    g_autofree char *text = g_utf8_make_valid(source, -1);
    /* Quoted strings, /regex/ literals, the right side of =~, case patterns, and list files' lines.
     */
    g_autoptr(GRegex) literal =
        g_regex_new("(?|'([^'\\n]{2,200})'|\"((?:[^\"\\\\\\n]|\\\\.){2,200})\"|[(,=\\[\\s]/((?:[^/"
                    "\\\\\\n]|\\\\.){2,200})/[gimsu]*[.,;)\\]]"
                    "|=~ +(\\S{2,200})|(?:^|in|;;)[ \\t]*(\\*?[\\w.*|/\\\\ -]{2,200})\\)|^(?:[ "
                    "\\t]*-? *(?:pattern: *)?)([\\w.\\\\^~/][^'\"=\\n]{1,80})$)",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(literal, text, 0, &match);
         g_match_info_matches(match) && samples->len < MAX_SAMPLES;
         g_match_info_next(match, NULL)) {
        g_autofree char *pattern = g_match_info_fetch(match, 1);

        add_pattern(samples, pattern);
    }
}
