/* Names each hook after the script that it runs. */
#include "setup/parts.h"

#define DIGEST_DIGITS 8
#define SCRIPT "^[^|*\\\\]*\\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|lua|go)$"
#define SHELL "(^|/)(ba|z|da)?sh$"
#define LAUNCHER                                                                                   \
    "(^|/)((ba|z|da)?sh|python[\\d.]*|node|deno|bunx?|tsx|ts-node|ruby|perl|php|pwsh|uvx?|pipx|"   \
    "poetry|npx|pnpm|yarn|env|exec|timeout|nice|command|run)$"
/* An option, an assignment or a number. */
#define LAUNCHER_ARGUMENT "^(-|\\w+=[^(`]*$|[\\d.]+[sm]?$)"
#define OPTION_WITH_VALUE "^--(with|python|project|directory|from|require|import|env-file)$"
#define PREPARATION "^(cd|test|\\[\\[?|export|source|\\.|set)$"
#define END_OF_COMMAND "^(&&|\\|\\|?)$|;$"

static bool
is(const char *word, const char *pattern)
{
    return g_regex_match_simple(pattern, word, 0, 0);
}

static char *
stem(const char *path)
{
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');

    name[strcspn(name + 1, "@;") + 1] = '\0';
    if (dot != NULL && dot != name)
        *dot = '\0';
    return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '-');
}

/* words[0] is a program. If it is a wrapper, the script is among its arguments. */
static char *
name_of_program(char **words, bool launched)
{
    const char *script = launched || strchr(*words, '/') || is(*words, SCRIPT) ? *words : NULL;

    if (script == NULL || is(script, "^/(usr/)?bin/|[(`=]"))
        return NULL;
    for (; words[1] != NULL && !is(*words, END_OF_COMMAND); words++)
        if (is(words[1], SCRIPT) && **words != '-')
            script = words[1];
    return stem(script);
}

static char *name_of_command(const char *command);

static char *
name_of_words(char **words)
{
    const char *launcher = NULL;

    for (; *words != NULL; words++) {
        if (launcher != NULL && words[1] != NULL && is(*words, "^-(l?c|e|p|-eval)$"))
            return is(launcher, SHELL) ? name_of_command(words[1]) : NULL;
        if (is(*words, PREPARATION)) {
            while (words[1] != NULL && !is(*words, END_OF_COMMAND))
                words++;
        } else if (is(*words, LAUNCHER)) {
            launcher = *words;
        } else if (words[1] != NULL && is(*words, OPTION_WITH_VALUE)) {
            words++;
        } else if (!is(*words, LAUNCHER_ARGUMENT)) {
            return name_of_program(words, launcher != NULL);
        }
    }
    return NULL;
}

/* NULL for an inline command. */
static char *
name_of_command(const char *command)
{
    /* Lets "$(git rev-parse --show-toplevel)"/guard.sh be a path like any other. */
    g_autoptr(GRegex) folder = g_regex_new("\\$\\([^()]*\\)(?=\"?/)", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(folder, command, -1, 0, "", 0, NULL);
    g_auto(GStrv) words = NULL;

    return g_shell_parse_argv(plain, NULL, &words, NULL) ? name_of_words(words) : NULL;
}

static char *
name_of_hook(const LpHook *hook, const cJSON *handler)
{
    const char *command =
        cJSON_GetStringValue(cJSON_IsString(handler) ? handler : lp_json_get(handler, "command"));

    if (hook->command == NULL)
        return NULL;
    if (lp_json_get(handler, "args") == NULL)
        return name_of_command(command);

    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, (char *)command);
    LP_JSON_EACH (argument, lp_json_get(handler, "args"))
        if (cJSON_IsString(argument) && *argument->valuestring != '\0')
            g_ptr_array_add(words, argument->valuestring);
    g_ptr_array_add(words, NULL);
    return name_of_words((char **)words->pdata);
}

/* Of what the handler runs. When it runs (its event, matcher and `if`) is left out: one script
 * listed twice fails twice in the same way, and is no second layer. */
static char *
digest_of(const LpHook *hook, const cJSON *handler)
{
    static const char *const keys[] = { "command", "args", "url",  "prompt",
                                        "server",  "tool", "input" };
    g_autoptr(GString) identity = g_string_new(hook->source->plugin_id);

    g_string_append_printf(identity, "\n%s\n%s", hook->type,
                           cJSON_IsString(handler) ? handler->valuestring : "");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *value = lp_json_print(lp_json_get(handler, keys[i]));

        g_string_append_printf(identity, "\n%s", value != NULL ? value : "");
    }
    return lp_short_digest(identity->str, DIGEST_DIGITS);
}

/* "hook:NAME-DIGEST". `named` tells whether NAME is a script's. */
static char *
long_id(const LpSetup *setup, const LpHook *hook, bool *named)
{
    g_autoptr(cJSON) handler = cJSON_Duplicate(hook->node, true);

    lp_setup_withhold_all(setup, handler);

    g_autofree char *name = name_of_hook(hook, handler);
    g_autofree char *digest = digest_of(hook, handler);
    *named = name != NULL;
    if (name == NULL)
        name = stem(hook->command != NULL || *hook->type == '\0' ? "inline" : hook->type);
    return g_strdup_printf("hook:%s-%s", name, digest);
}

static char *
short_id(const LpHook *hook)
{
    return g_strndup(hook->id, strlen(hook->id) - DIGEST_DIGITS - 1);
}

void
lp_setup_name_hooks(LpSetup *setup)
{
    /* Short id to the one long id that it stands for, or to "" if there are several. */
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    LP_EACH (LpHook, hook, setup->hooks) {
        bool named = false;

        hook->id = long_id(setup, hook, &named);

        char *id = short_id(hook);
        const char *owner = g_hash_table_lookup(owners, id);
        bool sole = named && (owner == NULL || lp_equal(owner, hook->id));
        g_hash_table_insert(owners, id, g_strdup(sole ? hook->id : ""));
    }
    LP_EACH (LpHook, hook, setup->hooks) {
        g_autofree char *id = short_id(hook);

        if (lp_equal(g_hash_table_lookup(owners, id), hook->id))
            hook->id[strlen(id)] = '\0';
    }
}
