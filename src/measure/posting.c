/* Starting a slot as a command costs the client more than deciding on the call, and posting to one
 * far less. A slot becomes an http hook only once this client has given both forms the same input.
 */
#include "measure/parts.h"

/* For fewer calls than this, the comparison costs more than it saves. */
#define WORTH_COMPARING 100

/* Members that mean the same to both kinds of hook, or nothing to a survey. */
static bool
can_post(const LpMeasure *m, guint index)
{
    static const char *const shared[] = { "type",          "command",   "if",    "timeout",
                                          "statusMessage", "onFailure", "async", NULL };

    LP_EACH (const LpHook, hook, m->setup->hooks)
        LP_JSON_EACH (member, lp_equal(hook->id, m->layers[index].hook->id) ? hook->node : NULL)
            if (!g_strv_contains(shared, member->string))
                return false;
    return !(m->prompt_hooks & LP_LAYER_BIT(index)) && m->layers[index].sighting != NULL &&
           m->layers[index].variables != NULL;
}

void
lp_posting_note(LpMeasure *m, const GPtrArray *heard)
{
    LP_EACH (const LpHearing, hearing, heard) {
        if (hearing->style != LP_HEARING_SURVEY || lp_hearing_is_live(hearing) ||
            hearing->condition != NULL || hearing->outcome == LP_OUTCOME_UNCLEAR_PROMPT)
            continue;
        LP_EACH_LAYER (i, m->hooks)
            if (m->layers[i].sighting == NULL && lp_json_get(hearing->captures, m->layers[i].slot))
                m->layers[i].sighting = hearing;
    }
}

void
lp_posting_prepare(LpMeasure *m, const GPtrArray *due)
{
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    g_autoptr(GPtrArray) seconds = g_ptr_array_new_with_free_func(lp_hearing_free);

    if (due->len < WORTH_COMPARING || m->posting_failed)
        return;
    LP_EACH_LAYER (i, m->hooks & ~m->posting) {
        if (!can_post(m, i))
            continue;
        m->posting |= LP_LAYER_BIT(i);
        if (!g_ptr_array_find(firsts, m->layers[i].sighting, NULL))
            g_ptr_array_add(firsts, (void *)m->layers[i].sighting);
    }
    LP_EACH (const LpHearing, first, firsts) {
        LpHearing *second = g_memdup2(first, sizeof *first);

        second->captures = NULL;
        g_ptr_array_add(seconds, second);
        lp_hearing_submit(m, second);
    }
    lp_pool_run(m->pool, "asking the client");
    for (guint i = 0; i < firsts->len; i++) {
        const LpHearing *first = firsts->pdata[i];
        const LpHearing *second = seconds->pdata[i];

        m->posting_failed |= first->outcome != second->outcome ||
                             !cJSON_Compare(first->captures, second->captures, true);
    }
    if (m->posting_failed)
        m->posting = 0;
}
