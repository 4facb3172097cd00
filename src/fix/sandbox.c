/* The sandbox takes its list from the Read rules, so it goes when they go. With an entry of its own
 * it is a second layer, and it stops every program. */
#include "fix/search.h"

#include "findings/findings.h"
#include "fix/candidates.h"

static int
count_escapes(const cJSON *report, const cJSON *ids)
{
    int count = 0;

    LP_JSON_EACH (id, ids)
        LP_JSON_EACH (variant, lp_json_get(lp_report_action(report, id->valuestring), "variants"))
            count += lp_escapes_sandbox(variant);
    return count;
}

static bool
stands_alone(const LpChange *change, const cJSON *before, const cJSON *after)
{
    const cJSON *ids = lp_json_get(change->entry, "actions");

    return count_escapes(after, ids) < count_escapes(before, ids);
}

/* The file or folder that the guard is about; NULL where that is a pattern, or all of home. */
static char *
guarded_path(const LpWord *term)
{
    if (term == NULL || strpbrk(term->value, "*?[") != NULL)
        return NULL;
    if (term->head == NULL || *term->tail == '/')
        return g_strdup(term->value);
    return g_str_has_suffix(term->head, "/") && strlen(term->head) > 2
               ? g_strndup(term->head, strlen(term->head) - 1)
               : NULL;
}

/* In any file but the project's, a relative path is not relative to the project. */
static const LpSource *
file_for(const LpSetup *setup, const char *path)
{
    const LpSource *enabling = NULL;

    lp_setup_setting(setup, "sandbox.enabled", &enabling);
    if (*path == '~' || *path == '/')
        return enabling;
    LP_EACH (const LpSource, source, setup->sources)
        if ((source->scope == LP_SCOPE_PROJECT || source->scope == LP_SCOPE_LOCAL) &&
            !source->dropped)
            return source;
    return NULL;
}

static void
offer(const LpSetup *setup, const LpGuard *guard, GPtrArray *changes)
{
    const LpAction *action = guard->seed->action;
    g_autofree char *path = guarded_path(lp_meaning_target(guard->meaning, action));
    const LpSource *source = path != NULL ? file_for(setup, path) : NULL;
    const char *keys = action->kind == LP_ACTION_READ ? "sandbox.filesystem.denyRead"
                                                      : "sandbox.filesystem.denyWrite";

    if (source == NULL)
        return;

    g_autofree char *value =
        g_strconcat(strchr("~/", *path) || g_str_has_prefix(path, "./") ? "" : "./", path, NULL);
    g_autofree char *summary = g_strdup_printf("Add `%s` to %s", value, keys);
    LP_EACH (const LpChange, earlier, changes)
        if (lp_is(earlier->entry, "summary", summary))
            return;

    LpChange *change = lp_change_add(changes, "sandbox", source, "sandbox", "%s", summary);
    change->edit = (LpEdit){ LP_EDIT_APPEND, lp_edit_keys(keys), lp_json_text(value), NULL };
    change->helped = stands_alone;
    lp_json_set(change->entry, "actions", cJSON_Duplicate(guard->actions, true));
}

void
lp_mend_sandbox(const LpSetup *setup, const cJSON *report, const LpGuards *guards,
                GPtrArray *changes)
{
    if (lp_setup_layers_of(setup, LP_LAYER_SANDBOX) == 0)
        return;
    LP_EACH (const LpGuard, guard, guards->guards) {
        const cJSON *action = lp_report_action(report, guard->actions->child->valuestring);
        bool alone = false;

        LP_JSON_EACH (variant, lp_json_get(action, "variants"))
            alone |= lp_json_has_string(lp_json_get(variant, "stopped_by"), "sandbox");
        /* The sandbox can't ask about a file. */
        if (guard->list == LP_RULE_DENY && !alone && count_escapes(report, guard->actions) > 0)
            offer(setup, guard, changes);
    }
}
