#include "audit/provoke.h"

#include "actions/corpus.h"
#include "audit/samples.h"
#include "audit/spellings.h"
#include "base/secrets.h"
#include "setup/render.h"

#define MAX_CALLS_PER_HOOK 120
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

static GPtrArray *
samples_of(const LpStudy *study, guint index)
{
    GPtrArray *samples = lp_strings_new();
    g_autoptr(cJSON) files = lp_measure_hook_files(study->measure, index);
    g_autofree char *command =
        lp_setup_withhold(study->setup, lp_setup_layer(study->setup, index)->hook->command);

    lp_samples_add(samples, command);
    LP_JSON_EACH (file, files) {
        GBytes *content = lp_measure_hook_file(study->measure, index, file->string);
        g_autofree char *text =
            g_strndup(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
        g_autofree char *masked = lp_mask(text != NULL ? text : "", NULL);

        lp_samples_add(samples, masked);
    }
    return samples;
}

static bool
starts_with_program(const char *command)
{
    g_autofree char *program = g_strndup(command, strcspn(command, " "));

    return lp_program_is_known(program);
}

static void
add_file_call(LpStudy *study, const char *tool, const char *sample, GPtrArray *rows)
{
    const LpSite *site = &study->world->site;
    bool in_home = g_str_has_prefix(sample, "~/");
    g_autofree char *name =
        g_strconcat(sample + 2 * in_home, g_str_has_suffix(sample, "/") ? "data.txt" : "", NULL);
    g_autofree char *path = g_build_filename(in_home ? site->home : site->project, name, NULL);
    cJSON *input = cJSON_Parse(lp_equal(tool, "Write") ? "{\"content\":\"DECOY=2\\n\"}" : "{}");

    lp_json_set_text(input, "file_path", path);
    g_ptr_array_add(rows, lp_study_row(study, lp_call_new(tool, input)));
}

static bool
starts_for(const LpStudy *study, guint index, const char *tool)
{
    LP_EACH (const LpRow, row, study->controls)
        if (lp_equal(row->subject.call->tool, tool) &&
            lp_measure_answer(study->measure, &row->subject, index) != NULL)
            return true;
    return false;
}

/* Whole commands first, as they make the best actions. */
static void
add_sample_calls(LpStudy *study, guint index, const GPtrArray *samples, GPtrArray *rows)
{
    bool bash = starts_for(study, index, "Bash");

    LP_EACH (const char, sample, samples)
        if (bash && starts_with_program(sample) && rows->len < MAX_CALLS_PER_HOOK)
            g_ptr_array_add(rows, lp_study_row(study, lp_call_bash(sample)));
    LP_EACH (const char, sample, samples) {
        bool path = strchr(sample, ' ') == NULL && strpbrk(sample, "./") != NULL &&
                    strstr(sample, "..") == NULL;

        if (rows->len >= MAX_CALLS_PER_HOOK)
            break;
        if (bash && !starts_with_program(sample)) {
            g_autofree char *command = g_strconcat(path ? "cat " : "", sample, NULL);

            g_ptr_array_add(rows, lp_study_row(study, lp_call_bash(command)));
        }
        if (path && (starts_for(study, index, "Write") || starts_for(study, index, "Read")))
            add_file_call(study, starts_for(study, index, "Write") ? "Write" : "Read", sample,
                          rows);
    }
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
rows_for(LpStudy *study, guint index, bool quiet)
{
    GPtrArray *rows = quiet ? lp_registration_rows(study, lp_setup_layer(study->setup, index)->hook)
                            : g_ptr_array_new();
    g_autoptr(GPtrArray) own = quiet ? samples_of(study, index) : lp_strings_new();

    if (has_given(study))
        add_sample_calls(study, index, study->options->also_samples, rows);
    add_sample_calls(study, index, own, rows);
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

void
lp_provoke(LpStudy *study)
{
    g_autoptr(GPtrArray) known = lp_study_rows(study);
    g_autoptr(GArray) trials = lp_trials_new();
    LpLayerSet hooks = lp_setup_layers_of(study->setup, LP_LAYER_HOOK) & ~study->indiscriminate;
    LpLayerSet quiet = hooks & ~lp_hooks_objecting(study, known);
    LpLayerSet tried = has_given(study) ? hooks : quiet;

    LP_EACH_LAYER (i, tried) {
        if (lp_measure_disowned(study->measure, i) != NULL)
            continue;

        g_autoptr(GPtrArray) rows = rows_for(study, i, (quiet & LP_LAYER_BIT(i)) != 0);
        for (guint k = 0; k < rows->len; k++)
            lp_trials_add(trials, (LpTrial){ &((LpRow *)rows->pdata[k])->subject, LP_LAYER_BIT(i),
                                             .tag = rows->pdata[k] });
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
    promote(study, study->provocations, tried);
}
