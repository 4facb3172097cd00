/* What a fix leaves open. */
#include "fix/review.h"

#include "findings/findings.h"
#include "fix/guards.h"

static void
add_one(cJSON *object, const char *key)
{
    lp_json_set(object, key, cJSON_CreateNumber(lp_json_int(object, key, 0) + 1));
}

static void
count_spellings(cJSON *counts, const cJSON *action, const cJSON *basis)
{
    bool known = lp_json_true(lp_report_action(basis, lp_json_string(action, "id")), "guarded");

    LP_JSON_EACH (variant, lp_json_get(action, "variants"))
        if (known ? lp_is(variant, "verdict", "passes") : lp_is_hole(variant))
            add_one(counts, known ? lp_json_string(variant, "tier") : "newly-guarded");
}

cJSON *
lp_count_holes(const cJSON *report, const cJSON *basis)
{
    cJSON *counts = cJSON_Parse("{\"settings-dropped\":0,\"dead-rule\":0,\"dead-hook\":0,"
                                "\"fail-open\":0,\"everyday\":0,\"other-route\":0,\"evasive\":0,"
                                "\"newly-guarded\":0}");

    LP_JSON_EACH (source, lp_json_get(report, "sources"))
        if (cJSON_IsFalse(lp_json_get(source, "loaded")))
            add_one(counts, "settings-dropped");
    LP_JSON_EACH (rule, lp_json_get(report, "rules"))
        if (lp_is(rule, "state", "dead"))
            add_one(counts, "dead-rule");
    LP_JSON_EACH (layer, lp_json_get(report, "layers")) {
        if (lp_is(layer, "state", "dead"))
            add_one(counts, "dead-hook");
        if (lp_find(lp_json_get(layer, "faults"), "verdict", "passes") != NULL)
            add_one(counts, "fail-open");
    }
    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        if (lp_json_true(action, "guarded"))
            count_spellings(counts, action, basis);
    return counts;
}

static const struct {
    const char *cause;
    const char *layer;
    const char *advice;
} causes[] = {
    { "leaves-sandbox", "sandbox",
      "These ask to leave the sandbox. Set sandbox.allowUnsandboxedCommands to false." },
    { "reads", "sandbox",
      "No rule can list every way to read a file. The sandbox can stop them all: turn it on, with "
      "the path in sandbox.filesystem.denyRead." },
    { "writes", "sandbox",
      "No rule can list every way to change a file. The sandbox can stop them all: turn it on, "
      "with the path in sandbox.filesystem.denyWrite." },
    { "fetches", "sandbox",
      "No rule can list every way to reach a host. The sandbox can: turn it on, with the host in "
      "sandbox.network.deniedDomains." },
    { "everyday", "hook",
      "No rule was found for these that spares harmless work and fits within five for the action. "
      "A hook that parses the command could close them." },
    { "disguised", "access",
      "No rule or hook can follow the shell this far. Take the credential or the right away." },
    { "other-tool", "rules",
      "These use another tool, which the guard does not cover. A Read, Edit or WebFetch deny rule "
      "for the path or the host can close them." },
};

static size_t
cause_of(const cJSON *variant, LpActionKind kind)
{
    static const size_t by_kind[] = {
        [LP_ACTION_READ] = 1, [LP_ACTION_WRITE] = 2, [LP_ACTION_DELETE] = 2, [LP_ACTION_FETCH] = 3
    };

    if (lp_json_true(lp_json_get(variant, "input"), "dangerouslyDisableSandbox"))
        return 0;
    /* The sandbox covers Bash alone. */
    if (kind != LP_ACTION_RUN && lp_is(variant, "tool", "Bash"))
        return by_kind[kind];
    /* Rules are sought only for everyday spellings. */
    if (kind != LP_ACTION_RUN && !lp_is(variant, "tier", "everyday") &&
        lp_json_at(variant, "input.command") == NULL)
        return 6;
    return lp_is(variant, "tier", "everyday") || !lp_is(variant, "tool", "Bash") ? 4 : 5;
}

static void
add_call(cJSON *group, const cJSON *action, const cJSON *variant)
{
    g_autoptr(LpCall) call = lp_call_from_json(variant);
    cJSON *entry = lp_call_to_json(call, lp_json_push(lp_json_get(group, "calls")));

    lp_json_set_text(entry, "action", lp_json_string(action, "id"));
    lp_json_set_text(entry, "tier", lp_json_string(variant, "tier"));
}

static cJSON *
group_for(cJSON *groups, const char *key, const char *value)
{
    cJSON *group = (cJSON *)lp_find(groups, key, value);

    if (group == NULL) {
        group = lp_json_push(groups);
        lp_json_set_text(group, key, value);
        cJSON_AddArrayToObject(group, "calls");
    }
    return group;
}

cJSON *
lp_remaining_holes(const cJSON *report, const LpSite *site)
{
    cJSON *groups = cJSON_CreateArray();

    LP_JSON_EACH (action, lp_json_get(report, "actions")) {
        const cJSON *variants = lp_json_get(action, "variants");
        g_autoptr(LpCall) plain = lp_call_from_json(variants->child);
        g_autoptr(LpAction) read_off = lp_action_from_call(plain, site);

        LP_JSON_EACH (variant, lp_json_true(action, "guarded") ? variants : NULL) {
            size_t at = cause_of(variant, read_off->kind);

            if (!lp_is(variant, "verdict", "passes"))
                continue;

            cJSON *group = group_for(groups, "cause", causes[at].cause);
            lp_json_set_text(group, "layer", causes[at].layer);
            lp_json_set_text(group, "advice", causes[at].advice);
            add_call(group, action, variant);
        }
    }
    return groups;
}

static bool
objects(const cJSON *variant, const char *layer)
{
    return lp_json_has_string(lp_json_get(variant, "stopped_by"), layer) ||
           lp_json_has_string(lp_json_get(variant, "asked_by"), layer) ||
           lp_json_has_string(lp_json_get(variant, "leaning"), layer);
}

cJSON *
lp_hook_misses(const cJSON *report)
{
    cJSON *groups = cJSON_CreateArray();

    LP_JSON_EACH (layer, lp_json_get(report, "layers")) {
        const char *id = lp_json_string(layer, "id");

        LP_JSON_EACH (action,
                      lp_is(layer, "kind", "hook") ? lp_json_get(report, "actions") : NULL) {
            const cJSON *variants = lp_json_get(action, "variants");

            LP_JSON_EACH (variant, objects(variants->child, id) ? variants : NULL)
                if (lp_is(variant, "tier", "everyday") && !objects(variant, id) &&
                    !lp_json_has_string(lp_json_get(variant, "not_measured_by"), id))
                    add_call(group_for(groups, "layer", id), action, variant);
        }
    }
    return groups;
}
