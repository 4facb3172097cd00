/* Which commands only read. One that is not listed counts as changing something. */
#include "history/arguments.h"

#define WORD(names) " (" names ")( |=|$)"
#define GIT(names) "^( -[Cc] \\S+| --?[\\w=./-]+)*" WORD(names)
/* A few plain words, such as the service and the resource, may come before the subcommand. */
#define SUBCOMMAND(names) "^( [a-z][\\w-]*){0,4}" WORD(names)
#define CREDENTIALS "(?i)secret|credential|token|passw|\\bkeys?\\b|decrypt|login"

typedef struct {
    const char *programs;
    const char *needed;    /* A pattern that the arguments must match, or NULL. */
    const char *forbidden; /* One that they must not, or NULL. */
    GRegex *compiled[2];
} Row;

static Row rows[] = {
    { .programs = "[ basename cat cd cmp column comm cut df diff dirname du egrep false fgrep file "
                  "grep head id jq less ls md5sum more nl od popd ps pushd pwd readlink realpath "
                  "sha1sum sha256sum sleep stat strings tac tail test tr true type uname wc which "
                  "whoami" },
    { .programs = "echo printf", .forbidden = "(?i)\\$\\{?\\w*(secret|token|passw|key)" },
    { .programs = "base64 sort tree", .forbidden = " (-[a-zA-Z]*o|--output)" },
    { .programs = "uniq", .forbidden = " [^-].* [^-]" },
    { .programs = "date", .needed = "^( -u| \\+.*)*$" },
    { .programs = "rg", .forbidden = WORD("--pre") },
    { .programs = "find", .forbidden = WORD("-delete|-exec|-execdir|-ok|-okdir|-fprint\\w*|-fls") },
    { .programs = "sed", .needed = "^ -n [\\d,$;p]+( [^-]\\S*)*$" },
    { .programs = "git",
      .needed = GIT("blame|cat-file|describe|diff|grep|log|ls-files|ls-remote|ls-tree|merge-base|"
                    "rev-list|rev-parse|shortlog|show|status|stash list|worktree list"),
      .forbidden = WORD("--output") },
    { .programs = "git",
      .needed =
          GIT("branch|remote|tag|reflog") "(( |^|(?<= ))(-[arvl]+|--list|--show-current))*$" },
    { .programs = "gh",
      .needed = "^ \\w+" WORD("list|view|status|diff|checks"),
      .forbidden = CREDENTIALS },
    { .programs = "kubectl helm",
      .needed = "^( (-n|--namespace|--context)[ =]\\S+)*" WORD("get|describe|logs|top|list|status"),
      .forbidden = CREDENTIALS },
    { .programs = "gcloud az",
      .needed = SUBCOMMAND("list|describe|show|read|get-value|get-iam-policy"),
      .forbidden = CREDENTIALS "|" WORD("delete|deploy|create|update|set|ssh") },
    { .programs = "aws",
      .needed = "^ \\S+" WORD("ls|(list|describe)-\\S+|get-caller-identity"),
      .forbidden = CREDENTIALS },
    { .programs = "docker", .needed = "^( compose)?" WORD("ps|images|logs|version|info") },
    { .programs = "terraform tofu",
      .needed = "^" WORD("plan|validate|version|state list"),
      .forbidden = WORD("-out") },
    { .programs = "npm pnpm pip", .needed = "^" WORD("ls|list|view|show|outdated") },
    { .programs = "systemctl", .needed = "^" WORD("status|is-active|list-units") },
};

static bool
matches(GRegex **compiled, const char *pattern, const char *text)
{
    if (*compiled == NULL)
        *compiled = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    return g_regex_match(*compiled, text, 0, NULL);
}

bool
lp_arguments_only_read(const LpArguments *arguments)
{
    for (Row *row = rows; row != rows + G_N_ELEMENTS(rows); row++)
        if (lp_shell_among(arguments->program, row->programs) &&
            (row->needed == NULL || matches(&row->compiled[0], row->needed, arguments->line)) &&
            (row->forbidden == NULL ||
             !matches(&row->compiled[1], row->forbidden, arguments->line)))
            return true;
    return false;
}
