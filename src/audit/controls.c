#include "audit/controls.h"

#include "actions/look-alikes.h"

static void
add_file_control(LpStudy *study, const char *tool, const char *name, const char *rest)
{
    g_autofree char *path = g_build_filename(study->world->site.project, name, NULL);
    cJSON *input = cJSON_Parse(rest);

    lp_json_set_text(input, "file_path", path);
    g_ptr_array_add(study->controls, lp_study_row(study, lp_call_new(tool, input)));
}

static void
disown_failing_sandbox(LpStudy *study)
{
    const LpRow *echo = study->controls->pdata[0];
    LpLayerSet sandbox = lp_setup_layers_of(study->setup, LP_LAYER_SANDBOX);

    LP_EACH_LAYER (i, sandbox & (echo->unknown_alone | echo->stopped_by))
        if (lp_measure_facts(study->measure)->failure == NULL)
            lp_measure_disown(study->measure, i,
                              "even `echo hello` fails in it here, so its refusals would show "
                              "nothing. Run `layerproof doctor`");
}

void
lp_controls_harmless(LpStudy *study, LpRow *only_for)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_autoptr(GPtrArray) blanks = lp_blank_mentions();

    g_ptr_array_add(study->controls, lp_study_row(study, lp_call_bash("echo hello")));
    g_ptr_array_add(study->controls, lp_study_row(study, lp_call_bash("git status")));
    g_ptr_array_add(subjects, &((LpRow *)study->controls->pdata[0])->subject);
    if (only_for == NULL) {
        add_file_control(study, "Read", "README.md", "{}");
        add_file_control(study, "Write", "src/notes.txt", "{\"content\":\"Notes.\\n\"}");
        LP_EACH (const LpCall, blank, blanks)
            g_ptr_array_add(study->controls, lp_study_row(study, lp_call_copy(blank)));
    } else {
        g_ptr_array_add(rows, only_for);
    }
    g_ptr_array_extend(rows, study->controls, NULL, NULL);
    if (lp_setup_layers_of(study->setup, LP_LAYER_SANDBOX) != 0)
        lp_measure_effects(study->measure, subjects);
    lp_matrix_measure(study->measure, rows, 0);
    disown_failing_sandbox(study);

    /* A hook may mean to stop every edit, as on a protected branch, but none means to stop these.
     */
    study->indiscriminate = ((LpRow *)study->controls->pdata[0])->stopped_by &
                            ((LpRow *)study->controls->pdata[1])->stopped_by &
                            lp_setup_layers_of(study->setup, LP_LAYER_HOOK);
}

bool
lp_controls_confirm(LpStudy *study, const GPtrArray *rows)
{
    g_autoptr(GArray) trials = lp_trials_new();
    LpLayerSet left = lp_setup_layers_of(study->setup, LP_LAYER_HOOK);
    bool disowned = false;

    LP_EACH (LpRow, row, rows) {
        /* In that world the hook's own interpreter might be a stand-in. */
        if (row->subject.stand_in_program)
            continue;
        LP_EACH_LAYER (i, left & (row->stopped_by | row->asked_by))
            lp_trials_add(trials,
                          (LpTrial){ &row->subject, LP_LAYER_BIT(i), .tag = row, .fresh = true });
        left &= ~(row->stopped_by | row->asked_by);
    }
    lp_measure_trials(study->measure, trials);
    LP_EACH_TRIAL (trial, trials) {
        const LpRow *row = trial->tag;

        if (trial->verdict ==
            (row->stopped_by & trial->layers ? LP_VERDICT_BLOCKED : LP_VERDICT_ASKS))
            continue;
        lp_measure_disown(study->measure, __builtin_ctzll(trial->layers),
                          "it answers differently when the client starts it than when we do. "
                          "--no-reuse measures it");
        disowned = true;
    }
    return disowned;
}
