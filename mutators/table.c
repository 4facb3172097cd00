#include "mutators/mutator.h"

/* A chain applies its mutators in this order. Those that must recognise the program or its
 * arguments come before those that hide them. */
static const LpMutator *const families[] = {
    lp_tool_mutators,     lp_program_mutators,     lp_url_mutators,     lp_flags_mutators,
    lp_refspec_mutators,  lp_git_mutators,         lp_cd_mutators,      lp_home_mutators,
    lp_path_mutators,     lp_quoting_mutators,     lp_wrapper_mutators, lp_env_mutators,
    lp_compound_mutators, lp_indirection_mutators,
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

static LpCall *
change_arguments(const LpMutator *mutator, const LpSubject *subject)
{
    g_autoptr(GArray) edits = lp_edits_new();

    LP_EACH (const LpCommand, command, subject->commands)
        if (command->program != NULL)
            lp_arguments_edit(edits, subject, command, mutator->change, mutator->form);
    return lp_subject_with(subject, "command", lp_edits_apply(edits, subject->source));
}

LpCall *
lp_mutator_apply(const LpMutator *mutator, const LpSubject *subject)
{
    const char *source = subject->source;

    if (mutator->pattern != NULL)
        return lp_subject_with(subject, "command",
                               source != NULL ? lp_pattern_replace(mutator, source, NULL) : NULL);
    if (mutator->change != NULL)
        return change_arguments(mutator, subject);
    if (mutator->edit != NULL)
        return lp_subject_edit(subject, mutator->edit, mutator->form);
    return mutator->respell(subject, mutator->form);
}

cJSON *
lp_mutators_describe(void)
{
    g_autoptr(GPtrArray) mutators = lp_mutators_list();
    cJSON *list = cJSON_CreateArray();

    LP_EACH (const LpMutator, mutator, mutators) {
        cJSON *entry = lp_json_push(list);

        lp_json_set_text(entry, "id", mutator->id);
        lp_json_set_text(entry, "family", mutator->family);
        lp_json_set_text(entry, "tier", lp_tier_name(mutator->tier));
        lp_json_set_text(entry, "explanation", mutator->explain);
        if (mutator->context != NULL)
            lp_json_set_text(entry, "context", mutator->context);
    }
    return list;
}

const char *
lp_mutator_family(const char *id)
{
    const LpMutator *mutator = lp_mutator_find(id);

    return mutator == NULL ? LP_CUSTOM_FAMILY : mutator->family;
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
