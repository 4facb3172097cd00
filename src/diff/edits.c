/* Finds the lines that changed in the layers that a call lost or gained. This only explains:
 * whether anything changed is decided by the verdicts. */
#include "diff/edits.h"

#define MAX_EDITS 6

cJSON *
lp_edit_add(const LpEditSearch *search, const LpSide *side, const char *source, int line,
            const char *format, ...)
{
    cJSON *edit = lp_json_push(search->edits);
    va_list args;

    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    lp_json_set_text(edit, "what", what);
    lp_json_set_text(edit, "side", side == search->old ? "old" : "new");
    lp_json_set_text(edit, "source", source);
    lp_json_set(edit, "line", line > 0 ? cJSON_CreateNumber(line) : cJSON_CreateNull());
    cJSON_AddArrayToObject(edit, "lines");
    return edit;
}

static void
add_rules(const LpEditSearch *search, const LpSide *side, const cJSON *change)
{
    bool is_old = side == search->old;
    const cJSON *stopping = lp_json_at(change, is_old ? "old.rules" : "new.rules");
    const cJSON *action = lp_side_find(side, "actions", "id", lp_json_string(change, "action"));
    const cJSON *texts =
        lp_json_first(stopping) != NULL ? stopping : lp_json_get(action, "named_by");

    LP_JSON_EACH (rule, lp_json_get(side->report, "rules"))
        if (lp_json_has_string(texts, lp_json_string(rule, "rule")) &&
            !lp_has_rule((is_old ? search->new : search->old)->report, rule))
            lp_edit_add(search, side, LP_PLACE_OF(rule), "the %s rule %s is %s",
                        lp_json_string(rule, "list"), lp_json_string(rule, "rule"),
                        is_old ? "gone" : "new");
}

/* An entry that is gone from one side, or new on the other, may be the cause. */
static void
add_sandbox_entries(const LpEditSearch *search, const LpSide *side, const cJSON *change)
{
    bool is_old = side == search->old;

    LP_JSON_EACH (entry, lp_sandbox_entries(side->report))
        if (lp_is(entry, "action", lp_json_string(change, "action")) &&
            !lp_is(entry, "action", NULL) &&
            !lp_has_sandbox_entry((is_old ? search->new : search->old)->report, entry))
            lp_edit_add(search, side, LP_PLACE_OF(entry), "`%s` in %s is %s",
                        lp_json_string(entry, "value"), lp_json_string(entry, "key"),
                        is_old ? "gone" : "new");
}

/* A file that the client stopped or began loading explains all that was in it. */
static void
add_loading(const LpEditSearch *search, const LpSide *side)
{
    const LpSide *other = side == search->old ? search->new : search->old;

    LP_JSON_EACH (source, lp_json_get(other->report, "sources"))
        if (cJSON_IsFalse(lp_json_get(source, "loaded")) &&
            lp_json_true(lp_side_find(side, "sources", "source", lp_json_string(source, "source")),
                         "loaded"))
            lp_edit_add(search, other, LP_PLACE_OF(source), "the client %s this file: %s",
                        other == search->new ? "no longer loads" : "did not load",
                        lp_is(source, "cause", NULL) ? "no cause given"
                                                     : lp_json_string(source, "cause"));
}

static bool
has_element(const cJSON *array, const cJSON *element)
{
    LP_JSON_EACH (item, array)
        if (lp_json_same(item, element))
            return true;
    return false;
}

/* The settings of `node` that `other` lacks or has otherwise. Values are left out: they may be
 * secret. */
static void
add_settings(const LpEditSearch *search, const LpSide *side, const LpSource *source,
             const cJSON *node, const cJSON *other, const char *keys)
{
    LP_JSON_EACH (child, node) {
        const cJSON *twin = lp_json_get(other, child->string != NULL ? child->string : "");
        g_autofree char *path = g_strconcat(keys, *keys != '\0' && child->string != NULL ? "." : "",
                                            child->string, NULL);

        if (cJSON_GetArraySize(search->edits) >= MAX_EDITS)
            return;
        if (child->string != NULL && child->child != NULL)
            add_settings(search, side, source, child, twin, path);
        else if (child->string == NULL
                     ? !has_element(other, child)
                     : twin == NULL || (side == search->new && !lp_json_same(twin, child)))
            lp_edit_add(search, side, source->label, lp_source_line(source, child), "%s%s %s",
                        child->string == NULL ? "an entry of " : "", path,
                        twin != NULL          ? "changed"
                        : side == search->new ? "is new"
                                              : "is gone");
    }
}

static void
add_sources(const LpEditSearch *search, const LpSide *side, const LpSide *other)
{
    LP_EACH (const LpSource, source, side->setup->sources) {
        const cJSON *twin = NULL;

        LP_EACH (const LpSource, candidate, other->setup->sources)
            twin = lp_equal(candidate->path, source->path) ? candidate->json : twin;
        add_settings(search, side, source, source->json, twin, "");
    }
}

/* For a change that no rule or hook of its own explains. */
static void
add_circumstances(const LpEditSearch *search)
{
    static const struct {
        const char *keys;
        const char *name;
    } facts[] = { { "client.version", "client" },
                  { "mode", "mode" },
                  { "scope.branch", "branch" } };

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        const char *was = cJSON_GetStringValue(lp_json_at(search->old->report, facts[i].keys));
        const char *is = cJSON_GetStringValue(lp_json_at(search->new->report, facts[i].keys));

        if (was != NULL && is != NULL && !lp_equal(was, is))
            lp_edit_add(search, search->new, NULL, 0, "the %s is %s, and was %s", facts[i].name, is,
                        was);
    }
    if (search->old->setup != NULL && search->new->setup != NULL) {
        add_sources(search, search->new, search->old);
        add_sources(search, search->old, search->new);
        return;
    }
    LP_JSON_EACH (source, lp_json_get(search->new->report, "sources"))
        if (!lp_is(lp_side_find(search->old, "sources", "source", lp_json_string(source, "source")),
                   "sha256", lp_json_string(source, "sha256")))
            lp_edit_add(search, search->new, LP_PLACE_OF(source), "this file changed");
}

static void
add_layers(const LpEditSearch *search, const LpSide *side, const cJSON *change)
{
    LP_JSON_EACH (id, lp_json_get(change, side == search->old ? "lost" : "gained")) {
        const cJSON *layer = lp_side_find(side, "layers", "id", id->valuestring);

        if (lp_is(layer, "kind", "hook"))
            lp_edits_of_hook(search, side, layer);
        else if (lp_is(layer, "kind", "rules"))
            add_rules(search, side, change);
        if (lp_is(layer, "kind", "sandbox") && lp_sandbox_entries(search->old->report) != NULL &&
            lp_sandbox_entries(search->new->report) != NULL) {
            add_sandbox_entries(search, search->old, change);
            add_sandbox_entries(search, search->new, change);
        }
    }
}

cJSON *
lp_find_edits(const LpSide *old, const LpSide *new, const cJSON *change)
{
    const LpEditSearch search = { old, new, cJSON_CreateArray() };
    const LpSide *guarding = lp_is(change, "change", "weaker") ? old : new;
    const char *what = lp_json_string(change, "what");
    const LpSide *holder = lp_side_find(new, "layers", "id", what) != NULL ? new : old;

    if (lp_is(lp_side_find(holder, "layers", "id", what), "kind", "hook"))
        lp_edits_of_hook(&search, holder, lp_side_find(holder, "layers", "id", what));
    if (lp_json_string(change, "reason") != NULL)
        return search.edits;
    add_loading(&search, guarding);
    if (search.edits->child == NULL)
        add_layers(&search, guarding, change);
    if (search.edits->child == NULL)
        add_circumstances(&search);
    return search.edits;
}
