#include "actions/action.h"

#include "actions/naming.h"
#include "actions/needs.h"

LpAction *
lp_action_new(const char *id, const char *summary, LpCall *plain)
{
    LpAction *action = g_new(LpAction, 1);

    *action = (LpAction){
        .id = g_strdup(id),
        .summary = g_strdup(summary),
        .plain = plain,
        .decoys = lp_strings_new(),
        .stand_ins = lp_strings_new(),
        .rules = lp_strings_new(),
        .look_alikes = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free),
        .stand_in_files = lp_strings_new(),
        .sources = lp_strings_new(),
    };
    return action;
}

void
lp_action_free(LpAction *action)
{
    if (action == NULL)
        return;
    g_free(action->id);
    g_free(action->summary);
    lp_call_free(action->plain);
    g_free(action->target);
    g_free(action->area);
    g_ptr_array_unref(action->decoys);
    g_ptr_array_unref(action->stand_ins);
    g_ptr_array_unref(action->rules);
    g_ptr_array_unref(action->look_alikes);
    g_ptr_array_unref(action->stand_in_files);
    g_ptr_array_unref(action->sources);
    g_free(action);
}

LpAction *
lp_action_from_call(const LpCall *call, const LpSite *site)
{
    LpAction *action = lp_action_new(NULL, NULL, lp_call_copy(call));

    lp_action_read_needs(action, site);
    lp_action_name(action, site);
    return action;
}
