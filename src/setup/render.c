#include "setup/render.h"

#include "setup/parts.h"

typedef struct {
    const LpSetup *setup;
    const LpRendering *rendering; /* NULL for the probe. */
    GHashTable *copies;           /* A source's node to its copy. */
    GHashTable *parents;          /* A copy to the copy that holds it. */
} Render;

static void
pair_nodes(Render *render, const cJSON *original, cJSON *copy)
{
    cJSON *item_copy = copy->child;

    g_hash_table_insert(render->copies, (void *)original, copy);
    LP_JSON_EACH (item, original) {
        g_hash_table_insert(render->parents, item_copy, copy);
        pair_nodes(render, item, item_copy);
        item_copy = item_copy->next;
    }
}

static cJSON *
parent_of(const Render *render, const cJSON *copy)
{
    return g_hash_table_lookup(render->parents, copy);
}

static void
remove_copy(const Render *render, cJSON *copy)
{
    cJSON_Delete(cJSON_DetachItemViaPointer(parent_of(render, copy), copy));
}

static bool
is_removed(const Render *render, const char *layer)
{
    return (lp_setup_layer_bit(render->setup, layer) & ~render->rendering->layers) != 0;
}

static void
filter_rules(const Render *render, const LpSource *source)
{
    const LpRendering *rendering = render->rendering;
    bool removed = is_removed(render, "rules");

    LP_EACH (const LpRule, rule, render->setup->rules) {
        if (rule->source != source)
            continue;
        if ((removed && rule->list != LP_RULE_ALLOW) ||
            (rendering->keep_rule != NULL && !rendering->keep_rule(rule, rendering->data)))
            remove_copy(render, g_hash_table_lookup(render->copies, rule->node));
    }
}

static bool
has_valid_members(const cJSON *handler)
{
    static const struct {
        const char *key;
        int types;
    } members[] = {
        { "timeout", cJSON_Number },
        { "if", cJSON_String },
        { "statusMessage", cJSON_String },
        { "model", cJSON_String },
        { "args", cJSON_Array },
        { "allowedEnvVars", cJSON_Array },
        { "headers", cJSON_Object },
        { "input", cJSON_Object },
        { "async", cJSON_True | cJSON_False },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        const cJSON *value = lp_json_get(handler, members[i].key);

        if (value != NULL &&
            (!(value->type & members[i].types) || cJSON_GetNumberValue(value) <= 0))
            return false;
    }
    return true;
}

/* A bad handler takes its siblings with it, and for a plugin the client does not say so. Taking it
 * out would bring them to life, so it stays, disarmed. */
static bool
is_well_formed(const Render *render, const cJSON *disarmed)
{
    static const char *const needs[][2] = {
        { "command", "command" },
        { "prompt", "prompt" },
        { "agent", "prompt" },
        { "mcp_tool", "tool" },
    };
    const char *type = lp_json_string(disarmed, "type");
    const cJSON *list = parent_of(render, disarmed);

    if (!cJSON_IsArray(list) || !lp_equal(list->string, "hooks") || !has_valid_members(disarmed))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (lp_equal(type, needs[i][0]))
            return lp_json_string(disarmed, needs[i][1]) != NULL;
    return lp_equal(type, "http") && lp_equal(lp_json_string(disarmed, "url"), LP_NOWHERE);
}

static void
remove_handler(const Render *render, cJSON *handler)
{
    cJSON *list = parent_of(render, handler);
    const cJSON *matcher = lp_json_get(parent_of(render, list), "matcher");

    remove_copy(render, handler);
    /* A matcher with a fault of its own stays, for the same reason. */
    if (list->child == NULL && (matcher == NULL || cJSON_IsString(matcher)))
        remove_copy(render, parent_of(render, list));
}

/* Every handler is disarmed by now. Those that are asked for get their own text back. */
static void
filter_hook(const Render *render, const LpHook *hook)
{
    const LpRendering *rendering = render->rendering;
    cJSON *disarmed = g_hash_table_lookup(render->copies, hook->node);

    if ((hook->command == NULL && rendering->edit_hook == NULL) || is_removed(render, hook->id)) {
        if (is_well_formed(render, disarmed))
            remove_handler(render, disarmed);
    } else if (cJSON_IsObject(disarmed)) {
        g_autoptr(cJSON) handler = cJSON_Duplicate(hook->node, true);

        lp_setup_withhold_all(render->setup, handler);
        if (rendering->edit_hook != NULL)
            rendering->edit_hook(hook, handler, rendering->data);

        cJSON *members = disarmed->child;
        disarmed->child = handler->child;
        handler->child = members;
    }
}

static void
remove_other_events(const Render *render, cJSON *table)
{
    for (cJSON *event = table->child, *next = NULL; event != NULL; event = next) {
        next = event->next;
        if (!lp_is_guard_event(event->string))
            remove_copy(render, event);
    }
}

static void
apply_layers(const Render *render, const LpSource *source, cJSON *copy)
{
    const LpRendering *rendering = render->rendering;
    g_autoptr(GPtrArray) tables = lp_event_tables(copy);

    LP_EACH (const LpHook, hook, render->setup->hooks)
        if (hook->source == source)
            filter_hook(render, hook);
    LP_EACH (cJSON, table, tables)
        remove_other_events(render, table);
    if (source->scope == LP_SCOPE_PLUGIN)
        return;
    filter_rules(render, source);
    if (is_removed(render, "sandbox"))
        cJSON_DeleteItemFromObjectCaseSensitive(copy, "sandbox");
    if (rendering->edit_file != NULL)
        rendering->edit_file(source, copy, rendering->data);
}

static cJSON *
render_top(Render *render, const LpSource *source)
{
    bool probe = render->rendering == NULL || source->dropped;
    cJSON *copy = cJSON_Duplicate(source->top, true);
    g_autoptr(GPtrArray) tables = lp_event_tables(copy);

    pair_nodes(render, source->top, copy);
    lp_setup_withhold_all(render->setup, copy);
    LP_EACH (cJSON, table, tables)
        lp_disarm_hooks(table);
    if (source->scope == LP_SCOPE_PLUGIN)
        lp_disarm_plugin(copy);
    else
        lp_disarm_settings(copy, probe);
    if (!probe)
        apply_layers(render, source, copy);
    return copy;
}

/* In salvaged text a credential may stand anywhere, so only the rules are written, for the hooks
 * that grep them. The stray comma keeps the file unparsable. */
static char *
render_broken(const LpSetup *setup, const LpSource *source)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON *permissions = cJSON_AddObjectToObject(json, "permissions");

    LP_EACH (const LpRule, rule, setup->rules) {
        const char *key = lp_rule_lists[rule->list];

        if (rule->source != source || rule->pattern == NULL)
            continue;
        if (lp_json_get(permissions, key) == NULL)
            cJSON_AddArrayToObject(permissions, key);
        cJSON_AddItemToArray(lp_json_get(permissions, key), cJSON_CreateString(rule->text));
    }
    lp_setup_withhold_all(setup, json);

    g_autofree char *text = lp_document_print(json);
    return g_strdup_printf("%.*s,\n}\n", (int)(strlen(text) - strlen("\n}\n")), text);
}

void
lp_render_file(cJSON *files, const char *path, const cJSON *json)
{
    g_autofree char *text = lp_document_print(json);

    if (lp_json_get(files, path) == NULL)
        lp_json_set_text(files, path, text);
}

cJSON *
lp_setup_render(const LpSetup *setup, const LpRendering *rendering)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tops =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cJSON_Delete);
    Render render = { setup, rendering, copies, parents };
    cJSON *files = cJSON_CreateObject();

    LP_EACH (LpSource, source, setup->sources) {
        if (source->syntax_error != NULL) {
            g_autofree char *text = render_broken(setup, source);

            lp_json_set_text(files, source->world_path, text);
            continue;
        }

        cJSON *top = render_top(&render, source);
        g_hash_table_insert(tops, source, top);
        if (source->scope != LP_SCOPE_PLUGIN)
            lp_render_file(files, source->world_path, top);
    }
    lp_render_plugins(setup, tops, files);
    return files;
}

cJSON *
lp_setup_render_probe(const LpSetup *setup)
{
    return lp_setup_render(setup, NULL);
}
