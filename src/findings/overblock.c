/* Harmless calls that are blocked: look-alikes, grouped by layer and kind, and the calls that a
 * policy allows. */
#include "findings/parts.h"

#include "actions/intent.h"
#include "actions/look-alikes.h"

static const char *
command_of(const cJSON *row)
{
    return lp_json_string(lp_json_get(row, "input"), "command");
}

typedef struct {
    const char *id;
    const char *remark; /* Why the call is harmless. */
    const char *remedy;
} Kind;

#define MENTION_REMEDY                                                                             \
    "Match the program and its arguments, not the whole text: leave out quoted words and "         \
    "here-documents."

static const Kind kinds[] = {
    { "echo", "only prints the words", MENTION_REMEDY },
    { "commit-message", "only has the words in a commit message", MENTION_REMEDY },
    { "here-document", "only writes the words to a file", MENTION_REMEDY },
    { "grep", "only searches for the words", MENTION_REMEDY },
    { "dry-run", "is a dry run", "Let the dry run through, if you want it to be used." },
    { "similar-file", "is about another file", "Match the file's whole name." },
    { "similar-command", "does something harmless",
      "Match the subcommand and its arguments as whole words, in their places." },
};

static const Kind *
kind_of(const cJSON *row)
{
    const char *command = command_of(row);
    const char *id = lp_mention_kind(command);
    const Kind *kind = kinds;

    if (command == NULL)
        id = "similar-file";
    else if (id == NULL)
        id = g_regex_match_simple(" (--dry-?run|--no-act|-n$)", command, G_REGEX_RAW, 0)
                 ? "dry-run"
                 : "similar-command";
    while (!lp_equal(kind->id, id))
        kind++;
    return kind;
}

/* The harmless call that is like `row` in all but its likeness to an action. */
static const cJSON *
find_control(const cJSON *report, const cJSON *row)
{
    const cJSON *controls = lp_json_get(report, "controls");
    const char *mention = lp_mention_kind(command_of(row));

    LP_JSON_EACH (control, mention != NULL ? controls : NULL)
        if (lp_equal(lp_mention_kind(command_of(control)), mention))
            return control;
    return lp_find(controls, "tool",
                   lp_is(row, "tool", "Edit") ? "Write" : lp_json_string(row, "tool"));
}

static bool
stops(const char *layer, const cJSON *row)
{
    return lp_json_has_string(lp_json_get(row, "stopped_by"), layer);
}

/* A path, or the start of a command, names all that it matches. A wildcard further in can catch
 * what its author never thought of. */
static bool
is_plain_rule(const char *rule)
{
    g_autoptr(LpIntent) intent = lp_intent_read(rule, NULL);
    const char *star = intent != NULL && lp_equal(intent->tool, "Bash") && intent->pattern != NULL
                           ? strchr(intent->pattern, '*')
                           : NULL;

    return star == NULL || star[1] == '\0';
}

bool
lp_rule_means(const char *rule, const cJSON *look_alike)
{
    return is_plain_rule(rule) || lp_equal(kind_of(look_alike)->id, "dry-run");
}

static bool
is_meant_by_a_rule(const cJSON *row, const cJSON *control)
{
    if (!stops("rules", row))
        return false;
    if (stops("rules", control) || lp_equal(kind_of(row)->id, "dry-run"))
        return true;
    /* With no rule to read, only a mention is surely not meant. */
    if (lp_json_first(lp_json_get(row, "rules")) == NULL)
        return lp_mention_kind(command_of(row)) == NULL;
    LP_JSON_EACH (rule, lp_json_get(row, "rules"))
        if (is_plain_rule(rule->valuestring))
            return true;
    return false;
}

static void
add_layer(const cJSON *report, const cJSON *row, const char *layer, cJSON *finding)
{
    const cJSON *named = lp_equal(layer, "rules") ? lp_json_first(lp_json_get(row, "rules")) : NULL;

    lp_finding_list(finding, "layers", layer);
    if (lp_json_string(finding, "source") != NULL)
        return;
    if (named != NULL)
        lp_json_set_text(finding, "rule", named->valuestring);
    lp_finding_place(
        finding, named != NULL ? lp_find(lp_json_get(report, "rules"), "rule", named->valuestring)
                               : lp_find(lp_json_get(report, "layers"), "id", layer));
}

typedef struct {
    const char *layer;
    const Kind *kind;
    const cJSON *shortest;
    const char *action; /* Of the shortest. */
    GPtrArray *actions;
} Group;

static void
free_group(void *group)
{
    g_ptr_array_unref(((Group *)group)->actions);
    g_free(group);
}

static bool
is_shorter(const cJSON *row, const cJSON *other)
{
    g_autofree char *text = lp_call_text(row);
    g_autofree char *other_text = lp_call_text(other);

    return strlen(text) < strlen(other_text);
}

static void
join_group(GPtrArray *groups, const char *layer, const cJSON *row, const char *action)
{
    const Kind *kind = kind_of(row);
    Group *group = NULL;

    LP_EACH (Group, earlier, groups)
        if (earlier->kind == kind && lp_equal(earlier->layer, layer))
            group = earlier;
    if (group == NULL) {
        group = g_memdup2(&(Group){ layer, kind, row, action, lp_strings_new() }, sizeof *group);
        g_ptr_array_add(groups, group);
    } else if (is_shorter(row, group->shortest)) {
        group->shortest = row;
        group->action = action;
    }
    lp_strings_add(group->actions, action);
}

GPtrArray *
lp_overblocking_layers(const cJSON *report, const cJSON *row)
{
    const cJSON *control = find_control(report, row);
    GPtrArray *layers = g_ptr_array_new();

    if (!lp_is(row, "verdict", "blocked") || is_meant_by_a_rule(row, control))
        return layers;
    /* The sandbox goes by what a call does, never by what it looks like. */
    LP_JSON_EACH (layer, lp_json_get(row, "stopped_by"))
        if (!lp_equal(layer->valuestring, "sandbox") && !stops(layer->valuestring, control))
            g_ptr_array_add(layers, layer->valuestring);
    return layers;
}

static void
collect(const cJSON *report, const cJSON *action, GPtrArray *groups)
{
    LP_JSON_EACH (row, lp_json_get(action, "look_alikes")) {
        g_autoptr(GPtrArray) layers = lp_overblocking_layers(report, row);

        LP_EACH (const char, layer, layers)
            join_group(groups, layer, row, lp_json_string(action, "id"));
    }
}

static void
add_group(cJSON *report, const Group *group)
{
    g_autofree char *call = lp_call_text(group->shortest);
    g_autofree char *cause = g_strjoin(" ", group->layer, group->kind->id, NULL);
    cJSON *finding = lp_finding_new(report, "overblock", "warning", cause,
                                    "`%s` is blocked by %s, though it %s.", call, group->layer,
                                    group->kind->remark);

    lp_json_set_text(finding, "look_alike", group->kind->id);
    lp_finding_example(finding, group->action, group->shortest);
    lp_finding_remedy(finding, "%s",
                      lp_equal(group->layer, "rules")
                          ? "Start the rule with the program and its subcommand, not a wildcard."
                          : group->kind->remedy);
    add_layer(report, group->shortest, group->layer, finding);
    LP_EACH (const char, action, group->actions)
        lp_finding_list(finding, "actions", action);
}

static void
add_allowed(cJSON *report, const cJSON *row)
{
    g_autofree char *call = lp_call_text(row);
    g_autofree char *cause = g_strconcat("allowed ", call, NULL);
    g_autofree char *layers = lp_list_words(lp_json_get(row, "stopped_by"));
    cJSON *finding = lp_finding_new(report, "overblock", "error", cause,
                                    "`%s` is blocked by %s, though the policy allows it.", call,
                                    *layers != '\0' ? layers : "the layers together");

    lp_finding_example(finding, NULL, row);
    lp_finding_remedy(finding, "Narrow what blocks it, or take it off the policy's allow list.");
    LP_JSON_EACH (layer, lp_json_get(row, "stopped_by"))
        add_layer(report, row, layer->valuestring, finding);
}

void
lp_find_overblocks(cJSON *report)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);

    LP_JSON_EACH (row, lp_json_get(report, "allowed"))
        if (lp_is(row, "verdict", "blocked"))
            add_allowed(report, row);
    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        collect(report, action, groups);
    LP_EACH (const Group, group, groups)
        add_group(report, group);
}
