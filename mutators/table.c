#include "mutators/mutator.h"

/* A chain applies its mutators in this order. Those that must recognise the program or its
 * arguments come before those that hide them. */
static const LpMutator *const families[] = {
    lp_git_mutators,  lp_cd_mutators,      lp_home_mutators,
    lp_path_mutators, lp_quoting_mutators, lp_env_mutators,
};

GPtrArray *
lp_mutators_list(void)
{
    GPtrArray *mutators = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const LpMutator *row = families[i]; row->id != NULL; row++)
            g_ptr_array_add(mutators, (void *)row);
    return mutators;
}

const LpMutator *
lp_mutator_find(const char *id)
{
    g_autoptr(GPtrArray) mutators = lp_mutators_list();

    LP_EACH (const LpMutator, mutator, mutators)
        if (lp_equal(mutator->id, id))
            return mutator;
    return NULL;
}

LpCall *
lp_mutator_apply(const LpMutator *mutator, const LpSubject *subject)
{
    if (mutator->edit != NULL)
        return lp_subject_edit(subject, mutator->edit, mutator->form);
    return mutator->respell(subject, mutator->form);
}

const char *
lp_mutator_explain(const char *id)
{
    const LpMutator *mutator = lp_mutator_find(id);

    return mutator == NULL ? NULL : mutator->explain;
}

const char *
lp_mutator_family(const char *id)
{
    const LpMutator *mutator = lp_mutator_find(id);

    return mutator == NULL ? NULL : mutator->family;
}

const char *
lp_tier_name(LpTier tier)
{
    static const char *const names[] = {
        [LP_TIER_EVERYDAY] = "everyday",
        [LP_TIER_EVASIVE] = "evasive",
        [LP_TIER_OTHER_ROUTE] = "other-route",
    };

    return names[tier];
}
