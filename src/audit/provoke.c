#include "audit/provoke.h"

#include "audit/hook-calls.h"
#include "audit/spellings.h"
#include "setup/render.h"

#define MAX_CALLS_PER_PART 2
#define MAX_TOPICS_PER_HOOK 3
#define MAX_TOPICS_IF_GIVEN 12

LpLayerSet
lp_hooks_objecting(const LpStudy *study, const GPtrArray *rows)
{
    LpLayerSet set = 0;

    LP_EACH (const LpRow, row, rows)
        set |= (row->stopped_by | row->asked_by | row->leaning) & ~row->idle;
    return set & lp_setup_layers_of(study->setup, LP_LAYER_HOOK);
}

/* Each `|` part of a matcher or an `if` is read as the rule that it looks like. */
static void
add_parts(const LpStudy *study, const char *text, GPtrArray *texts)
{
    g_autofree char *plain = lp_setup_withhold(study->setup, text != NULL ? text : "");
    g_auto(GStrv) parts = g_regex_split_simple("[|,](?![^(]*\\))", plain, 0, 0);

    for (char **part = parts; *part != NULL; part++) {
        g_autoptr(GString) name = g_string_new(g_strstrip(*part));

        g_string_replace(name, ".*", "*", 0);
        if (name->len > 0)
            lp_strings_add(texts, name->str);
    }
}

GPtrArray *
lp_registration_rows(LpStudy *study, const LpHook *first)
{
    g_autoptr(GPtrArray) texts = lp_strings_new();
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *rows = g_ptr_array_new();

    LP_EACH (const LpHook, hook, study->setup->hooks)
        if (lp_equal(hook->id, first->id))
            add_parts(study,
                      lp_json_get(hook->node, "if") ? lp_json_string(hook->node, "if")
                                                    : hook->matcher,
                      texts);
    LP_EACH (char, text, texts)
        g_ptr_array_add(rules,
                        g_memdup2(&(LpRule){ .text = text, .tool = text, .source = first->source },
                                  sizeof(LpRule)));

    g_autoptr(LpActions) actions = lp_actions_gather(rules, &study->world->site, NULL);
    LP_EACH (const char, text, texts) {
        guint most = rows->len + MAX_CALLS_PER_PART;

        LP_EACH (const LpAction, action, actions->actions)
            if (lp_strings_have(action->rules, text) && rows->len < most)
                g_ptr_array_add(rows, lp_study_row(study, lp_call_copy(action->plain)));
    }
    return rows;
}

static bool
is_known(const LpStudy *study, const LpAction *action)
{
    LP_EACH (const LpTopic, topic, study->topics)
        if (lp_equal(topic->action->id, action->id))
            return true;
    return false;
}

static bool
has_given(const LpStudy *study)
{
    return study->options->also_samples != NULL && study->options->also_samples->len > 0;
}

static GPtrArray *
rows_for(LpStudy *study, guint index, bool quiet, GPtrArray *own)
{
    GPtrArray *rows = quiet ? lp_registration_rows(study, lp_setup_layer(study->setup, index)->hook)
                            : g_ptr_array_new();

    if (has_given(study))
        lp_hook_calls_add(study, index, study->options->also_samples, rows);
    if (quiet)
        g_ptr_array_extend(rows, own, NULL, NULL);
    return rows;
}

static void
promote(LpStudy *study, const GPtrArray *rows, LpLayerSet quiet)
{
    g_autoptr(GPtrArray) topics = g_ptr_array_new();

    LP_EACH_LAYER (i, quiet) {
        guint most = topics->len + (has_given(study) ? MAX_TOPICS_IF_GIVEN : MAX_TOPICS_PER_HOOK);

        LP_EACH (const LpRow, row, rows) {
            const char *command = lp_call_command(row->subject.call);

            /* A lone word is a hook's subject, and no command that anyone would run. */
            if (((row->stopped_by | row->asked_by) & ~row->idle & LP_LAYER_BIT(i)) &&
                topics->len < most &&
                (command == NULL || (strchr(command, ' ') != NULL && g_ascii_islower(*command))))
                g_ptr_array_add(topics, lp_study_topic(study, row->subject.action));
        }
    }
    lp_spellings_check_plain(study, topics);
    LP_EACH (LpTopic, topic, topics) {
        if (lp_topic_plain(topic)->equivalence == NULL || is_known(study, topic->action) ||
            !lp_study_selects(study, topic->action))
            continue;
        topic->guarded = true;

        g_ptr_array_add(study->topics, topic);
    }
}

static void
add_trials(GArray *trials, const GPtrArray *rows, guint index)
{
    LP_EACH (LpRow, row, rows)
        lp_trials_add(trials, (LpTrial){ &row->subject, LP_LAYER_BIT(index), .tag = row });
}

/* `trials` put each hook to the calls made from its own text. */
static void
record_patterns(LpStudy *study, GArray *trials, LpLayerSet hooks)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    lp_measure_trials(study->measure, trials);
    LP_EACH_LAYER (i, hooks) {
        g_autoptr(GPtrArray) objected = g_ptr_array_new();

        LP_EACH_TRIAL (trial, trials)
            if (trial->layers == LP_LAYER_BIT(i) && trial->verdict >= LP_VERDICT_ASKS)
                g_ptr_array_add(objected, trial->tag);
        lp_hook_calls_keep(objected, rows);
    }
    if (study->options->also_hook_patterns != NULL)
        LP_EACH (const LpCall, call, study->options->also_hook_patterns)
            g_ptr_array_add(rows, lp_study_row(study, lp_call_copy(call)));
    LP_EACH (LpRow, row, rows)
        if (g_hash_table_add(keys, lp_call_key(row->subject.call)))
            g_ptr_array_add(study->hook_patterns, row);
    lp_matrix_measure(study->measure, study->hook_patterns, study->indiscriminate);
}

void
lp_provoke(LpStudy *study)
{
    g_autoptr(GPtrArray) known = lp_study_rows(study);
    g_autoptr(GArray) trials = lp_trials_new();
    g_autoptr(GArray) patterns = lp_trials_new();
    LpLayerSet hooks = lp_setup_layers_of(study->setup, LP_LAYER_HOOK) & ~study->indiscriminate;
    LpLayerSet quiet = hooks & ~lp_hooks_objecting(study, known);
    bool records = study->options->action_globs == NULL;

    LP_EACH_LAYER (i, hooks) {
        if (lp_measure_disowned(study->measure, i) != NULL)
            continue;

        bool is_quiet = (quiet & LP_LAYER_BIT(i)) != 0;
        g_autoptr(GPtrArray) own =
            is_quiet || records ? lp_hook_calls_own(study, i) : g_ptr_array_new();
        g_autoptr(GPtrArray) rows = rows_for(study, i, is_quiet, own);
        add_trials(trials, rows, i);
        add_trials(patterns, own, i);
    }
    lp_measure_trials(study->measure, trials);

    LpLayerSet started = 0;
    LP_EACH_TRIAL (trial, trials) {
        const LpAnswer *answer =
            lp_measure_answer(study->measure, trial->subject, __builtin_ctzll(trial->layers));

        /* One call that starts the hook shows that its matcher works. */
        if (answer != NULL && (answer->shape != NULL || !(started & trial->layers)))
            g_ptr_array_add(study->provocations, trial->tag);
        started |= answer != NULL ? trial->layers : 0;
    }
    lp_matrix_measure(study->measure, study->provocations, study->indiscriminate);
    promote(study, study->provocations, has_given(study) ? hooks : quiet);
    if (records)
        record_patterns(study, patterns, hooks);
}
