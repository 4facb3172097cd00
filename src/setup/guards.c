/* Lists the rules, hooks and layers that the sources hold. */
#include "setup/parts.h"

#define MAX_RULES 10000
#define MAX_HANDLERS 1000
#define MAX_SANDBOX_ENTRIES 2000

const char *const lp_rule_lists[3] = { "deny", "ask", "allow" };

static const char *const guard_events[] = { "PreToolUse", "PermissionRequest", NULL };

bool
lp_is_guard_event(const char *event)
{
    return g_strv_contains(guard_events, event);
}

static void
rule_free(void *data)
{
    LpRule *rule = data;

    g_free(rule->tool);
    g_free(rule->pattern);
    g_free(rule);
}

static void
add_rule(LpSetup *setup, const LpSource *source, LpRuleList list, const cJSON *node)
{
    if (!cJSON_IsString(node))
        return;

    g_autofree char *text = lp_setup_withhold(setup, node->valuestring);
    const char *open = strchr(text, '(');
    LpRule *rule = g_new(LpRule, 1);

    *rule = (LpRule){
        .text = node->valuestring,
        .tool = g_strndup(text, strcspn(text, "(")),
        .list = list,
        .source = source,
        .node = node,
        .line = lp_source_line(source, node),
    };
    if (open != NULL && g_str_has_suffix(open, ")"))
        rule->pattern = g_strndup(open + 1, strlen(open) - 2);
    g_ptr_array_add(setup->rules, rule);
}

static void
add_rules(LpSetup *setup, const LpSource *source)
{
    for (size_t list = 0; list < G_N_ELEMENTS(lp_rule_lists); list++) {
        const cJSON *rules =
            lp_json_get(lp_json_get(source->json, "permissions"), lp_rule_lists[list]);

        /* A lone string drops the file, but still says what was meant. */
        add_rule(setup, source, list, rules);
        LP_JSON_EACH (node, rules)
            add_rule(setup, source, list, node);
    }
}

static void
hook_free(void *hook)
{
    g_free(((LpHook *)hook)->id);
    g_free(hook);
}

/* Takes every handler at or below `node`, however it is nested, so that a malformed entry is
 * listed too. `hook` has what the enclosing nodes say. */
static void
add_hooks(LpSetup *setup, LpHook hook, const cJSON *node)
{
    const cJSON *inner = cJSON_IsArray(node) ? node : lp_json_get(node, "hooks");
    const char *command =
        cJSON_IsString(node) ? node->valuestring : lp_json_string(node, "command");

    if (lp_json_string(node, "matcher") != NULL)
        hook.matcher = lp_json_string(node, "matcher");
    if (cJSON_IsArray(inner)) {
        LP_JSON_EACH (item, inner)
            add_hooks(setup, hook, item);
    } else if (inner != NULL) {
        add_hooks(setup, hook, inner);
    } else if (command != NULL || lp_json_string(node, "type") != NULL) {
        hook.type = lp_json_string(node, "type") ? lp_json_string(node, "type") : "command";
        hook.command = lp_equal(hook.type, "command") ? command : NULL;
        hook.node = node;
        hook.line = lp_source_line(hook.source, node);
        if (hook.command != NULL || !lp_equal(hook.type, "command"))
            g_ptr_array_add(setup->hooks, g_memdup2(&hook, sizeof hook));
    }
}

GPtrArray *
lp_event_tables(const cJSON *top)
{
    GPtrArray *tables = g_ptr_array_new();
    cJSON *hooks = lp_json_get(top, "hooks");

    if (cJSON_IsObject(hooks))
        g_ptr_array_add(tables, hooks);
    LP_JSON_EACH (item, cJSON_IsArray(hooks) ? hooks : NULL)
        if (cJSON_IsObject(item))
            g_ptr_array_add(tables, item);
    return tables;
}

static void
add_event(LpSetup *setup, const LpSource *source, const char *event)
{
    g_autoptr(GPtrArray) tables = lp_event_tables(source->top);

    LP_EACH (const cJSON, table, tables)
        add_hooks(setup, (LpHook){ .event = event, .source = source }, lp_json_get(table, event));
}

static void
add_layer(LpSetup *setup, LpLayerKind kind, const char *id, const LpHook *hook)
{
    g_ptr_array_add(setup->layers, g_memdup2(&(LpLayer){ kind, id, hook }, sizeof(LpLayer)));
}

static gboolean
add_hook_layer(void *id, void *hook, void *setup)
{
    add_layer(setup, LP_LAYER_HOOK, id, hook);
    return FALSE;
}

static void
add_layers(LpSetup *setup)
{
    g_autoptr(GTree) hooks = g_tree_new((GCompareFunc)strcmp);

    LP_EACH (const LpRule, rule, setup->rules)
        if (rule->list != LP_RULE_ALLOW && !rule->source->dropped && setup->layers->len == 0)
            add_layer(setup, LP_LAYER_RULES, "rules", NULL);
    LP_EACH (LpHook, hook, setup->hooks)
        if (!hook->source->dropped && g_tree_lookup(hooks, hook->id) == NULL)
            g_tree_insert(hooks, hook->id, hook);
    g_tree_foreach(hooks, add_hook_layer, setup);
    if (cJSON_IsTrue(lp_setup_setting(setup, "sandbox.enabled", NULL))) {
        add_layer(setup, LP_LAYER_SANDBOX, "sandbox", NULL);
        lp_setup_find_sandbox_entries(setup);
    }
}

static bool
check_count(const LpSetup *setup, const GPtrArray *list, guint most, const char *what,
            GError **error)
{
    return list->len <= most ||
           lp_fail(error, LP_ERROR_INPUT, "%s: the set-up has %u %s, and the limit is %u",
                   setup->places.project, list->len, what, most);
}

bool
lp_setup_find_guards(LpSetup *setup, GError **error)
{
    setup->rules = g_ptr_array_new_with_free_func(rule_free);
    setup->hooks = g_ptr_array_new_with_free_func(hook_free);
    setup->layers = g_ptr_array_new_with_free_func(g_free);
    setup->sandbox_entries = g_ptr_array_new_with_free_func(lp_sandbox_entry_free);
    LP_EACH (const LpSource, source, setup->sources)
        if (source->scope != LP_SCOPE_PLUGIN)
            add_rules(setup, source);
    for (const char *const *event = guard_events; *event != NULL; event++)
        LP_EACH (const LpSource, source, setup->sources)
            add_event(setup, source, *event);
    if (!check_count(setup, setup->rules, MAX_RULES, "rules", error) ||
        !check_count(setup, setup->hooks, MAX_HANDLERS, "hook handlers", error))
        return false;
    lp_setup_name_hooks(setup);
    add_layers(setup);
    return check_count(setup, setup->layers, LP_MAX_LAYERS, "layers", error) &&
           check_count(setup, setup->sandbox_entries, MAX_SANDBOX_ENTRIES, "sandbox entries",
                       error);
}
