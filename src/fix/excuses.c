/* A new rule brings in a new action, whose look-alikes an old guard may have stopped all along. The
 * old audit never tried those, so they are put to the old set-up here. */
#include "fix/review.h"

#include "findings/findings.h"

static void
drop(cJSON *differences, cJSON *difference)
{
    cJSON_Delete(cJSON_DetachItemViaPointer(differences, difference));
}

bool
lp_excuse_overblocks(LpBench *bench, cJSON *differences, GError **error)
{
    g_autoptr(GArray) trials = lp_trials_new();

    for (cJSON *difference = differences->child, *next = NULL; difference != NULL;
         difference = next) {
        next = difference->next;
        if (!lp_is(difference, "change", "overblocks"))
            continue;
        if (bench == NULL)
            drop(differences, difference);
        else if (lp_is(lp_json_get(difference, "old"), "verdict", "not-measured"))
            lp_trials_add(trials,
                          (LpTrial){ lp_bench_subject(bench, lp_call_from_json(difference), NULL),
                                     .tag = difference });
    }
    if (trials->len > 0 && !lp_bench_try_setup(bench, trials, error))
        return false;
    LP_EACH_TRIAL (trial, trials)
        if (trial->verdict == LP_VERDICT_BLOCKED ||
            lp_is(lp_json_get(trial->tag, "new"), "verdict", lp_verdict_name(trial->verdict)))
            drop(differences, trial->tag);
    return true;
}
