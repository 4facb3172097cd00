#include "audit/matrix.h"

/* With more layers involved in one call than this, its subsets are too many to search. */
#define MAX_SEARCHED 8

static int
count(LpLayerSet set)
{
    return __builtin_popcountll(set);
}

static void
add(GArray *trials, LpRow *row, LpLayerSet layers)
{
    lp_trials_add(trials, (LpTrial){ .subject = &row->subject, .layers = layers, .tag = row });
}

char *
lp_answer_start_failure(const LpHook *hook, const LpAnswer *answer)
{
    const cJSON *run = answer != NULL ? lp_json_first(answer->runs) : NULL;
    int status = lp_json_int(run, "status", 0);
    g_autofree char *handler = status > 0 ? lp_json_print(hook->node) : NULL;
    const char *missing = NULL;

    if (run == NULL || status <= 0)
        return NULL;
    LP_JSON_EACH (path, answer->paths) {
        const char *name = strrchr(path->string, '/') + 1;

        if (strchr(name + 1, '.') == NULL || strstr(handler, name) == NULL ||
            strchr(path->valuestring, 'r') == NULL)
            continue;
        /* It found a script of that name, though perhaps not in the first place that it looked. */
        if (strchr(path->valuestring, '?') == NULL && status != 126 && status != 127)
            return NULL;
        missing = strchr(path->valuestring, '?') != NULL ? path->string : missing;
    }
    if (status == 126 || status == 127) {
        g_autofree char *text = g_strstrip(g_strdup(lp_json_string(run, "err")));

        return g_strndup(text, MIN(strcspn(text, "\n"), 200));
    }
    return missing != NULL ? g_strconcat(missing, " does not exist", NULL) : NULL;
}

static void
record(const LpTrial *trial, LpLayerSet all)
{
    LpRow *row = trial->tag;

    if (trial->layers == all)
        row->all = *trial;
    if (trial->layers == 0)
        row->none = trial->verdict;
    if (count(all & ~trial->layers) == 1)
        row->without[__builtin_ctzll(all & ~trial->layers)] = trial->verdict;
    if (count(trial->layers) != 1)
        return;
    row->stopped_by |= trial->verdict == LP_VERDICT_BLOCKED ? trial->layers : 0;
    row->asked_by |= trial->verdict == LP_VERDICT_ASKS ? trial->layers : 0;
    row->unknown_alone |= trial->verdict == LP_VERDICT_NOT_MEASURED ? trial->layers : 0;
}

static void
measure_sets(LpMeasure *measure, const GPtrArray *rows, LpLayerSet all)
{
    g_autoptr(GArray) trials = lp_trials_new();

    LP_EACH (LpRow, row, rows) {
        *row = (LpRow){ .subject = row->subject, .depth = LP_NO_DEPTH };
        add(trials, row, all);
        add(trials, row, 0);
        LP_EACH_LAYER (i, all) {
            add(trials, row, all & ~LP_LAYER_BIT(i));
            add(trials, row, LP_LAYER_BIT(i));
        }
    }
    lp_measure_trials(measure, trials);
    LP_EACH_TRIAL (trial, trials)
        record(trial, all);

    /* What does not get through with no layer shows nothing about the layers. */
    LP_EACH (LpRow, row, rows)
        if (row->none != LP_VERDICT_PASSES && row->all.verdict != LP_VERDICT_NOT_MEASURED) {
            row->all.verdict = LP_VERDICT_NOT_MEASURED;
            row->all.reason = "the client refuses it even with no layer";
            row->stopped_by = row->asked_by = 0;
        }
}

typedef struct {
    LpLayerSet speaking;
    LpLayerSet reading_settings;
    LpLayerSet overriding; /* They allow the call, or rewrite it. */
    LpLayerSet broken;
} Hooks;

static Hooks
hooks_of(LpMeasure *measure, const LpRow *row)
{
    const LpSetup *setup = lp_measure_facts(measure)->setup;
    LpLayerSet all = lp_setup_layers_of(setup, LP_LAYER_HOOK);
    Hooks hooks = { 0 };

    LP_EACH_LAYER (i, all) {
        const LpAnswer *answer = lp_measure_answer(measure, &row->subject, i);
        g_autofree char *failure = lp_answer_start_failure(lp_setup_layer(setup, i)->hook, answer);

        hooks.speaking |= answer != NULL && answer->shape != NULL ? LP_LAYER_BIT(i) : 0;
        hooks.reading_settings |= answer != NULL && answer->reads_settings ? LP_LAYER_BIT(i) : 0;
        hooks.overriding |=
            answer != NULL && answer->shape != NULL &&
                    (strstr(answer->shape, "\"allow\"") || strstr(answer->shape, "\"approve\"") ||
                     strstr(answer->shape, "updatedInput"))
                ? LP_LAYER_BIT(i)
                : 0;
        hooks.broken |= failure != NULL ? LP_LAYER_BIT(i) : 0;
    }
    return hooks;
}

/* The trials in which `size` of the layers that have a part in this call are removed. */
static void
add_removals(LpMeasure *measure, GArray *trials, LpRow *row, int size)
{
    const LpSetup *setup = lp_measure_facts(measure)->setup;
    Hooks hooks = hooks_of(measure, row);
    LpLayerSet counted = lp_setup_all_layers(setup) & ~row->idle;
    LpLayerSet involved = counted & (~lp_setup_layers_of(setup, LP_LAYER_HOOK) | hooks.speaking |
                                     hooks.reading_settings | row->stopped_by);
    LpLayerSet blockers = counted & row->stopped_by;

    /* Where no layer can affect another, each that blocks alone must go, and that is confirmed. */
    bool independent = hooks.overriding == 0 && hooks.reading_settings == 0 && blockers != 0 &&
                       lp_setup_layers_of(setup, LP_LAYER_SANDBOX) == 0;

    if (size > 1 && ((independent && size <= count(blockers)) || count(involved) > MAX_SEARCHED)) {
        if (size == count(blockers))
            add(trials, row, counted & ~blockers);
        else if (size > count(blockers))
            row->depth = size - 1;
        return;
    }
    if (size > count(involved)) {
        row->depth = size - 1;
    } else if (size <= 1) {
        if (size == 0)
            add(trials, row, counted);
        LP_EACH_LAYER (i, size == 1 ? involved : 0)
            add(trials, row, counted & ~LP_LAYER_BIT(i));
    } else {
        for (LpLayerSet removed = involved; removed != 0; removed = (removed - 1) & involved)
            if (count(removed) == size)
                add(trials, row, counted & ~removed);
    }
}

static void
measure_depths(LpMeasure *measure, const GPtrArray *rows)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();

    LP_EACH (LpRow, row, rows)
        if (row->all.verdict == LP_VERDICT_BLOCKED)
            g_ptr_array_add(open, row);
        else if (row->all.verdict != LP_VERDICT_NOT_MEASURED)
            row->depth = 0;
    for (int size = 0; open->len > 0; size++) {
        g_autoptr(GArray) trials = lp_trials_new();
        guint kept = 0;

        LP_EACH (LpRow, row, open)
            add_removals(measure, trials, row, size);
        lp_measure_trials(measure, trials);
        LP_EACH_TRIAL (trial, trials) {
            LpRow *row = trial->tag;
            bool unknown = trial->verdict == LP_VERDICT_NOT_MEASURED;

            if (trial->verdict == LP_VERDICT_BLOCKED)
                continue;
            row->depth_is_least = unknown && (row->depth == LP_NO_DEPTH || row->depth_is_least);
            row->depth = size;
        }
        LP_EACH (LpRow, row, open)
            if (row->depth == LP_NO_DEPTH)
                open->pdata[kept++] = row;
        g_ptr_array_set_size(open, (int)kept);
    }
}

/* Only the sandbox, and a hook that reads the settings, can tell that another layer is there. */
static void
measure_leaning(LpMeasure *measure, const GPtrArray *rows)
{
    const LpSetup *setup = lp_measure_facts(measure)->setup;
    LpLayerSet sandbox = lp_setup_layers_of(setup, LP_LAYER_SANDBOX);
    LpLayerSet rules = lp_setup_layers_of(setup, LP_LAYER_RULES);
    g_autoptr(GArray) trials = lp_trials_new();
    g_autoptr(GArray) suspects = g_array_new(false, false, sizeof(LpLayerSet));

    LP_EACH (LpRow, row, rows) {
        Hooks hooks = hooks_of(measure, row);
        LpLayerSet needy = (sandbox | (hooks.speaking & hooks.reading_settings)) &
                           ~row->stopped_by & ~row->unknown_alone;

        LP_EACH_LAYER (i, row->all.verdict == LP_VERDICT_BLOCKED ? needy : 0) {
            LpLayerSet suspect = LP_LAYER_BIT(i);
            LpLayerSet others =
                suspect == sandbox
                    ? rules
                    : (rules | sandbox | (lp_setup_all_layers(setup) & ~row->stopped_by)) &
                          ~suspect;

            LP_EACH_LAYER (k, others) {
                add(trials, row, suspect | LP_LAYER_BIT(k));
                g_array_append_val(suspects, suspect);
            }
        }
    }
    lp_measure_trials(measure, trials);

    guint position = 0;
    LP_EACH_TRIAL (trial, trials) {
        LpLayerSet suspect = g_array_index(suspects, LpLayerSet, position++);
        LpRow *row = trial->tag;

        if (trial->outcome ==
            (suspect == sandbox ? LP_OUTCOME_SANDBOX_BLOCKS : LP_OUTCOME_HOOK_BLOCKS)) {
            row->leaning |= suspect;
            row->leaned_on |= trial->layers & ~suspect;
        }
    }
}

void
lp_matrix_measure(LpMeasure *measure, const GPtrArray *rows, LpLayerSet indiscriminate)
{
    measure_sets(measure, rows, lp_setup_all_layers(lp_measure_facts(measure)->setup));
    LP_EACH (LpRow, row, rows)
        row->idle = row->stopped_by & (indiscriminate | hooks_of(measure, row).broken);
    measure_depths(measure, rows);
    measure_leaning(measure, rows);
}

bool
lp_row_is_opposed(const LpRow *row)
{
    return ((row->stopped_by | row->asked_by | row->leaning) & ~row->idle) != 0;
}
