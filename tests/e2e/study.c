#include "tests/e2e/study.h"

#include "tests/e2e/support.h"

LpStudy *
e2e_study(const LpAuditOptions *options, const char *const *commands, size_t count)
{
    g_setenv("HOME", fixture_path("home"), true);
    g_setenv("PATH", fixture_path("bin"), true);

    LpStudy *study = lp_study_new(options, NULL);

    assert_non_null(study);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(LpCall) call = lp_call_bash(commands[i]);
        LpAction *action = lp_action_from_call(call, &study->world->site);

        lp_study_keep(study, action, (GDestroyNotify)lp_action_free);
        g_ptr_array_add(study->topics, lp_study_topic(study, action));
    }
    assert_true(lp_study_start(study, NULL));
    assert_null(lp_measure_facts(study->measure)->failure);
    lp_spellings_check_plain(study, study->topics);
    lp_spellings_check(study, study->topics);
    return study;
}
