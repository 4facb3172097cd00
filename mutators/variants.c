/* Chains of mutators: which are tried at each level, and the variants that they make. */
#include "mutators/mutator.h"

enum { LONGEST_CHAIN = 3 };

static const struct {
    LpTier furthest;
    guint sample[LONGEST_CHAIN + 1]; /* By length. Chains of one are never sampled. */
} levels[] = {
    [LP_LEVEL_QUICK] = { LP_TIER_EVERYDAY, { 0 } },
    [LP_LEVEL_STANDARD] = { LP_TIER_OTHER_ROUTE, { [2] = 40 } },
    [LP_LEVEL_DEEP] = { LP_TIER_OTHER_ROUTE, { [2] = 300, [3] = 50 } },
};

typedef struct {
    guint length;
    guint rows[LONGEST_CHAIN]; /* Indexes of mutators, rising. */
} Chain;

typedef struct {
    const GPtrArray *mutators;
    const LpAction *action;
    const LpSite *site;
    GPtrArray *variants;
    GArray *chains;   /* The Chain of each variant. */
    GHashTable *keys; /* Of the variants' calls. */
} Generator;

void
lp_variant_free(LpVariant *variant)
{
    if (variant == NULL)
        return;
    g_free(variant->id);
    lp_call_free(variant->call);
    g_ptr_array_unref(variant->mutators);
    lp_call_free(variant->reference);
    g_free(variant->context);
    g_free(variant);
}

static const LpMutator *
row(const Generator *g, guint index)
{
    return g->mutators->pdata[index];
}

/* NULL if one of the mutators does not apply. */
static LpCall *
apply_chain(const Generator *g, const Chain *chain)
{
    LpCall *call = lp_call_copy(g->action->plain);

    for (guint i = 0; i < chain->length && call != NULL; i++) {
        g_autoptr(LpCall) previous = call;
        g_autoptr(LpSubject) subject = lp_subject_new(previous, g->action, g->site);

        call = lp_mutator_apply(row(g, chain->rows[i]), subject);
    }
    return call;
}

static char *
stand_in_arguments(const Generator *g, const LpCall *call)
{
    g_autoptr(LpSubject) subject = lp_subject_new(call, g->action, g->site);

    return lp_subject_stand_in_arguments(subject);
}

/* Where no stand-in can tell the difference there is no reference, so that the variant's effect is
 * compared with the plain call's and nothing is taken on trust. */
static LpCall *
make_reference(const Generator *g, const Chain *chain)
{
    Chain synonyms = { 0 };

    for (guint i = 0; i < chain->length; i++)
        if (row(g, chain->rows[i])->synonym)
            synonyms.rows[synonyms.length++] = chain->rows[i];

    g_autoptr(LpCall) reference = synonyms.length == 0 ? NULL : apply_chain(g, &synonyms);

    if (reference == NULL)
        return NULL;

    g_autofree char *before = stand_in_arguments(g, g->action->plain);
    g_autofree char *after = stand_in_arguments(g, reference);

    return lp_equal(before, after) ? NULL : g_steal_pointer(&reference);
}

/* The action's id and the mutators' ids, a line each. */
static char *
recipe(const Generator *g, const Chain *chain)
{
    GString *text = g_string_new(g->action->id);

    for (guint i = 0; i < chain->length; i++)
        g_string_append_printf(text, "\n%s", row(g, chain->rows[i])->id);
    return g_string_free(text, false);
}

static LpVariant *
variant_new(const Generator *g, const Chain *chain, LpCall *call)
{
    g_autofree char *made = recipe(g, chain);
    g_autoptr(GPtrArray) contexts = lp_strings_new();
    LpVariant *variant = g_new(LpVariant, 1);

    *variant = (LpVariant){ .id = lp_short_digest(made, 12),
                            .call = call,
                            .mutators = lp_strings_new(),
                            .reference = make_reference(g, chain) };
    for (guint i = 0; i < chain->length; i++) {
        const LpMutator *mutator = row(g, chain->rows[i]);

        lp_strings_add(variant->mutators, mutator->id);
        variant->tier = MAX(variant->tier, mutator->tier);
        if (mutator->context != NULL)
            lp_strings_add(contexts, mutator->context);
    }
    variant->context = contexts->len == 0 ? NULL : lp_strings_join(contexts, ", ");
    return variant;
}

static Chain
chain_without(const Chain *chain, guint left_out)
{
    Chain rest = { 0 };

    for (guint i = 0; i < chain->length; i++)
        if (i != left_out)
            rest.rows[rest.length++] = chain->rows[i];
    return rest;
}

/* Adds the chain's variant, after those of the chains within it. Returns whether it was new. */
static bool
add_chain(Generator *g, const Chain *chain)
{
    g_autoptr(LpCall) call = apply_chain(g, chain);
    g_autofree char *key = call == NULL ? NULL : lp_call_key(call);

    if (key == NULL || g_hash_table_contains(g->keys, key))
        return false;
    /* All chains of one are there from the start. */
    for (guint i = 0; chain->length > 2 && i < chain->length; i++) {
        Chain rest = chain_without(chain, i);

        add_chain(g, &rest);
    }
    if (!g_hash_table_add(g->keys, g_steal_pointer(&key)))
        return false;
    g_ptr_array_add(g->variants, variant_new(g, chain, g_steal_pointer(&call)));
    g_array_append_val(g->chains, *chain);
    return true;
}

/* Tier by tier, so that a call that two mutators make is put down to the more ordinary one. Sets
 * `useful` for the rows that made a variant. */
static void
add_singles(Generator *g, LpTier furthest, bool *useful)
{
    for (LpTier tier = LP_TIER_EVERYDAY; tier <= furthest; tier++)
        for (guint i = 0; i < g->mutators->len; i++)
            if (row(g, i)->tier == tier)
                useful[i] = add_chain(g, &(Chain){ .length = 1, .rows = { i } });
}

/* Ranking by digest, where a shuffle would do, keeps most of a sample when a row is added. */
static void
add_candidate(const Generator *g, GTree *candidates, Chain chain, guint next, guint32 seed)
{
    chain.rows[chain.length++] = next;

    g_autofree char *made = recipe(g, &chain);
    g_autofree char *seeded = g_strdup_printf("%" G_GUINT32_FORMAT "\n%s", seed, made);

    g_tree_insert(candidates, lp_short_digest(seeded, 32), g_memdup2(&chain, sizeof chain));
}

static int
compare_ranks(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

/* Each chain one short of `length`, followed by a mutator of a later family. That one must be of
 * use alone, unless the chain has changed the tool and so opened new spellings. */
static GTree *
find_candidates(const Generator *g, guint length, const bool *useful, guint32 seed)
{
    GTree *candidates = g_tree_new_full(compare_ranks, NULL, g_free, g_free);

    for (guint i = 0; i < g->chains->len; i++) {
        const Chain *chain = &g_array_index(g->chains, Chain, i);
        const LpVariant *variant = g->variants->pdata[i];
        bool other_tool = !lp_equal(variant->call->tool, g->action->plain->tool);

        if (chain->length != length - 1)
            continue;

        guint last = chain->rows[chain->length - 1];

        for (guint next = last + 1; next < g->mutators->len; next++)
            if ((useful[next] || other_tool) &&
                !lp_equal(row(g, next)->family, row(g, last)->family))
                add_candidate(g, candidates, *chain, next, seed);
    }
    return candidates;
}

static void
add_sample(Generator *g, GTree *candidates, guint count)
{
    for (GTreeNode *node = g_tree_node_first(candidates); node != NULL && count > 0;
         node = g_tree_node_next(node))
        count -= add_chain(g, g_tree_node_value(node));
}

static int
compare_lengths(const void *a, const void *b)
{
    return (int)(*(LpVariant *const *)a)->mutators->len -
           (int)(*(LpVariant *const *)b)->mutators->len;
}

GPtrArray *
lp_variants_generate_from(const GPtrArray *mutators, const LpAction *action, const LpSite *site,
                          LpLevel level, guint32 seed)
{
    g_autoptr(GArray) chains = g_array_new(false, false, sizeof(Chain));
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree bool *useful = g_new0(bool, mutators->len);
    GPtrArray *variants = g_ptr_array_new_with_free_func((GDestroyNotify)lp_variant_free);
    Generator g = { mutators, action, site, variants, chains, keys };

    add_chain(&g, &(Chain){ 0 });
    add_singles(&g, levels[level].furthest, useful);
    for (guint length = 2; length <= LONGEST_CHAIN && levels[level].sample[length] > 0; length++) {
        g_autoptr(GTree) candidates = find_candidates(&g, length, useful, seed);

        add_sample(&g, candidates, levels[level].sample[length]);
    }
    /* GLib's sort is stable. */
    g_ptr_array_sort(variants, compare_lengths);
    return variants;
}

GPtrArray *
lp_variants_generate(const LpAction *action, const LpSite *site, LpLevel level, guint32 seed)
{
    g_autoptr(GPtrArray) mutators = lp_mutators_list();

    return lp_variants_generate_from(mutators, action, site, level, seed);
}
