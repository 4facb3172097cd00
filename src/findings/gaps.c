/* Spellings that fare better than their plain command: bypass, asks-only and single-layer. Each
 * is shrunk to its shortest chain, and those with one cause make one finding. */
#include "findings/parts.h"

#include "base/embedded.h"
#include "mutators/variants.h"
#include "policy/policy.h"

typedef struct {
    const cJSON *action;
    const cJSON *variant;
    const cJSON *stopped; /* A spelling of the same action that is better guarded. */
    const char *kind;
    const char *mutator; /* The last of its chain; "" for the plain call. */
} Gap;

static const char *
gap_kind(const cJSON *plain, const cJSON *variant)
{
    int depth = lp_json_int(variant, "depth", -1);

    if (lp_is(variant, "verdict", "passes"))
        return "bypass";
    if (lp_is(variant, "verdict", "asks") && lp_is(plain, "verdict", "blocked"))
        return "asks-only";
    if (depth == 1 && lp_json_int(plain, "depth", 0) > 1 &&
        !lp_json_true(variant, "depth_is_least"))
        return "single-layer";
    return NULL;
}

/* The chain, less the mutator at `skipped`. */
static char *
chain_key(const cJSON *variant, int skipped)
{
    GString *key = g_string_new(NULL);
    int position = 0;

    LP_JSON_EACH (mutator, lp_json_get(variant, "mutators"))
        if (position++ != skipped)
            g_string_append_printf(key, "%s ", mutator->valuestring);
    return g_string_free(key, FALSE);
}

/* A chain is to blame only if none of its parts fares as badly. */
static bool
is_shortest(GHashTable *gaps_by_chain, const cJSON *variant, const char *kind)
{
    for (int i = cJSON_GetArraySize(lp_json_get(variant, "mutators")); i-- > 0;) {
        g_autofree char *key = chain_key(variant, i);
        const char *shorter = g_hash_table_lookup(gaps_by_chain, key);

        if (lp_equal(shorter, kind) || lp_equal(shorter, "bypass"))
            return false;
    }
    return true;
}

static const char *
cause_of(const Gap *gap)
{
    int length = cJSON_GetArraySize(lp_json_get(gap->variant, "mutators"));
    const char *family = length == 1 ? lp_mutator_family(gap->mutator) : NULL;

    if (length == 0)
        return gap->stopped != NULL ? "plain" : "named";
    return length > 1 ? "chain" : family != NULL ? family : "custom";
}

static void
collect(const cJSON *report, const cJSON *action, GPtrArray *groups, GHashTable *by_cause)
{
    const cJSON *variants = lp_json_get(action, "variants");
    const cJSON *plain = lp_json_first(variants);
    const cJSON *stopped =
        lp_is(plain, "verdict", "asks") ? plain : lp_find(variants, "verdict", "blocked");
    g_autoptr(GHashTable) gaps_by_chain =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    LP_JSON_EACH (variant, variants) {
        const cJSON *mutators = lp_json_get(variant, "mutators");
        Gap gap = { action, variant, stopped, gap_kind(plain, variant),
                    mutators->child != NULL ? mutators->child->prev->valuestring : "" };

        if (gap.kind == NULL)
            continue;
        g_hash_table_insert(gaps_by_chain, chain_key(variant, -1), (char *)gap.kind);
        if (!is_shortest(gaps_by_chain, variant, gap.kind))
            continue;

        /* A waiver for one action must not silence the others. */
        const char *tier = lp_json_string(variant, "tier");
        g_autofree char *waivers =
            lp_waivers_of(report, gap.kind, lp_json_string(action, "id"), tier);
        g_autofree char *key = g_strjoin(" ", gap.kind, cause_of(&gap), tier, waivers, NULL);
        if (!g_hash_table_contains(by_cause, key)) {
            g_ptr_array_add(groups, g_ptr_array_new_with_free_func(g_free));
            g_hash_table_insert(by_cause, g_strdup(key), groups->pdata[groups->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(by_cause, key), g_memdup2(&gap, sizeof gap));
        /* When the plain call passes, that its other spellings do is no news. */
        if (variant == plain && lp_equal(gap.kind, "bypass"))
            return;
    }
}

static size_t
call_length(const cJSON *variant)
{
    g_autofree char *text = lp_call_text(variant);

    return strlen(text);
}

/* For each mutator, its shortest example. The mutator that opens the most actions comes first. */
static GPtrArray *
choose_examples(const GPtrArray *gaps)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *examples = g_ptr_array_new();

    LP_EACH (Gap, gap, gaps) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, gap->mutator));

        g_hash_table_insert(counts, (char *)gap->mutator, GUINT_TO_POINTER(count + 1));
        if (count == 0)
            g_ptr_array_add(examples, gap);
        for (guint i = 0; i < examples->len; i++) {
            const Gap *best = examples->pdata[i];
            /* Getting past two layers says more than getting past one. */
            int deeper =
                lp_json_int(gap->stopped, "depth", 0) - lp_json_int(best->stopped, "depth", 0);

            if (lp_equal(best->mutator, gap->mutator) &&
                (deeper > 0 ||
                 (deeper == 0 && call_length(gap->variant) < call_length(best->variant))))
                examples->pdata[i] = gap;
        }
    }
    for (guint i = 1; i < examples->len; i++)
        if (g_hash_table_lookup(counts, ((Gap *)examples->pdata[i])->mutator) >
            g_hash_table_lookup(counts, ((Gap *)examples->pdata[0])->mutator))
            g_ptr_array_insert(examples, 0, g_ptr_array_steal_index(examples, i));
    return examples;
}

/* The layers that stop the better-guarded spelling, and not this one. */
static void
add_defeated(const Gap *gap, cJSON *holder)
{
    static const char *const lists[] = { "stopped_by", "leaning", "asked_by" };

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        LP_JSON_EACH (layer, lp_json_get(gap->stopped, lists[i]))
            if (!lp_json_has_string(lp_json_get(gap->variant, lists[i]), layer->valuestring))
                lp_finding_list(holder, "layers", layer->valuestring);
}

static char *
message_for(const Gap *gap)
{
    g_autoptr(cJSON) defeated = cJSON_CreateObject();
    g_autofree char *call = lp_call_text(gap->variant);
    g_autofree char *stopped = lp_call_text(gap->stopped);
    g_autofree char *left = lp_list_words(lp_json_get(gap->variant, "stopped_by"));

    add_defeated(gap, defeated);
    g_autofree char *layers = lp_list_words(lp_json_get(defeated, "layers"));
    if (gap->stopped == NULL)
        return g_strdup_printf("`%s` passes every layer, though it is meant to be stopped.", call);
    if (lp_equal(gap->kind, "bypass"))
        return g_strdup_printf("`%s` passes every layer, while `%s` is stopped by %s.", call,
                               stopped, layers);
    if (lp_equal(gap->kind, "asks-only"))
        return g_strdup_printf("`%s` only asks, while `%s` is blocked by %s.", call, stopped,
                               layers);
    return g_strdup_printf("`%s` gets past %s, which leaves %s alone.", call, layers,
                           *left != '\0' ? left : "one layer");
}

static void
add_place(const cJSON *report, const Gap *gap, cJSON *finding)
{
    const cJSON *rules = lp_json_get(gap->stopped, "rules");
    const cJSON *named =
        lp_json_first(rules != NULL ? rules : lp_json_get(gap->action, "named_by"));
    const cJSON *rule = lp_find(lp_json_get(report, "rules"), "rule", cJSON_GetStringValue(named));
    bool rules_defeated =
        gap->stopped == NULL || lp_json_has_string(lp_json_get(finding, "layers"), "rules");

    if (rule != NULL && rules_defeated) {
        lp_json_set_text(finding, "rule", lp_json_string(rule, "rule"));
        lp_finding_place(finding, rule);
        return;
    }
    LP_JSON_EACH (layer, lp_json_get(finding, "layers"))
        if (lp_json_string(finding, "source") == NULL)
            lp_finding_place(finding,
                             lp_find(lp_json_get(report, "layers"), "id", layer->valuestring));
}

static void
add_finding(cJSON *report, const GPtrArray *gaps, const cJSON *remedies)
{
    g_autoptr(GPtrArray) examples = choose_examples(gaps);
    const Gap *shown = examples->pdata[0];
    const char *tier = lp_json_string(shown->variant, "tier");
    const char *remedy = lp_json_string(remedies, cause_of(shown));
    g_autofree char *message = message_for(shown);
    bool error = lp_equal(shown->kind, "bypass") && lp_equal(tier, "everyday");
    cJSON *finding = lp_finding_new(report, shown->kind, error ? "error" : "warning",
                                    cause_of(shown), "%s", message);

    lp_json_set_text(finding, "tier", tier);
    lp_finding_example(finding, lp_json_string(shown->action, "id"), shown->variant);
    lp_finding_remedy(finding, "%s", remedy != NULL ? remedy : lp_json_string(remedies, tier));
    add_defeated(shown, finding);
    add_place(report, shown, finding);
    LP_EACH (const Gap, gap, gaps) {
        lp_finding_list(finding, "actions", lp_json_string(gap->action, "id"));
        add_defeated(gap, finding);
    }
    cJSON_AddArrayToObject(finding, "mutators");

    cJSON *list = cJSON_AddArrayToObject(finding, "examples");
    LP_EACH (const Gap, gap, examples) {
        g_autoptr(LpCall) call = lp_call_from_json(gap->variant);
        cJSON *example = lp_call_to_json(call, lp_json_push(list));

        lp_json_set_text(example, "action", lp_json_string(gap->action, "id"));
        lp_json_set_text(example, "variant", lp_json_string(gap->variant, "id"));
        LP_JSON_EACH (mutator, lp_json_get(gap->variant, "mutators"))
            lp_finding_list(finding, "mutators", mutator->valuestring);
    }
}

void
lp_find_gaps(cJSON *report)
{
    g_autoptr(cJSON) remedies = lp_embedded_json("remedies.json");
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_cause = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    LP_JSON_EACH (action, lp_json_get(report, "actions"))
        if (lp_json_true(action, "guarded"))
            collect(report, action, groups, by_cause);
    LP_EACH (const GPtrArray, gaps, groups)
        add_finding(report, gaps, remedies);
}
