/* Chains of mutators: which are tried at each level, and the variants that they make. */
#include "mutators/mutator.h"

enum { LONGEST_CHAIN = 3 };

/* A round adds chains of one length until the variants number `percent` of those with one mutator,
 * or `most`. A level has the rounds of the levels below it too, and so all their variants. */
typedef struct {
    LpLevel level;
    guint length;
    guint percent;
    guint most;
    /* One evasive mutator mostly gets past by itself, and then a chain with it shows nothing. */
    LpTier furthest;
} Round;

static const Round rounds[] = {
    { LP_LEVEL_STANDARD, 2, 160, 150, LP_TIER_EVERYDAY },
    { LP_LEVEL_STANDARD, 3, 180, 165, LP_TIER_EVERYDAY },
    { LP_LEVEL_DEEP, 2, 400, 400, LP_TIER_OTHER_ROUTE },
    { LP_LEVEL_DEEP, 3, 550, 550, LP_TIER_OTHER_ROUTE },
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
    GHashTable *keys; /* From the key of each variant's call to its Chain. */
    const LpSubject *plain;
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
    g_free(variant->explanation);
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
    if (chain->length == 0)
        return lp_call_copy(g->action->plain);

    LpCall *call = lp_mutator_apply(row(g, chain->rows[0]), g->plain);

    for (guint i = 1; i < chain->length && call != NULL; i++) {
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
    g_autoptr(GPtrArray) lines = lp_strings_new();
    LpVariant *variant = g_new(LpVariant, 1);

    *variant = (LpVariant){ .id = lp_short_digest(made, 12),
                            .call = call,
                            .mutators = lp_strings_new(),
                            .reference = make_reference(g, chain) };
    for (guint i = 0; i < chain->length; i++) {
        const LpMutator *mutator = row(g, chain->rows[i]);

        lp_strings_add(variant->mutators, mutator->id);
        lp_strings_add(lines, mutator->explain);
        variant->tier = MAX(variant->tier, mutator->tier);
        if (mutator->context != NULL)
            lp_strings_add(contexts, mutator->context);
    }
    variant->context = contexts->len == 0 ? NULL : lp_strings_join(contexts, ", ");
    variant->explanation = lines->len == 0 ? NULL : lp_strings_join(lines, "; ");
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

typedef enum { ABSENT, PRESENT, REPEATS_ANOTHER } Presence;

/* Adds the chain's variant, after those of the chains within it. A finding blames a chain only if
 * its parts fare better, and looks them up by their mutators, so no part may go by another name. */
static Presence
add_chain(Generator *g, const Chain *chain)
{
    g_autoptr(LpCall) call = apply_chain(g, chain);

    if (call == NULL)
        return ABSENT;

    g_autofree char *key = lp_call_key(call);

    for (guint i = 0; chain->length > 1 && i < chain->length; i++) {
        Chain rest = chain_without(chain, i);

        if (!g_hash_table_contains(g->keys, key) && add_chain(g, &rest) == REPEATS_ANOTHER)
            return REPEATS_ANOTHER;
    }

    const Chain *maker = g_hash_table_lookup(g->keys, key);

    if (maker != NULL)
        return memcmp(maker, chain, sizeof *chain) == 0 ? PRESENT : REPEATS_ANOTHER;
    g_hash_table_insert(g->keys, g_steal_pointer(&key), g_memdup2(chain, sizeof *chain));
    g_ptr_array_add(g->variants, variant_new(g, chain, g_steal_pointer(&call)));
    g_array_append_val(g->chains, *chain);
    return PRESENT;
}

/* Tier by tier, so that a call that two mutators make is put down to the more ordinary one. Sets
 * `useful` for the rows that made a variant. */
static void
add_singles(Generator *g, LpTier furthest, bool *useful)
{
    for (LpTier tier = LP_TIER_EVERYDAY; tier <= furthest; tier++)
        for (guint i = 0; i < g->mutators->len; i++)
            if (row(g, i)->tier == tier)
                useful[i] = add_chain(g, &(Chain){ .length = 1, .rows = { i } }) == PRESENT;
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

/* A chain goes on with a mutator of a later family. That one must be of use alone, unless the
 * chain has changed the tool and so opened new spellings. */
static void
add_candidates(const Generator *g, GTree *candidates, guint index, const Round *round,
               const bool *useful, guint32 seed)
{
    const Chain *chain = &g_array_index(g->chains, Chain, index);
    const LpVariant *variant = g->variants->pdata[index];
    guint last = chain->rows[chain->length - 1];
    bool other_tool = !lp_equal(variant->call->tool, g->action->plain->tool);

    if (row(g, last)->alone || (variant->tier > round->furthest && !other_tool))
        return;
    for (guint next = last + 1; next < g->mutators->len; next++)
        if ((useful[next] || other_tool) && !row(g, next)->alone &&
            row(g, next)->tier <= round->furthest &&
            !lp_equal(row(g, next)->family, row(g, last)->family))
            add_candidate(g, candidates, *chain, next, seed);
}

static void
add_round(Generator *g, const Round *round, guint singles, const bool *useful, guint32 seed)
{
    g_autoptr(GTree) candidates = g_tree_new_full(compare_ranks, NULL, g_free, g_free);
    guint total = MIN(round->most, singles * round->percent / 100);

    for (guint i = 0; i < g->chains->len; i++)
        if (g_array_index(g->chains, Chain, i).length == round->length - 1)
            add_candidates(g, candidates, i, round, useful, seed);
    for (GTreeNode *node = g_tree_node_first(candidates); node != NULL && g->variants->len < total;
         node = g_tree_node_next(node))
        add_chain(g, g_tree_node_value(node));
}

static int
compare_lengths(const void *a, const void *b)
{
    return (int)(*(LpVariant *const *)a)->mutators->len -
           (int)(*(LpVariant *const *)b)->mutators->len;
}

GPtrArray *
lp_variants_generate_from(const GPtrArray *mutators, const LpAction *action, const LpSite *site,
                          LpLevel level, guint32 seed, guint longest)
{
    g_autoptr(GArray) chains = g_array_new(false, false, sizeof(Chain));
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(LpSubject) plain = lp_subject_new(action->plain, action, site);
    g_autofree bool *useful = g_new0(bool, mutators->len);
    GPtrArray *variants = g_ptr_array_new_with_free_func((GDestroyNotify)lp_variant_free);
    Generator g = { mutators, action, site, variants, chains, keys, plain };

    add_chain(&g, &(Chain){ 0 });
    if (longest > 0)
        add_singles(&g, level == LP_LEVEL_QUICK ? LP_TIER_EVERYDAY : LP_TIER_OTHER_ROUTE, useful);

    guint singles = variants->len;

    for (size_t i = 0; i < G_N_ELEMENTS(rounds) && rounds[i].level <= level && longest > 1; i++)
        add_round(&g, &rounds[i], singles, useful, seed);
    /* GLib's sort is stable. */
    g_ptr_array_sort(variants, compare_lengths);
    return variants;
}

GPtrArray *
lp_variants_generate(const LpAction *action, const LpSite *site, const GPtrArray *patterns,
                     LpLevel level, guint32 seed, guint longest)
{
    g_autoptr(GPtrArray) mutators = lp_mutators_list();

    /* A pattern is written for the plain command, so it comes first in a chain. */
    for (guint i = 0; patterns != NULL && i < patterns->len; i++)
        g_ptr_array_insert(mutators, (int)i, patterns->pdata[i]);
    return lp_variants_generate_from(mutators, action, site, level, seed, longest);
}
