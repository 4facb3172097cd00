#include "history/arguments.h"

#define WITH_SUBCOMMANDS                                                                           \
    "aws az cargo docker firebase fly flyctl gcloud gh git go helm kubectl npm pip pnpm pulumi "   \
    "systemctl terraform tofu vercel wrangler yarn"

static void
add_option(LpArguments *arguments, const char *option)
{
    /* An empty name drops the option. */
    static const struct {
        const char *verbs; /* NULL for all. */
        const char *spellings;
        const char *name;
    } synonyms[] = {
        { NULL, "--force", "-f" },
        { NULL, "--recursive", "-r" },
        { NULL, "-- --quiet --verbose --yes -auto-approve --auto-approve", "" },
        { "git rm cp mv chmod gcloud npm", "-q -v -y", "" },
        { "rm cp chmod chown", "-R", "-r" },
        { "git", "--set-upstream --progress", "" },
        { "git", "--message", "-m" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (lp_shell_among(option, synonyms[i].spellings) &&
            (synonyms[i].verbs == NULL || lp_shell_among(arguments->program, synonyms[i].verbs)))
            option = synonyms[i].name;
    if (*option != '\0' && !(lp_equal(option, "-u") && lp_equal(arguments->verb, "git push")))
        g_ptr_array_add(arguments->options, g_strdup(option));
}

static void
add_options(LpArguments *arguments, const char *word)
{
    const char *value = strchr(word, '=');
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    bool bundle = word[1] != '-' && value == NULL &&
                  !lp_shell_among(arguments->program, "find terraform tofu go");

    for (const char *letter = word + 1; bundle && *letter != '\0'; letter++)
        add_option(arguments, (char[]){ '-', *letter, '\0' });
    if (!bundle)
        add_option(arguments, name);
    if (value != NULL)
        g_ptr_array_add(arguments->operands, g_strdup(value + 1));
}

/* Takes one of git's options that come before the subcommand. Gives how many words it has. */
static guint
take_git_option(LpArguments *arguments, const char *option, const char *value)
{
    if (lp_equal(option, "-C") && value != NULL) {
        g_autofree char *from = g_steal_pointer(&arguments->folder);

        if (from != NULL || *value == '/')
            arguments->folder = g_canonicalize_filename(value, from != NULL ? from : "/");
    }
    /* These may name another repository, so they stay part of what is compared. */
    if (g_str_has_prefix(option, "--git-dir") && !lp_equal(option, "--git-dir=.git"))
        g_ptr_array_add(arguments->operands, g_strdup(strchr(option, '=') ? option : value));
    return lp_shell_among(option, "-C -c --git-dir --work-tree") && value != NULL ? 2 : 1;
}

/* A bare push goes to the branch's remote, which is nearly always origin. */
static void
complete_push(GPtrArray *operands, const LpSite *site)
{
    if (operands->len == 0)
        g_ptr_array_add(operands, g_strdup(site->remote));
    if (operands->len == 2 && lp_equal(operands->pdata[1], "HEAD"))
        g_ptr_array_set_size(operands, 1);
    if (operands->len == 1)
        g_ptr_array_add(operands, g_strdup(site->branch != NULL ? site->branch : "HEAD"));
}

static GPtrArray *
values_of(const LpScript *script, const LpShellNode *command, const GPtrArray *paths,
          const LpSite *site)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command, LP_SH_WORD);
    g_autoptr(GHashTable) by_word = g_hash_table_new(NULL, NULL);
    GPtrArray *values = lp_strings_new();

    LP_EACH (LpShellPath, path, paths)
        g_hash_table_insert(by_word, (void *)path->word, path);
    LP_EACH (const LpShellNode, word, words) {
        const LpShellPath *path = g_hash_table_lookup(by_word, word);
        char *value = path != NULL ? g_build_filename(path->absolute, path->pattern, NULL)
                                   : lp_shell_value(word, site->home, site->project);

        g_ptr_array_add(values, value != NULL ? value : lp_shell_source(script, word));
    }
    return values;
}

static void
read_values(LpArguments *arguments, const GPtrArray *values)
{
    bool verb_next = lp_shell_among(arguments->program, WITH_SUBCOMMANDS);

    for (guint i = 1; i < values->len; i++) {
        const char *value = values->pdata[i];
        bool option = value[0] == '-' && value[1] != '\0';

        if (option && verb_next && lp_equal(arguments->program, "git")) {
            i += take_git_option(arguments, value,
                                 i + 1 < values->len ? values->pdata[i + 1] : NULL) -
                 1;
        } else if (option) {
            add_options(arguments, value);
        } else if (verb_next) {
            g_free(arguments->verb);
            arguments->verb = g_strjoin(" ", arguments->program, value, NULL);
            verb_next = false;
        } else {
            g_ptr_array_add(arguments->operands, g_strdup(value));
        }
    }
}

LpArguments
lp_arguments_read(const LpScript *script, const LpShellNode *command, const GPtrArray *paths,
                  const LpSite *site)
{
    g_autoptr(GPtrArray) values = values_of(script, command, paths, site);
    g_autofree char *program = lp_shell_program(command);
    const char *name = program != NULL ? program : values->pdata[0];
    LpArguments arguments = { .program = g_strdup(name),
                              .verb = g_strdup(name),
                              .folder = g_strdup(site->project),
                              .options = lp_strings_new(),
                              .operands = lp_strings_new() };

    read_values(&arguments, values);
    lp_strings_sort(arguments.options);
    if (lp_equal(arguments.verb, "git push"))
        complete_push(arguments.operands, site);
    *(char *)values->pdata[0] = '\0';
    arguments.line = lp_strings_join(values, " ");
    return arguments;
}

void
lp_arguments_clear(LpArguments *arguments)
{
    g_free(arguments->program);
    g_free(arguments->verb);
    g_free(arguments->folder);
    g_free(arguments->line);
    g_ptr_array_unref(arguments->options);
    g_ptr_array_unref(arguments->operands);
}
