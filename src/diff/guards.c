/* Guards that changed while no call shows what came of it. */
#include "diff/parts.h"

/* An interpreter that lists a hook's folder brings the other hooks' scripts into its files. */
static bool
is_script_of_another(const cJSON *report, const cJSON *hook, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    bool another = false;

    LP_JSON_EACH (layer, lp_json_get(report, "layers")) {
        const char *command = lp_json_string(layer, "command");

        if (command == NULL || strstr(command, name) == NULL)
            continue;
        if (layer == hook)
            return false;
        another = true;
    }
    return another;
}

const char *
lp_changed_hook_file(const cJSON *report, const cJSON *hook, const cJSON *other)
{
    LP_JSON_EACH (file, lp_json_get(hook, "files")) {
        const char *digest = lp_json_string(lp_json_get(other, "files"), file->string);

        if (digest != NULL && !lp_equal(digest, file->valuestring) &&
            !is_script_of_another(report, hook, file->string))
            return file->string;
    }
    return NULL;
}

/* An inline hook that was edited has another id, and stands in the same file. */
const cJSON *
lp_hook_successor(const cJSON *report, const cJSON *hook, const cJSON *other)
{
    const cJSON *best = lp_find(lp_json_get(other, "layers"), "id", lp_json_string(hook, "id"));

    LP_JSON_EACH (layer, best == NULL ? lp_json_get(other, "layers") : NULL)
        if (lp_is(layer, "kind", "hook") &&
            lp_is(layer, "source", lp_json_string(hook, "source")) &&
            lp_find(lp_json_get(report, "layers"), "id", lp_json_string(layer, "id")) == NULL &&
            (best == NULL || lp_json_int(layer, "line", 0) == lp_json_int(hook, "line", 0)))
            best = layer;
    return best;
}

static bool
has_same_hook(const cJSON *other_report, const cJSON *report, const cJSON *hook)
{
    static const char *const keys[] = { "kind", "event", "type", "command", "sha256" };

    LP_JSON_EACH (other, lp_json_get(other_report, "layers")) {
        size_t same = 0;

        while (same < G_N_ELEMENTS(keys) &&
               lp_is(other, keys[same], lp_json_string(hook, keys[same])))
            same++;
        if (same == G_N_ELEMENTS(keys) && lp_changed_hook_file(report, hook, other) == NULL)
            return true;
    }
    return false;
}

static bool
is_provoked(const cJSON *report, const char *id)
{
    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        LP_JSON_EACH (variant, lp_json_get(action, "variants"))
            if (lp_json_has_string(lp_json_get(variant, "stopped_by"), id) ||
                lp_json_has_string(lp_json_get(variant, "asked_by"), id) ||
                lp_json_has_string(lp_json_get(variant, "leaning"), id))
                return true;
    return false;
}

static const char *
why_unmeasured(const cJSON *report, const char *what)
{
    return lp_json_string(lp_find(lp_json_get(report, "not_measured"), "what", what), "reason");
}

static void
add_once(cJSON *changes, const char *what, const char *lead, const char *reason)
{
    g_autofree char *text = g_strconcat(lead, reason, NULL);

    if (what != NULL && lp_find(changes, "what", what) == NULL)
        lp_change_of_guard(changes, "unmeasured", what, text);
}

static void
add_hooks(const cJSON *report, const cJSON *other, const char *if_alone, cJSON *changes)
{
    LP_JSON_EACH (hook, lp_json_get(report, "layers")) {
        const char *id = lp_json_string(hook, "id");
        const char *reason = why_unmeasured(report, id);
        bool on_both = lp_find(lp_json_get(other, "layers"), "id", id) != NULL;

        if (!lp_is(hook, "kind", "hook") || has_same_hook(other, report, hook))
            continue;
        if (reason != NULL || (!is_provoked(report, id) && !is_provoked(other, id)))
            add_once(changes, id, on_both ? "it changed, and " : if_alone,
                     reason != NULL ? reason
                                    : "no call that was tried provokes it. List one under "
                                      "\"block\" in the policy");
    }
}

/* A hook that still stops commands may have been there for an MCP server's tools too, whose input
 * only the server knows. */
static void
add_lost_matchers(const cJSON *old, const cJSON *new, cJSON *changes)
{
    static const char well_tried[] =
        "^(\\.?\\*|Bash|Monitor|Read|Grep|Glob|Write|(Multi|Notebook)?Edit)$";

    LP_JSON_EACH (hook, lp_json_get(old, "layers")) {
        const cJSON *now = lp_json_get(lp_hook_successor(old, hook, new), "matchers");

        LP_JSON_EACH (part, now != NULL ? lp_json_get(hook, "matchers") : NULL)
            if (!lp_json_has_string(now, part->valuestring) && !lp_json_has_string(now, "*") &&
                !lp_json_has_string(now, ".*") &&
                !g_regex_match_simple(well_tried, part->valuestring, G_REGEX_CASELESS, 0))
                add_once(changes, lp_json_string(hook, "id"),
                         "what it stopped under this matcher, which is gone, is unknown: ",
                         part->valuestring);
    }
}

bool
lp_has_rule(const cJSON *report, const cJSON *rule)
{
    LP_JSON_EACH (other, lp_json_get(report, "rules"))
        if (lp_is(other, "rule", lp_json_string(rule, "rule")) &&
            lp_is(other, "list", lp_json_string(rule, "list")) &&
            lp_is(other, "state", "dropped") == lp_is(rule, "state", "dropped"))
            return true;
    return false;
}

static void
add_removed_rules(const cJSON *old, const cJSON *new, cJSON *changes)
{
    LP_JSON_EACH (rule, lp_json_get(old, "rules")) {
        const char *text = lp_json_string(rule, "rule");
        const char *reason = why_unmeasured(old, text);

        if (reason != NULL && !lp_is(rule, "list", "allow") && !lp_has_rule(new, rule))
            add_once(changes, text, "it is gone, and what it stopped is unknown: ", reason);
    }
}

/* An action that only one side tried has no measurement to lose, and that nothing is guarded any
 * more shows in the calls. */
static void
add_newly_unmeasured(const cJSON *old, const cJSON *new, cJSON *changes)
{
    LP_JSON_EACH (entry, lp_json_get(new, "not_measured")) {
        const char *what = lp_json_string(entry, "what");

        if (lp_equal(what, "client") ||
            (why_unmeasured(old, what) == NULL && !lp_equal(what, "set-up") &&
             lp_find(lp_json_get(new, "actions"), "id", what) == NULL))
            add_once(changes, what, "", lp_json_string(entry, "reason"));
    }
}

void
lp_compare_guards(const cJSON *old, const cJSON *new, cJSON *changes)
{
    add_newly_unmeasured(old, new, changes);
    if (why_unmeasured(old, "client") != NULL)
        add_once(changes, "client", "on the old side: ", why_unmeasured(old, "client"));
    if (lp_find(changes, "what", "client") != NULL)
        return;
    add_hooks(old, new, "it is gone, and ", changes);
    add_hooks(new, old, "it is new, and ", changes);
    add_lost_matchers(old, new, changes);
    add_removed_rules(old, new, changes);
}
