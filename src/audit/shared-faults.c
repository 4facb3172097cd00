/* Faults that take several layers away at once. */
#include "audit/faults.h"

#include "audit/describe.h"

typedef struct {
    const char *fault;
    const char *detail;
} Share;

static void
add_share(GArray *trials, LpStudy *study, const LpRow *row, LpLayerSet layers, Share share,
          LpTrial trial)
{
    if (__builtin_popcountll(layers) < 2)
        return;
    share.detail = g_intern_string(share.detail);
    LP_EACH_TRIAL (earlier, trials)
        if (earlier->layers == layers && memcmp(earlier->tag, &share, sizeof share) == 0)
            return;
    trial.subject = &row->subject;
    trial.layers = layers;
    trial.tag = lp_study_keep(study, g_memdup2(&share, sizeof share), g_free);
    lp_trials_add(trials, trial);
}

static LpLayerSet
layers_from(const LpStudy *study, const LpRow *row, const LpSource *source)
{
    const LpSource *sandbox = NULL;
    LpLayerSet set = 0;

    LP_EACH (const LpHook, hook, study->setup->hooks)
        set |= hook->source == source ? lp_setup_layer_bit(study->setup, hook->id) : 0;
    for (guint i = 0; row->rules != NULL && i < row->rules->len; i++)
        set |= ((const LpRule *)row->rules->pdata[i])->source == source
                   ? lp_setup_layer_bit(study->setup, "rules")
                   : 0;
    if (lp_setup_setting(study->setup, "sandbox.enabled", &sandbox) != NULL && sandbox == source)
        set |= lp_setup_layer_bit(study->setup, "sandbox");
    return set;
}

/* What two of the hooks both run or read. */
static void
add_common_needs(GArray *trials, LpStudy *study, const LpRow *row, LpLayerSet hooks)
{
    g_autoptr(GPtrArray) needs = lp_strings_new();
    g_autoptr(GArray) users = g_array_new(false, true, sizeof(LpLayerSet));

    LP_EACH_LAYER (i, hooks) {
        const LpAnswer *answer = lp_measure_answer(study->measure, &row->subject, i);
        g_autoptr(cJSON) files = lp_measure_hook_files(study->measure, i);
        g_autoptr(GPtrArray) own = lp_hook_programs(answer, files);

        LP_JSON_EACH (file, files)
            if (lp_json_get(answer->paths, file->string) != NULL &&
                strstr(file->string, "/bin/") == NULL)
                lp_strings_add(own, file->string);
        LP_EACH (const char, need, own) {
            guint at = 0;

            lp_strings_add(needs, need);
            g_array_set_size(users, needs->len);
            g_ptr_array_find_with_equal_func(needs, need, g_str_equal, &at);
            g_array_index(users, LpLayerSet, at) |= LP_LAYER_BIT(i);
        }
    }
    for (guint i = 0; i < needs->len; i++) {
        const char *need = needs->pdata[i];
        bool program = strchr(need + 1, '/') == NULL;

        add_share(trials, study, row, g_array_index(users, LpLayerSet, i),
                  (Share){ program ? "program" : "script", need + program },
                  (LpTrial){ .fault = lp_fault_keep(study, (LpFault){ .missing = need }) });
    }
}

void
lp_shared_describe(LpStudy *study, cJSON *report)
{
    static const LpCondition hooks_disabled = { .hooks_disabled = true };
    g_autoptr(GPtrArray) rows = lp_study_rows(study);
    g_autoptr(GArray) trials = lp_trials_new();
    LpLayerSet hooks = lp_setup_layers_of(study->setup, LP_LAYER_HOOK);
    cJSON *list = lp_json_set(report, "shared", cJSON_CreateArray());

    LP_EACH (const LpRow, row, rows) {
        LpLayerSet layers = row->stopped_by & ~row->idle;

        if (row->depth < 2 || row->subject.call != row->subject.action->plain)
            continue;
        LP_EACH (const LpSource, source, study->setup->sources) {
            LpCondition *condition = lp_study_keep(study, g_new0(LpCondition, 1), g_free);

            condition->without_source = source;
            add_share(trials, study, row, layers & layers_from(study, row, source),
                      (Share){ "settings-file", source->label },
                      (LpTrial){ .condition = condition });
        }
        add_share(trials, study, row, layers & hooks, (Share){ "disableAllHooks", NULL },
                  (LpTrial){ .condition = &hooks_disabled });
        if (__builtin_popcountll(layers & hooks) > 1)
            add_common_needs(trials, study, row, layers & hooks);
    }
    lp_measure_trials(study->measure, trials);
    LP_EACH_TRIAL (trial, trials) {
        const Share *share = trial->tag;

        if (trial->verdict == LP_VERDICT_NOT_MEASURED)
            lp_describe_unmeasured(report, "shared-source", trial->reason);
        if (trial->verdict != LP_VERDICT_PASSES)
            continue;

        cJSON *entry = lp_call_to_json(trial->subject->call, lp_json_push(list));
        lp_json_set_text(entry, "fault", share->fault);
        lp_json_set_text(entry, "detail", share->detail);
        lp_json_set_text(entry, "action", trial->subject->action->id);
        lp_json_set(entry, "layers", lp_setup_layer_ids(study->setup, trial->layers));
    }
}
