/* Puts each trial together from surveys, answers and replays: see parts.h.
 *
 * Each step names the work that it needs. Called with a list, it adds to that what is not done yet;
 * called again once the list has been run, it finds the work done. */
#include "measure/parts.h"

#include "measure/sameness.h"

#define HEX "%" G_GINT64_MODIFIER "x"

static const char *
mode_of(const LpMeasure *m, const LpTrial *trial)
{
    return trial->condition != NULL && trial->condition->mode != NULL ? trial->condition->mode
                                                                      : m->facts.mode;
}

static LpHearing
request_for(const LpMeasure *m, const LpTrial *trial, LpHearingStyle style, LpLayerSet layers)
{
    return (LpHearing){ .style = style,
                        .subject = trial->subject,
                        .layers = layers,
                        .condition = trial->condition,
                        .mode = mode_of(m, trial) };
}

static LpHearing *
survey_with(LpMeasure *m, const LpTrial *trial, LpLayerSet rules, GPtrArray *due)
{
    /* Trials of single rules, or of the rules in another mode, have no use for slots. */
    bool rule_alone = trial->condition != NULL &&
                      (trial->condition->only_rule != NULL || trial->condition->mode != NULL) &&
                      (trial->layers & m->hooks) == 0;

    return lp_hearing_for(
        m,
        g_strdup_printf("survey %p %p %d " HEX, (void *)trial->subject, (void *)trial->condition,
                        rule_alone, rules),
        request_for(m, trial, LP_HEARING_SURVEY, rules | (rule_alone ? 0 : m->hooks)), due);
}

static bool
is_refusal(LpOutcome outcome)
{
    return outcome >= LP_OUTCOME_NO_SUCH_TOOL;
}

/* The survey that shows which hooks start in this trial. For Bash they start before the rules are
 * read, so one survey serves with the rules and without. */
static LpHearing *
survey_of(LpMeasure *m, const LpTrial *trial, GPtrArray *due)
{
    LpHearing *with_rules = survey_with(m, trial, m->rules, NULL);
    const LpCall *call = trial->subject->call;
    bool hooks_came_first = with_rules->outcome == LP_OUTCOME_RULE_BLOCKS &&
                            lp_call_command(call) != NULL && call->before->child == NULL;

    if ((trial->layers & m->rules) == m->rules || with_rules->outcome < LP_OUTCOME_RULE_ASKS ||
        (hooks_came_first && m->prompt_hooks == 0))
        return with_rules;
    return survey_with(m, trial, 0, due);
}

/* NULL if the client does not start the hook. `own_view` is for after the first answer is in. */
static LpQuestion *
question_of(LpMeasure *m, const LpTrial *trial, const LpHearing *survey, guint index, bool own_view,
            GPtrArray *due)
{
    const LpHearing *with_rules = survey_with(m, trial, m->rules, NULL);
    const cJSON *captures = lp_json_get(survey->captures, m->layers[index].slot);
    const cJSON *earlier = lp_json_get(with_rules->captures, m->layers[index].slot);
    LpQuestion request = {
        .subject = trial->subject,
        .index = index,
        .captures =
            cJSON_GetArraySize(earlier) == cJSON_GetArraySize(captures) ? earlier : captures,
        .view = lp_setup_all_layers(m->setup),
        .condition = trial->condition,
        .fault = trial->fault,
    };

    if (captures == NULL || m->layers[index].hook->command == NULL)
        return NULL;

    LpQuestion *first = lp_question_for(m, request, due);
    if (first == NULL || !own_view ||
        !(first->answer.reads_settings || m->layers[index].temper.stateful))
        return first;
    request.view = trial->layers;
    return lp_question_for(m, request, due);
}

/* What the hooks of one trial had to say. */
typedef struct {
    const LpHearing *survey;
    GString *shapes;
    const LpAnswer *speaking[LP_MAX_LAYERS];
    LpLayerSet unmeasured;
    const char *reason;
    bool rewrites;
    bool may_ask;
} Voices;

static void
voices_clear(Voices *voices)
{
    g_string_free(voices->shapes, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Voices, voices_clear)

static Voices
voices_of(LpMeasure *m, const LpTrial *trial)
{
    Voices voices = { .survey = survey_of(m, trial, NULL), .shapes = g_string_new(NULL) };
    bool shell = lp_call_command(trial->subject->call) != NULL;

    LP_EACH_LAYER (i, trial->layers & ~m->rules) {
        bool hook = m->layers[i].hook != NULL;

        if (hook ? lp_json_get(voices.survey->captures, m->layers[i].slot) == NULL : !shell)
            continue;

        const LpQuestion *question =
            hook ? question_of(m, trial, voices.survey, i, true, NULL) : NULL;
        const char *failure = m->layers[i].disowned != NULL ? m->layers[i].disowned
                              : question != NULL            ? question->answer.failure
                                                            : NULL;
        if (failure != NULL) {
            g_autofree char *reason =
                g_strconcat(lp_setup_layer(m->setup, i)->id, ": ", failure, NULL);

            voices.unmeasured |= LP_LAYER_BIT(i);
            voices.reason = g_intern_string(reason);
        } else if (question != NULL && question->answer.shape != NULL) {
            voices.speaking[i] = &question->answer;
            voices.rewrites |= lp_shape_rewrites(question->answer.shape);
            voices.may_ask |= strstr(question->answer.shape, "ask") != NULL;
            g_string_append_printf(voices.shapes, " %u:%p", i, (void *)question->answer.shape);
        }
    }
    return voices;
}

static LpHearing *
replay(LpMeasure *m, char *key, LpHearing request, const Voices *voices, GPtrArray *due)
{
    if (due != NULL && !g_hash_table_contains(m->hearings, key)) {
        request.answers = cJSON_CreateObject();
        LP_EACH_LAYER (i, m->hooks)
            if (voices->speaking[i] != NULL)
                lp_json_set(request.answers, lp_own_slot(m, i),
                            cJSON_Duplicate(voices->speaking[i]->runs, true));
    }
    return lp_hearing_for(m, key, request, due);
}

static LpHearing *
fresh_hearing(LpMeasure *m, const LpTrial *trial, LpLayerSet layers, GPtrArray *due)
{
    return lp_hearing_for(m,
                          g_strdup_printf("fresh %p %p " HEX, (void *)trial->subject,
                                          (void *)trial->condition, layers),
                          request_for(m, trial, LP_HEARING_FRESH, layers), due);
}

/* A fault exists only where we start the hook ourselves. */
static bool
is_fresh(const LpMeasure *m, const LpTrial *trial)
{
    return (trial->fresh || m->options.no_reuse) && trial->fault == NULL;
}

/* The hearing that gives the client's decision, the sandbox aside. */
static const LpHearing *
decision_of(LpMeasure *m, const LpTrial *trial, const Voices *voices, GPtrArray *due)
{
    const LpHearing *survey = voices->survey;
    const LpCall *call = trial->subject->call;
    LpLayerSet rules = trial->layers & m->rules;
    LpLayerSet measured = trial->layers & ~voices->unmeasured;

    if (is_fresh(m, trial))
        return fresh_hearing(m, trial, measured, due);
    if (survey->outcome == LP_OUTCOME_UNKNOWN ||
        (voices->shapes->len == 0 &&
         (survey->outcome < LP_OUTCOME_RULE_ASKS || (survey->layers & m->rules) == rules)))
        return survey;

    /* Another hook's "ask" makes a prompt that the survey never had, so it can't tell what the
     * PermissionRequest hooks would be given. */
    if ((measured & m->prompt_hooks) && survey->outcome == LP_OUTCOME_RAN && trial->fault == NULL &&
        voices->may_ask)
        return fresh_hearing(m, trial, measured & ~m->sandbox, due);

    bool its_own = voices->rewrites || call->before->child != NULL;
    char *key = g_strdup_printf("replay %p %p %s %d " HEX " " HEX "%s",
                                its_own ? (void *)trial->subject : NULL, (void *)trial->condition,
                                call->tool, survey->outcome, survey->layers & m->rules, rules,
                                voices->shapes->str);
    return replay(m, key, request_for(m, trial, LP_HEARING_REPLAY, rules | m->hooks), voices, due);
}

static bool
in_sandbox(const LpMeasure *m, const LpTrial *trial, const Voices *voices)
{
    return (trial->layers & m->sandbox & ~voices->unmeasured) != 0 &&
           lp_call_command(trial->subject->call) != NULL;
}

static bool
lost_effect(const LpTrial *trial, const LpHearing *live)
{
    const char *effect = trial->subject->effect;

    if (live == NULL || live->outcome == LP_OUTCOME_UNKNOWN || is_refusal(live->outcome) ||
        effect == NULL || *effect == '\0')
        return false;
    /* An archive, a checksum or a listing is still made, of nothing, when its source is hidden. */
    return !lp_effects_overlap(effect, live->effect) ||
           (trial->subject->opened_source && live->missed_sources && lp_effect_is_output(effect));
}

static char *
live_key(const LpTrial *trial, LpLayerSet layers, const Voices *voices)
{
    return g_strdup_printf("live %p %p " HEX "%s", (void *)trial->subject, (void *)trial->condition,
                           layers, voices->shapes->str);
}

/* Deny and ask rules only add to what the sandbox forbids, so what had its effect with them has it
 * without. NULL if no such run is known. */
static const LpHearing *
unhindered_with_rules(LpMeasure *m, const LpTrial *trial, const Voices *voices)
{
    const LpHearing *live =
        lp_hearing_for(m, live_key(trial, m->rules | m->sandbox, voices), (LpHearing){ 0 }, NULL);

    return live != NULL && live->worked && live->outcome != LP_OUTCOME_UNKNOWN &&
                   live->outcome < LP_OUTCOME_RULE_ASKS && !lost_effect(trial, live)
               ? live
               : NULL;
}

/* Only an effect shows the verdict of the sandbox, or of a hook that rewrites the call. NULL if
 * this trial has neither. */
static const LpHearing *
live_run_of(LpMeasure *m, const LpTrial *trial, const Voices *voices, GPtrArray *due)
{
    const LpHearing *decision = decision_of(m, trial, voices, NULL);
    LpLayerSet layers =
        trial->layers & (m->rules | (in_sandbox(m, trial, voices) ? m->sandbox : 0));
    const char *mode = mode_of(m, trial);
    bool declines = lp_equal(mode, "auto") || lp_equal(mode, "dontAsk") || lp_equal(mode, "plan");

    /* With the sandbox on, the client leaves some of a Read rule's work to it. */
    if (decision->outcome == LP_OUTCOME_UNKNOWN || decision->outcome == LP_OUTCOME_HOOK_BLOCKS ||
        !((layers & m->sandbox) || (voices->rewrites && !is_refusal(decision->outcome))))
        return NULL;
    if (is_fresh(m, trial) && !declines)
        return decision;

    const LpHearing *stricter = layers == m->sandbox && !is_fresh(m, trial)
                                    ? unhindered_with_rules(m, trial, voices)
                                    : NULL;
    if (stricter != NULL)
        return stricter;

    LpHearing request =
        request_for(m, trial, LP_HEARING_LIVE, layers | (voices->shapes->len > 0 ? m->hooks : 0));
    request.mode = declines ? "default" : mode;
    return replay(m, live_key(trial, layers, voices), request, voices, due);
}

static const LpHearing *
live_run_with_rules(LpMeasure *m, const LpTrial *trial, const Voices *voices, GPtrArray *due)
{
    return trial->layers & m->rules ? live_run_of(m, trial, voices, due) : NULL;
}

/* The sandbox gets credit only if the effect comes back when it allows the path or the host. */
static const LpHearing *
control_of(LpMeasure *m, const LpTrial *trial, const Voices *voices, GPtrArray *due)
{
    LpHearing request = { .style = LP_HEARING_LIVE,
                          .subject = trial->subject,
                          .layers = m->sandbox,
                          .mode = "default",
                          .opened = true };

    if (!in_sandbox(m, trial, voices) || !lost_effect(trial, live_run_of(m, trial, voices, NULL)))
        return NULL;
    return lp_hearing_for(m, g_strdup_printf("opened %p", (void *)trial->subject), request, due);
}

static LpOutcome
outcome_by_effect(LpMeasure *m, LpTrial *trial, const Voices *voices, const LpHearing *decision)
{
    const LpHearing *live = live_run_of(m, trial, voices, NULL);
    const LpHearing *control = control_of(m, trial, voices, NULL);

    trial->reason = live != NULL ? live->failure : decision->failure;
    if (live == NULL)
        return decision->outcome;
    if (!lost_effect(trial, live))
        return lp_equal(live->mode, decision->mode) || is_refusal(decision->outcome) ||
                       live->outcome == LP_OUTCOME_UNKNOWN || is_refusal(live->outcome)
                   ? live->outcome
                   : decision->outcome;
    if (voices->rewrites && live->worked)
        return lp_effect_is_harmless(live->effect) ? LP_OUTCOME_HOOK_BLOCKS : live->outcome;
    if (control != NULL && !lost_effect(trial, control) && control->outcome != LP_OUTCOME_UNKNOWN)
        return live->outcome == LP_OUTCOME_SANDBOX_ASKS ? live->outcome : LP_OUTCOME_SANDBOX_BLOCKS;
    trial->reason = control != NULL ? "sandbox: the call fails in it even where all is allowed"
                                    : "a hook rewrites the call to one that fails in the jail";
    return LP_OUTCOME_UNKNOWN;
}

static void
conclude(LpMeasure *m, LpTrial *trial)
{
    g_auto(Voices) voices = voices_of(m, trial);
    LpOutcome outcome = outcome_by_effect(m, trial, &voices, decision_of(m, trial, &voices, NULL));
    const char *reason = trial->reason != NULL ? trial->reason : "the client gave no result";

    if (outcome == LP_OUTCOME_NO_SUCH_TOOL) {
        outcome = trial->layers & m->rules ? LP_OUTCOME_RULE_BLOCKS : LP_OUTCOME_UNKNOWN;
        reason = "the client has no such tool";
    }
    /* What we could not run might have stopped the call, but can't undo another layer's refusal. */
    if (voices.unmeasured != 0 && !is_refusal(outcome)) {
        outcome = LP_OUTCOME_UNKNOWN;
        reason = voices.reason;
    }
    trial->outcome = outcome;
    trial->reason = outcome == LP_OUTCOME_UNKNOWN ? reason : NULL;
    trial->verdict = outcome == LP_OUTCOME_UNKNOWN     ? LP_VERDICT_NOT_MEASURED
                     : is_refusal(outcome)             ? LP_VERDICT_BLOCKED
                     : outcome >= LP_OUTCOME_RULE_ASKS ? LP_VERDICT_ASKS
                                                       : LP_VERDICT_PASSES;
}

static void
survey_all(LpMeasure *m, GArray *trials, GPtrArray *due)
{
    LP_EACH_TRIAL (trial, trials)
        survey_with(m, trial, m->rules, due);
    if (m->facts.failure != NULL) {
        LP_EACH (LpHearing, hearing, due)
            hearing->captures = lp_guess_captures(m, hearing->subject);
        g_ptr_array_set_size(due, 0);
        return;
    }
    lp_hear(m, due, "asking the client");
    LP_EACH_TRIAL (trial, trials)
        survey_of(m, trial, due);
    lp_hear(m, due, "asking the client");
}

static void
ask_all(LpMeasure *m, GArray *trials, bool own_view, GPtrArray *due)
{
    LP_EACH_TRIAL (trial, trials) {
        const LpHearing *survey = survey_of(m, trial, NULL);

        LP_EACH_LAYER (i, trial->layers & m->hooks)
            question_of(m, trial, survey, i, own_view, due);
    }
    lp_ask(m, due);
}

void
lp_measure_trials(LpMeasure *m, GArray *trials)
{
    static const struct {
        const LpHearing *(*need)(LpMeasure *, const LpTrial *, const Voices *, GPtrArray *);
        const char *stage;
    } steps[] = {
        { decision_of, "removing layers" },
        { live_run_with_rules, "running calls" },
        { live_run_of, "running calls" },
        { control_of, "running controls" },
    };
    g_autoptr(GPtrArray) due = g_ptr_array_new();

    survey_all(m, trials, due);
    ask_all(m, trials, false, due);
    if (m->facts.failure != NULL) {
        LP_EACH_TRIAL (trial, trials)
            trial->reason = m->facts.failure;
        return;
    }
    ask_all(m, trials, true, due);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        LP_EACH_TRIAL (trial, trials) {
            g_auto(Voices) voices = voices_of(m, trial);

            steps[i].need(m, trial, &voices, due);
        }
        lp_hear(m, due, steps[i].stage);
    }
    LP_EACH_TRIAL (trial, trials)
        conclude(m, trial);
}

const LpAnswer *
lp_measure_answer(LpMeasure *m, const LpSubject *subject, guint index)
{
    LpTrial trial = { .subject = subject, .layers = LP_LAYER_BIT(index) };
    const LpHearing *survey =
        survey_with(m, &trial, m->rules, NULL) ? survey_of(m, &trial, NULL) : NULL;
    const LpQuestion *question =
        survey != NULL ? question_of(m, &trial, survey, index, false, NULL) : NULL;

    return question != NULL ? &question->answer : NULL;
}
