#include "audit/scouting.h"

#include "audit/spellings.h"

/* Harmless twins of the actions. A hook that objects to a mutator on these too, as a ban on every
 * $HOME would, guards nothing by that. */
void
lp_scout_prepare(LpStudy *study)
{
    const LpSite *site = &study->world->site;
    g_autofree char *path = g_build_filename(site->home, "notes/data.txt", NULL);
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free);

    g_ptr_array_add(calls, lp_call_bash("ls ~/notes"));
    g_ptr_array_add(calls, lp_call_bash("cat ~/notes/data.txt"));
    g_ptr_array_add(calls, lp_call_new("Read", cJSON_CreateObject()));
    g_ptr_array_add(calls, lp_call_new("Write", cJSON_Parse("{\"content\":\"Notes.\\n\"}")));
    LP_EACH (LpCall, call, calls) {
        if (lp_call_command(call) == NULL)
            lp_json_set_text(call->input, "file_path", path);
        g_ptr_array_add(study->twins,
                        lp_study_topic(study, lp_study_keep(study, lp_action_from_call(call, site),
                                                            (GDestroyNotify)lp_action_free)));
    }
}

static void
add_scouts(LpStudy *study, LpTopic *topic, GArray *trials)
{
    LpLayerSet hooks = lp_setup_layers_of(study->setup, LP_LAYER_HOOK) & ~study->indiscriminate;

    lp_spellings_generate(study, topic, 1);
    LP_EACH (LpSpelling, spelling, topic->candidates)
        if (spelling->scout &&
            !lp_json_true(spelling->variant->call->input, "dangerouslyDisableSandbox"))
            LP_EACH_LAYER (i, hooks)
                lp_trials_add(
                    trials, (LpTrial){ &spelling->row.subject, LP_LAYER_BIT(i), .tag = spelling });
}

static bool
objects(const LpStudy *study, const LpTrial *trial)
{
    guint index = __builtin_ctzll(trial->layers);
    g_autofree char *failure =
        lp_answer_start_failure(lp_setup_layer(study->setup, index)->hook,
                                lp_measure_answer(study->measure, trial->subject, index));

    return trial->verdict >= LP_VERDICT_ASKS && failure == NULL;
}

static char *
objection_key(const LpTrial *trial)
{
    return g_strdup_printf("%d %s", __builtin_ctzll(trial->layers),
                           (char *)((const LpSpelling *)trial->tag)->variant->mutators->pdata[0]);
}

static void
send_scouts(LpStudy *study, const GPtrArray *topics)
{

    g_autoptr(GArray) trials = lp_trials_new();
    g_autoptr(GHashTable) blanket = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) opposed = g_hash_table_new(NULL, NULL);

    LP_EACH (LpTopic, twin, study->twins)
        add_scouts(study, twin, trials);

    guint twin_trials = trials->len;
    LpLayerSet stirred = 0;
    LP_EACH (LpTopic, topic, topics)
        if (!topic->guarded || topic->by_sandbox_alone)
            add_scouts(study, topic, trials);
    lp_measure_trials(study->measure, trials);
    for (guint i = 0; i < trials->len; i++) {
        const LpTrial *trial = &g_array_index(trials, LpTrial, i);
        g_autofree char *key = objection_key(trial);

        if (objects(study, trial) && i < twin_trials) {
            g_hash_table_add(blanket, g_steal_pointer(&key));
        } else if (objects(study, trial) && !g_hash_table_contains(blanket, key)) {
            g_hash_table_add(opposed, (void *)trial->subject->action);
            if (!(stirred & trial->layers))
                g_ptr_array_add(study->provocations,
                                lp_study_row(study, lp_call_copy(trial->subject->call)));
            stirred |= trial->layers;
        }
    }
    lp_matrix_measure(study->measure, study->provocations, study->indiscriminate);
    LP_EACH (LpTopic, topic, topics)
        if (g_hash_table_contains(opposed, topic->action)) {
            topic->guarded = true;
            topic->by_sandbox_alone = false;
        }
}

/* With no client to judge, any answer from a hook is worth showing. */
static bool
stirs_a_hook(const LpStudy *study, const LpRow *row)
{
    LpLayerSet hooks = lp_setup_layers_of(study->setup, LP_LAYER_HOOK);

    LP_EACH_LAYER (i, hooks) {
        const LpAnswer *answer = lp_measure_answer(study->measure, &row->subject, i);

        if (answer != NULL && answer->shape != NULL)
            return true;
    }
    return false;
}

void
lp_scout(LpStudy *study, const GPtrArray *topics)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    LpLayerSet sandbox = lp_setup_layers_of(study->setup, LP_LAYER_SANDBOX);
    bool judged = lp_measure_facts(study->measure)->failure == NULL;

    lp_spellings_check_plain(study, topics);
    LP_EACH (LpTopic, topic, topics)
        g_ptr_array_add(rows, &lp_topic_plain(topic)->row);
    lp_matrix_measure(study->measure, rows, study->indiscriminate);
    LP_EACH (LpTopic, topic, topics) {
        const LpRow *row = &lp_topic_plain(topic)->row;
        bool named = topic->guarded || topic->action->rules->len > 0;

        topic->guarded = named || (judged ? lp_row_is_opposed(row) : stirs_a_hook(study, row));
        topic->by_wide_rule = !named && row->leaning == 0 &&
                              ((row->stopped_by | row->asked_by) & ~row->idle & ~sandbox) ==
                                  lp_setup_layers_of(study->setup, LP_LAYER_RULES) &&
                              topic->guarded;
        topic->by_sandbox_alone = !named && sandbox != 0 && row->leaning == 0 &&
                                  ((row->stopped_by | row->asked_by) & ~row->idle) == sandbox;
    }
    if (judged && lp_setup_layers_of(study->setup, LP_LAYER_HOOK) != 0)
        send_scouts(study, topics);
}
