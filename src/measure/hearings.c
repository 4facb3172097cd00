/* Puts calls to the client, in as few clients as their needs allow. */
#include "measure/parts.h"

#include "world/layout.h"

#define ANY_UUID "6c617965-7270-4f6f-8f66-000000000001"

LpHearing *
lp_hearing_for(LpMeasure *m, char *key, LpHearing request, GPtrArray *due)
{
    LpHearing *hearing = g_hash_table_lookup(m->hearings, key);

    if (hearing != NULL || due == NULL) {
        cJSON_Delete(request.answers);
        g_free(key);
        return hearing;
    }
    hearing = g_memdup2(&request, sizeof request);
    g_hash_table_insert(m->hearings, key, hearing);
    g_ptr_array_add(due, hearing);
    return hearing;
}

void
lp_hearing_free(void *data)
{
    LpHearing *hearing = data;

    cJSON_Delete(hearing->answers);
    cJSON_Delete(hearing->captures);
    g_free(hearing);
}

bool
lp_hearing_is_live(const LpHearing *hearing)
{
    return hearing->style >= LP_HEARING_LIVE || hearing->subject->call->before->child != NULL;
}

/* Less those that belong to one client's process, or to the slot. */
static cJSON *
lasting_variables(const cJSON *variables)
{
    cJSON *kept = cJSON_CreateArray();

    LP_JSON_EACH (variable, variables)
        if (g_str_has_prefix(variable->valuestring, "CLAUDE_CODE_SESSION_ID="))
            cJSON_AddItemToArray(kept, cJSON_CreateString("CLAUDE_CODE_SESSION_ID=" ANY_UUID));
        else if (!g_regex_match_simple(
                     "^(CLAUDE_PID|CLAUDE_CODE_MESSAGING_\\w+|(HTTPS?|NO)_PROXY)=|" LP_OWN_FOLDER,
                     variable->valuestring, G_REGEX_RAW, 0))
            cJSON_AddItemToArray(kept, cJSON_Duplicate(variable, true));
    return kept;
}

/* Ids are random, and a hook's answer to one is as good as its answer to another. With the same
 * ones each time, equal calls give equal inputs. */
static cJSON *
with_fixed_ids(const char *text, int position)
{
    static const char *const keys[] = { "session_id", "prompt_id", "tool_use_id" };
    g_autoptr(cJSON) input = cJSON_Parse(text);
    g_autoptr(GString) fixed = g_string_new(text);
    g_autofree char *call_id = g_strdup_printf("toolu_%d", position);

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (lp_json_string(input, keys[i]) != NULL && *lp_json_string(input, keys[i]) != '\0')
            g_string_replace(fixed, lp_json_string(input, keys[i]),
                             lp_equal(keys[i], "tool_use_id") ? call_id : ANY_UUID, 0);
    return cJSON_CreateString(fixed->str);
}

/* A hook's arguments and environment are the same for every call. */
static void
learn_start(LpMeasure *m, const cJSON *capture)
{
    LP_EACH_LAYER (i, m->hooks) {
        LpLayerState *layer = &m->layers[i];

        if (layer->variables == NULL && lp_equal(layer->slot, lp_json_string(capture, "slot"))) {
            layer->args = cJSON_Duplicate(lp_json_get(capture, "args"), true);
            layer->variables = lasting_variables(lp_json_get(capture, "variables"));
        }
    }
}

static void
keep_captures(LpMeasure *m, LpHearing *hearing, const cJSON *step, int position)
{
    LP_JSON_EACH (capture, lp_json_get(step, "captures")) {
        const char *slot = lp_json_string(capture, "slot");

        if (lp_json_get(capture, "variables") != NULL && hearing->style == LP_HEARING_SURVEY)
            learn_start(m, capture);
        if (hearing->captures == NULL)
            hearing->captures = cJSON_CreateObject();
        if (lp_json_get(hearing->captures, slot) == NULL)
            cJSON_AddArrayToObject(hearing->captures, slot);

        cJSON *kept = lp_json_push(lp_json_get(hearing->captures, slot));
        cJSON_AddNumberToObject(kept, "step", position);
        lp_json_set(kept, "folder", cJSON_DetachItemFromObject(capture, "folder"));
        lp_json_set(kept, "input", with_fixed_ids(lp_json_string(capture, "input"), position));
    }
}

static void
take_result(void *tag, cJSON *result, void *measure)
{
    LpHearing *hearing = tag;
    g_auto(GStrv) lines = lp_json_strv(lp_json_get(result, "effect"));
    g_autofree char *effect = g_strjoinv("\n", lines);
    const char *message = lp_json_string(result, "failure");
    int position = 0;

    hearing->outcome = LP_OUTCOME_UNKNOWN;
    LP_JSON_EACH (step, lp_json_get(result, "steps")) {
        LpOutcome outcome = lp_json_int(step, "outcome", LP_OUTCOME_UNKNOWN);

        /* A layer that stops a call made first has stopped the variant. */
        if (hearing->outcome < LP_OUTCOME_UNCLEAR_PROMPT || outcome > hearing->outcome)
            hearing->outcome = outcome;
        message = lp_json_string(step, "message");
        keep_captures(measure, hearing, step, position++);
    }
    hearing->effect = g_intern_string(effect);
    hearing->worked = message == NULL;
    hearing->opened_source = lp_json_true(result, "opened");
    hearing->missed_sources = cJSON_IsFalse(lp_json_get(result, "opened"));
    if (hearing->outcome == LP_OUTCOME_UNKNOWN)
        lp_json_set_text(result, "keep", "never");
    if (hearing->outcome == LP_OUTCOME_UNKNOWN || hearing->style == LP_HEARING_LIVE)
        hearing->failure = g_intern_string(message);
}

static cJSON *
item_for(const LpHearing *hearing)
{
    const LpCall *call = hearing->subject->call;
    cJSON *steps = cJSON_Duplicate(call->before, true);
    cJSON *last = lp_json_push(steps);

    lp_json_set_text(last, "tool", call->tool);
    lp_json_set(last, "input", cJSON_Duplicate(call->input, true));
    if (hearing->style >= LP_HEARING_LIVE)
        lp_json_set(last, "watch", lp_json_strings(hearing->subject->action->sources));
    LP_JSON_EACH (runs, hearing->answers)
        LP_JSON_EACH (run, runs) {
            cJSON *step = cJSON_GetArrayItem(steps, lp_json_int(run, "step", 0));

            if (lp_json_get(step, "answers") == NULL)
                cJSON_AddObjectToObject(step, "answers");

            cJSON *answers = lp_json_get(step, "answers");
            if (lp_json_get(answers, runs->string) == NULL)
                cJSON_AddArrayToObject(answers, runs->string);
            cJSON_AddItemToArray(lp_json_get(answers, runs->string), cJSON_Duplicate(run, true));
        }
    return steps;
}

/* Hearings with equal keys can share a client: see lp_hearing_job. */
static char *
client_key(const LpMeasure *m, const LpHearing *hearing)
{
    const char *tool = hearing->subject->call->tool;
    g_autofree char *quoted = g_strdup_printf("\"%s\"", tool);
    g_autofree char *scene = lp_hearing_is_live(hearing) ? lp_scene_key(m, hearing->subject) : NULL;
    GString *key = g_string_new(NULL);

    g_string_printf(key, "%d %" G_GINT64_MODIFIER "x %p %s %s %s", hearing->style, hearing->layers,
                    (void *)hearing->condition, hearing->mode,
                    strstr(LP_USUAL_TOOLS, quoted) != NULL ? "" : tool, scene != NULL ? scene : "");
    /* One that writes a file spoils its batch, so those that may are kept apart. */
    if (hearing->style == LP_HEARING_SURVEY && strstr("Edit Write NotebookEdit", tool) != NULL)
        g_string_append(key, " writes");
    if (hearing->opened) {
        g_string_append(key, " opened");
        for (const char *at = hearing->subject->effect; (at = strstr(at, "reached ")) != NULL; at++)
            g_string_append_len(key, at, (gssize)strcspn(at, "\n"));
    }
    LP_JSON_EACH (runs, hearing->answers)
        LP_JSON_EACH (run, runs)
            if (lp_json_true(run, "timed_out"))
                g_string_append(key, runs->string);
    return g_string_free(key, FALSE);
}

void
lp_hearing_submit(LpMeasure *m, LpHearing *hearing)
{
    static const LpShare batched = { 50, 200 };
    static const LpShare one_by_one = { 4, 30 };
    static const LpShare alone = { 1, 1 };
    g_autofree char *key = client_key(m, hearing);
    LpGroup *group = lp_pool_find(m->pool, key);

    if (group == NULL) {
        cJSON *job = lp_hearing_job(m, hearing);

        group = lp_pool_open(m->pool, key, job,
                             hearing->style == LP_HEARING_FRESH ? alone
                             : lp_json_true(job, "batch")       ? batched
                                                                : one_by_one,
                             take_result, m);
    }
    lp_group_add(group, item_for(hearing), hearing);
}

static bool
could_be_a_layer(const LpMeasure *m, const LpHearing *hearing)
{
    if (lp_equal(hearing->mode, "dontAsk") && hearing->style != LP_HEARING_SURVEY &&
        (hearing->layers & m->hooks))
        return true;
    const LpRule *only = hearing->condition != NULL ? hearing->condition->only_rule : NULL;
    LP_EACH (const LpRule, rule, m->setup->rules)
        if (rule->list == LP_RULE_ASK && (hearing->layers & m->rules) &&
            (only == NULL || rule == only))
            return true;
    return false;
}

typedef struct {
    LpHearing *unclear;
    LpHearing again;
} Retrial;

static void
hear_again(LpMeasure *m, GArray *retrials, LpLayerSet removed, const char *stage)
{
    for (guint i = 0; i < retrials->len; i++) {
        Retrial *retrial = &g_array_index(retrials, Retrial, i);

        if (retrial->again.outcome != LP_OUTCOME_UNCLEAR_PROMPT)
            continue;
        retrial->again.layers &= ~removed;
        lp_hearing_submit(m, &retrial->again);
    }
    lp_pool_run(m->pool, stage);
}

/* For a compound command, and for any in dontAsk, the client does not say who wanted the prompt.
 * In bypassPermissions the mode wants none, so one that stays until the rules go is theirs. */
static void
clarify(LpMeasure *m, const GPtrArray *hearings, const char *stage)
{
    g_autoptr(GArray) retrials = g_array_new(false, false, sizeof(Retrial));

    LP_EACH (LpHearing, hearing, hearings) {
        if (hearing->outcome != LP_OUTCOME_UNCLEAR_PROMPT)
            continue;

        Retrial retrial = { hearing, *hearing };
        retrial.again.mode = "bypassPermissions";
        retrial.again.captures = NULL;
        retrial.again.layers &= hearing->style == LP_HEARING_SURVEY ? m->rules : ~m->sandbox;
        if (could_be_a_layer(m, hearing))
            g_array_append_val(retrials, retrial);
        hearing->outcome = LP_OUTCOME_MODE_PROMPT;
    }
    hear_again(m, retrials, 0, stage);
    for (guint i = 0; i < retrials->len; i++) {
        Retrial *retrial = &g_array_index(retrials, Retrial, i);
        LpOutcome outcome = retrial->again.outcome;

        if (outcome == LP_OUTCOME_UNCLEAR_PROMPT)
            retrial->unclear->outcome = LP_OUTCOME_RULE_ASKS;
        else if (outcome == LP_OUTCOME_RULE_ASKS || outcome == LP_OUTCOME_HOOK_ASKS)
            retrial->unclear->outcome = outcome;
    }
    hear_again(m, retrials, m->rules, stage);
    for (guint i = 0; i < retrials->len; i++) {
        Retrial *retrial = &g_array_index(retrials, Retrial, i);

        if (retrial->again.outcome == LP_OUTCOME_UNCLEAR_PROMPT)
            retrial->unclear->outcome = LP_OUTCOME_MODE_PROMPT;
        if (retrial->again.outcome == LP_OUTCOME_UNKNOWN) {
            retrial->unclear->outcome = LP_OUTCOME_UNKNOWN;
            retrial->unclear->failure = retrial->again.failure;
        }
        cJSON_Delete(retrial->again.captures);
    }
}

void
lp_hear(LpMeasure *m, GPtrArray *due, const char *stage)
{
    lp_posting_prepare(m, due);
    LP_EACH (LpHearing, hearing, due)
        lp_hearing_submit(m, hearing);
    lp_pool_run(m->pool, stage);
    lp_posting_note(m, due);
    clarify(m, due, stage);
    g_ptr_array_set_size(due, 0);
}
