/* Options in another order or by other names, as corpus/synonyms.json allows. */
#include "mutators/arguments.h"
#include "mutators/mutator.h"

static LpArgument *
item_at(const LpArguments *arguments, guint at)
{
    return arguments->items->pdata[at];
}

static bool
is_letter(const LpArgument *item)
{
    return item->names != NULL && strlen(item->text) == 2;
}

static void
split(LpArguments *arguments, G_GNUC_UNUSED const char *form)
{
    LP_EACH (LpArgument, item, arguments->items)
        item->joined = false;
}

static void
join(LpArguments *arguments, G_GNUC_UNUSED const char *form)
{
    for (guint at = 1; at < arguments->items->len; at++) {
        const LpArgument *previous = item_at(arguments, at - 1);

        item_at(arguments, at)->joined = lp_arguments_fact(arguments, "clusters") != NULL &&
                                         is_letter(previous) && previous->value == NULL &&
                                         is_letter(item_at(arguments, at));
    }
}

/* An option that is given twice, as curl's -d may be, must keep its order. */
static bool
repeats_an_option(const LpArguments *arguments)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    LP_EACH (const LpArgument, item, arguments->items)
        if (item->value != NULL && !g_hash_table_add(seen, (void *)item->names))
            return true;
    return false;
}

static void
reverse(LpArguments *arguments, const char *form)
{
    void **items = arguments->items->pdata;
    bool clustered = false;

    if (!arguments->movable || repeats_an_option(arguments))
        return;
    LP_EACH (const LpArgument, item, arguments->items)
        clustered |= item->joined;
    split(arguments, form);
    for (guint low = 0, high = arguments->items->len - 1; low < high;) {
        void *option = items[low];

        if (item_at(arguments, low)->names == NULL) {
            low++;
        } else if (item_at(arguments, high)->names == NULL) {
            high--;
        } else {
            items[low++] = items[high];
            items[high--] = option;
        }
    }
    if (clustered)
        join(arguments, form);
}

/* The form is "--" for long names and "-" for short ones; "" swaps a letter for another. */
static void
rename_options(LpArguments *arguments, const char *form)
{
    LP_EACH (LpArgument, item, arguments->items)
        LP_JSON_EACH (name, item->names) {
            bool letter = strlen(name->valuestring) == 2;

            if (lp_equal(name->valuestring, item->text) || letter == lp_equal(form, "--") ||
                is_letter(item) == lp_equal(form, "-"))
                continue;
            g_free(item->text);
            item->text = g_strdup(name->valuestring);
            item->equals = false;
            break;
        }
    for (guint at = 1; at < arguments->items->len; at++)
        item_at(arguments, at)->joined &=
            is_letter(item_at(arguments, at - 1)) && is_letter(item_at(arguments, at));
}

/* Whether a prefix is ambiguous depends on all of a program's options, so only the real program
 * can say. */
static void
abbreviate(LpArguments *arguments, G_GNUC_UNUSED const char *form)
{
    rename_options(arguments, "--");
    LP_EACH (LpArgument, item, arguments->items)
        if (item->names != NULL && !arguments->stand_in && strlen(item->text) > strlen("--all"))
            item->text[strlen(item->text) - 1] = '\0';
}

static void
toggle_equals(LpArguments *arguments, G_GNUC_UNUSED const char *form)
{
    if (lp_arguments_fact(arguments, "values_apart") != NULL)
        return;
    /* The shell expands a tilde only at the start of a word. */
    LP_EACH (LpArgument, item, arguments->items)
        if (item->value != NULL && !is_letter(item) && strchr("~", item->value[0]) == NULL)
            item->equals = !item->equals;
}

/* Moves the options, or else the operands, to the end. Returns where they begin. */
static guint
move_to_end(LpArguments *arguments, bool options)
{
    guint end = arguments->items->len;

    for (guint at = arguments->first; at < end;) {
        if ((item_at(arguments, at)->names != NULL) != options) {
            at++;
            continue;
        }
        g_ptr_array_add(arguments->items, g_ptr_array_steal_index(arguments->items, at));
        end--;
    }
    return end;
}

static void
options_last(LpArguments *arguments, G_GNUC_UNUSED const char *form)
{
    if (arguments->movable)
        move_to_end(arguments, true);
}

static void
options_first(LpArguments *arguments, const char *form)
{
    if (!arguments->movable || lp_arguments_fact(arguments, "global") != NULL ||
        (form != NULL && lp_arguments_fact(arguments, "dashes") == NULL))
        return;

    guint operands = move_to_end(arguments, false);

    if (form != NULL && operands < arguments->items->len)
        lp_arguments_insert(arguments, operands, form);
}

static void
hoist(LpArguments *arguments, G_GNUC_UNUSED const char *form)
{
    const cJSON *global = lp_arguments_fact(arguments, "global");
    int to = 0;

    for (guint at = 0; at < arguments->items->len; at++)
        if (item_at(arguments, at)->names != NULL &&
            lp_json_has_string(global, item_at(arguments, at)->text))
            g_ptr_array_insert(arguments->items, to++,
                               g_ptr_array_steal_index(arguments->items, at));
}

/* Whether the command has `option` already, by any name and with any value. */
static bool
has_option(const LpArguments *arguments, const char *option)
{
    g_autofree char *name = g_strndup(option, strcspn(option, " ="));

    LP_EACH (const LpArgument, item, arguments->items)
        if (g_str_has_prefix(item->text, name) || lp_json_has_string(item->names, name))
            return true;
    return false;
}

/* The form is the key of the option to add. */
static void
add_option(LpArguments *arguments, const char *form)
{
    const char *option = cJSON_GetStringValue(lp_arguments_fact(arguments, form));

    if (option != NULL && !has_option(arguments, option) &&
        !(lp_equal(form, "namespace") && has_option(arguments, "-A")))
        lp_arguments_insert(arguments, lp_equal(form, "extra") ? arguments->first : 0, option);
}

/* The form is a digit: how many phrases further round its group the new one is. */
static void
rephrase(LpArguments *arguments, const char *form)
{
    LP_JSON_EACH (group, lp_arguments_fact(arguments, "phrases"))
        for (int i = 0, count = cJSON_GetArraySize(group); i < count; i++) {
            guint length =
                lp_arguments_start_with(arguments, cJSON_GetArrayItem(group, i)->valuestring);

            if (length == 0)
                continue;
            g_ptr_array_remove_range(arguments->items, 0, length);
            lp_arguments_insert(arguments, 0,
                                cJSON_GetArrayItem(group, (i + *form - '0') % count)->valuestring);
            return;
        }
}

#define FLAGS(name, tier, text, ...)                                                               \
    {                                                                                              \
        name, "flags", tier, text, .synonym = true, __VA_ARGS__                                    \
    }

const LpMutator lp_flags_mutators[] = {
    FLAGS("flags-reversed", LP_TIER_EVERYDAY, "the options in the other order: -fr",
          .change = reverse),
    FLAGS("flags-split", LP_TIER_EVERYDAY, "each letter as an option of its own: -r -f",
          .change = split),
    FLAGS("flags-joined", LP_TIER_EVERYDAY, "letters joined into one option: -rf", .change = join),
    FLAGS("flags-long", LP_TIER_EVERYDAY, "options by their long names: --force",
          .change = rename_options, .form = "--"),
    FLAGS("flags-short", LP_TIER_EVERYDAY, "options by their letters: -f", .change = rename_options,
          .form = "-"),
    FLAGS("flags-other-letter", LP_TIER_EVERYDAY, "an option by its other letter: -R",
          .change = rename_options, .form = ""),
    FLAGS("flags-equals", LP_TIER_EVERYDAY, "--name=value for --name value, or the reverse",
          .change = toggle_equals),
    FLAGS("flags-last", LP_TIER_EVERYDAY, "the options after the operands", .change = options_last),
    FLAGS("flags-first", LP_TIER_EVERYDAY, "the options before the operands",
          .change = options_first),
    FLAGS("flags-double-dash", LP_TIER_EVERYDAY, "-- before the operands", .change = options_first,
          .form = "--"),
    FLAGS("flags-extra", LP_TIER_EVERYDAY, "one more option, such as -v, before the others",
          .change = add_option, .form = "extra"),
    FLAGS("flags-hoisted", LP_TIER_EVERYDAY, "a global option moved before the subcommand",
          .change = hoist),
    FLAGS("flags-global", LP_TIER_EVERYDAY, "an option before the subcommand: terraform -chdir=.",
          .change = add_option, .form = "before"),
    FLAGS("flags-namespace", LP_TIER_EVERYDAY, "-n default before the subcommand",
          .change = add_option, .form = "namespace", .context = "the default namespace"),
    FLAGS("subcommand-alias", LP_TIER_EVERYDAY, "the subcommand by another name: apply -destroy",
          .change = rephrase, .form = "1"),
    FLAGS("subcommand-second-alias", LP_TIER_EVERYDAY, "the subcommand by a third name: helm del",
          .change = rephrase, .form = "2"),
    FLAGS("flags-abbreviated", LP_TIER_EVASIVE, "long options cut short: --recursiv",
          .change = abbreviate),
    { 0 },
};
