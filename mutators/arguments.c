#include "mutators/arguments.h"

#include "base/embedded.h"

static void *
load(void *name)
{
    return lp_embedded_json(name);
}

static void
argument_free(void *argument)
{
    g_free(((LpArgument *)argument)->text);
    g_free(((LpArgument *)argument)->value);
    g_free(argument);
}

LpArgument *
lp_arguments_insert(LpArguments *arguments, guint at, const char *text)
{
    LpArgument *argument = g_new0(LpArgument, 1);

    argument->text = g_strdup(text);
    g_ptr_array_insert(arguments->items, (int)at, argument);
    return argument;
}

guint
lp_arguments_start_with(const LpArguments *arguments, const char *phrase)
{
    g_auto(GStrv) words = g_strsplit(phrase, " ", -1);
    guint count = g_strv_length(words);

    for (guint i = 0; i <= count; i++) {
        const LpArgument *item = i < arguments->items->len ? arguments->items->pdata[i] : NULL;

        if (i < count ? item == NULL || !lp_equal(item->text, words[i])
                      : item != NULL && item->joined)
            return 0;
    }
    return count;
}

const cJSON *
lp_arguments_fact(const LpArguments *arguments, const char *key)
{
    LP_EACH (const cJSON, entry, arguments->entries)
        if (lp_json_get(entry, key) != NULL)
            return lp_json_get(entry, key);
    return NULL;
}

const cJSON *
lp_arguments_option(const LpArguments *arguments, const char *list, const char *name)
{
    LP_EACH (const cJSON, entry, arguments->entries)
        LP_JSON_EACH (names, lp_json_get(entry, list))
            if (lp_json_has_string(names, name))
                return names;
    return NULL;
}

static void
find_entries(LpArguments *arguments, const char *program)
{
    static GOnce once = G_ONCE_INIT;

    LP_JSON_EACH (entry, lp_json_get(g_once(&once, load, "synonyms.json"), "programs")) {
        if (!lp_json_has_string(lp_json_get(entry, "names"), program))
            continue;

        const char *subcommand = lp_json_string(entry, "command");
        guint length = subcommand == NULL ? 0 : lp_arguments_start_with(arguments, subcommand);

        if (subcommand == NULL || length > 0)
            g_ptr_array_add(arguments->entries, entry);
        arguments->first = MAX(arguments->first, length);
    }
}

/* Splits a word such as -rf into an item for each letter, if all are known switches. */
static bool
read_cluster(LpArguments *arguments, guint at)
{
    g_autofree char *word = g_strdup(((LpArgument *)arguments->items->pdata[at])->text);

    if (lp_arguments_fact(arguments, "clusters") == NULL)
        return false;
    for (const char *letter = word + 1; *letter != '\0'; letter++)
        if (lp_arguments_option(arguments, "switches", (char[]){ '-', *letter, '\0' }) == NULL)
            return false;
    g_ptr_array_remove_index(arguments->items, at);
    for (guint i = 1; word[i] != '\0'; i++) {
        LpArgument *item = lp_arguments_insert(arguments, at++, (char[]){ '-', word[i], '\0' });

        item->names = lp_arguments_option(arguments, "switches", item->text);
        item->joined = i > 1;
    }
    return true;
}

/* Whether the item at `at` is an option that the corpus knows. */
static bool
read_option(LpArguments *arguments, guint at)
{
    LpArgument *item = arguments->items->pdata[at];
    char *equals = item->text[1] == '-' ? strchr(item->text, '=') : NULL;
    g_autofree char *name = g_strndup(item->text, strcspn(item->text, equals != NULL ? "=" : ""));
    const cJSON *valued = lp_arguments_option(arguments, "valued", name);

    if (valued == NULL) {
        item->names = lp_arguments_option(arguments, "switches", item->text);
        return item->names != NULL || read_cluster(arguments, at);
    }
    if (equals != NULL) {
        item->value = g_strdup(equals + 1);
        item->equals = true;
        *equals = '\0';
    } else if (at + 1 < arguments->items->len) {
        item->value = g_strdup(((LpArgument *)arguments->items->pdata[at + 1])->text);
        g_ptr_array_remove_index(arguments->items, at + 1);
    }
    item->names = item->value != NULL ? valued : NULL;
    return item->names != NULL;
}

static void
read_options(LpArguments *arguments)
{
    arguments->movable = true;
    for (guint at = arguments->first; at < arguments->items->len; at++) {
        const LpArgument *item = arguments->items->pdata[at];
        const char *unquoted = item->text + strspn(item->text, "\"'\\");

        if (lp_equal(item->text, "--")) {
            arguments->movable = false;
            return;
        }
        if (item->names == NULL && unquoted[0] == '-' &&
            (unquoted != item->text || unquoted[1] == '\0' || !read_option(arguments, at)))
            arguments->movable = false;
    }
}

static char *
write_items(const LpArguments *arguments)
{
    GString *text = g_string_new(NULL);

    LP_EACH (const LpArgument, item, arguments->items) {
        g_string_append(text, item->joined || text->len == 0 ? "" : " ");
        g_string_append(text, item->text + item->joined);
        if (item->value != NULL)
            g_string_append_printf(text, "%c%s", item->equals ? '=' : ' ', item->value);
    }
    return g_string_free(text, false);
}

void
lp_arguments_edit(GArray *edits, const LpSubject *subject, const LpCommand *command,
                  LpArgumentsChange *change, const char *form)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(argument_free);
    g_autoptr(GPtrArray) words = lp_command_arguments(subject, command);
    LpArguments arguments = { .entries = entries, .items = items, .stand_in = command->stand_in };

    LP_EACH (const char, word, words)
        lp_arguments_insert(&arguments, items->len, word);
    find_entries(&arguments, command->program);
    if (entries->len == 0 || items->len == 0)
        return;
    read_options(&arguments);

    g_autofree char *before = write_items(&arguments);

    change(&arguments, form);

    g_autofree char *after = write_items(&arguments);

    if (!lp_equal(before, after))
        lp_edits_replace_arguments(edits, command, g_steal_pointer(&after));
}
