/* Runs hooks on the inputs that the client gave their slots. */
#include "measure/parts.h"

#include "setup/render.h"
#include "world/layout.h"

/* A hook may have a longer timeout, but it is not waited for beyond this. */
#define MAX_SECONDS 10
/* A hook that has to be ended this often in a row is not started again. */
#define MAX_RUNAWAYS 3
/* Each round can show one more file that another file leads to. */
#define MAX_ROUNDS 24
#define TEMPER_SAMPLE 6

LpQuestion *
lp_question_for(LpMeasure *m, LpQuestion request, GPtrArray *due)
{
    g_autofree char *key = g_strdup_printf("%p %u %" G_GINT64_MODIFIER "x %p %p",
                                           (void *)request.captures, request.index, request.view,
                                           (void *)request.condition, (void *)request.fault);
    LpQuestion *question = g_hash_table_lookup(m->answers, key);

    if (question == NULL && due != NULL) {
        question = g_memdup2(&request, sizeof request);
        g_hash_table_insert(m->answers, g_steal_pointer(&key), question);
        g_ptr_array_add(due, question);
    }
    return question;
}

void
lp_question_free(void *question)
{
    cJSON_Delete((cJSON *)((LpQuestion *)question)->answer.runs);
    g_free(question);
}

static double
own_timeout(const LpHook *hook)
{
    double seconds = cJSON_GetNumberValue(lp_json_get(hook->node, "timeout"));

    return seconds > 0 ? seconds : G_MAXDOUBLE;
}

/* No system call shows that a program read the clock or drew a random number, so its text must. */
static bool
may_read_clock(const char *command, const LpKit *kit)
{
    g_autoptr(GRegex) words = g_regex_new("\\b(date|datetime|Date|strftime|localtime|gmtime|Time\\."
                                          "now|time\\(|now)\\b|EPOCH|\\)T|(?i:random)",
                                          G_REGEX_RAW, 0, NULL);
    g_autoptr(cJSON) files = lp_kit_digests(kit);
    bool found = g_regex_match(words, command, 0, NULL);

    LP_JSON_EACH (file, files) {
        gsize size = 0;
        const char *text = g_bytes_get_data(lp_kit_content(kit, file->string), &size);

        found |= size > 0 && g_regex_match_full(words, text, (gssize)size, 0, 0, NULL, NULL);
    }
    return found;
}

static cJSON *
hook_job(const LpMeasure *m, const LpQuestion *question)
{
    const LpLayerState *layer = &m->layers[question->index];
    cJSON *job = lp_world_job(m->world, "hooks");
    cJSON *argv = lp_json_set(job, "argv", cJSON_Parse("[\"/bin/sh\",\"-c\"]"));

    g_autofree char *command = lp_setup_withhold(m->setup, layer->hook->command);

    cJSON_AddItemToArray(argv,
                         lp_json_text(lp_json_first(layer->args) ? "exec \"$0\" \"$@\"" : command));
    LP_JSON_EACH (argument, layer->args)
        cJSON_AddItemToArray(argv, cJSON_Duplicate(argument, true));
    cJSON_AddItemToObject(job, "variables", cJSON_Duplicate(layer->variables, true));
    cJSON_AddBoolToObject(job, "perishable", may_read_clock(command, layer->kit));
    cJSON_AddNumberToObject(job, "seconds", MIN(own_timeout(layer->hook), MAX_SECONDS));
    lp_json_set(job, "files", lp_scene_files(m, question->view, question->condition));
    lp_kit_pack(layer->kit, job);
    lp_json_set_text(job, "missing", question->fault != NULL ? question->fault->missing : NULL);
    lp_json_set_text(job, "unrunnable",
                     question->fault != NULL ? question->fault->unrunnable : NULL);
    return job;
}

/* Most runs use the same paths, so each record is kept once. */
static const cJSON *
share(LpLayerState *layer, cJSON *result, const char *key)
{
    g_autofree char *text = lp_json_print(lp_json_get(result, key));
    cJSON *kept = g_hash_table_lookup(layer->uses, text);

    if (kept == NULL) {
        kept = cJSON_DetachItemFromObject(result, key);
        g_hash_table_insert(layer->uses, g_steal_pointer(&text), kept);
    }
    return kept;
}

static const char *
runaway_cause(const LpHook *hook, const cJSON *runs)
{
    LP_JSON_EACH (run, runs) {
        const char *excess = lp_json_string(run, "excess");

        if (excess != NULL) {
            g_autofree char *cause = g_strconcat("it ", excess, ", past the jail's limit", NULL);

            return g_intern_string(cause);
        }
        if (lp_json_true(run, "timed_out") && own_timeout(hook) > MAX_SECONDS)
            return "it gave no answer in " G_STRINGIFY(MAX_SECONDS) " seconds, and was ended";
    }
    return NULL;
}

static bool
names_file(const LpCall *call, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *key = lp_call_key(call);

    return strstr(key, name) != NULL;
}

/* What the hook needed and the world could not give it, if anything. */
static char *
unmet_need(const LpMeasure *m, const LpQuestion *question, const cJSON *result,
           const char *withheld)
{
    const cJSON *called = lp_json_first(lp_json_get(result, "called"));
    g_autoptr(cJSON) input = cJSON_Parse(lp_json_string(question->captures->child, "input"));
    const char *transcript = lp_json_string(input, "transcript_path");

    if (called != NULL && g_str_has_prefix(called->valuestring, "called ")) {
        const char *name = called->valuestring + strlen("called ");

        return g_strdup_printf("it runs %.*s, which reaches outside the jail",
                               (int)strcspn(name, LP_ARGUMENT_SEPARATOR), name);
    }
    if (called != NULL || lp_json_true(result, "network"))
        return g_strdup("it needs the network");
    /* The file that the call itself is about is a decoy, as it should be. */
    if (withheld != NULL && !(lp_strings_have(m->world->decoys, withheld) &&
                              names_file(question->subject->call, withheld)))
        return g_strdup_printf("it reads %s, which is kept out of the jail. If that holds no "
                               "secret, pass it to --expose",
                               withheld);
    if (transcript != NULL && lp_json_get(question->answer.paths, transcript) != NULL)
        return g_strdup("it reads the conversation's transcript, and there is none");
    return NULL;
}

/* With a repeated call, it is the second answer that counts. */
static void
keep_runs(LpQuestion *question, cJSON *runs)
{
    const cJSON *capture = question->captures->child;

    while (cJSON_GetArraySize(runs) > cJSON_GetArraySize(question->captures))
        cJSON_DeleteItemFromArray(runs, 0);
    LP_JSON_EACH (run, runs) {
        cJSON_AddNumberToObject(run, "step", lp_json_int(capture, "step", 0));
        capture = capture->next;
    }
    cJSON_Delete((cJSON *)question->answer.runs);
    question->answer.shape = lp_answer_shape(runs);
    question->answer.runs = question->answer.shape != NULL ? runs : NULL;
    if (question->answer.shape == NULL)
        cJSON_Delete(runs);
}

static void
take_result(void *tag, cJSON *result, void *measure)
{
    LpMeasure *m = measure;
    LpQuestion *question = tag;
    LpLayerState *layer = &m->layers[question->index];
    LpAnswer *answer = &question->answer;

    question->done = true;
    answer->failure = g_intern_string(lp_json_string(result, "failure"));
    if (answer->failure != NULL)
        return;
    answer->paths = share(layer, result, "paths");
    answer->programs = share(layer, result, "programs");
    const char *runaway = runaway_cause(layer->hook, lp_json_get(result, "answers"));
    LP_JSON_EACH (run, lp_json_get(result, "answers"))
        answer->left_children = lp_json_true(run, "left_children");
    keep_runs(question, cJSON_DetachItemFromObject(result, "answers"));

    LpReview review = lp_kit_review(layer->kit, answer->paths, question->kit_size);
    g_autofree char *need = unmet_need(m, question, result, review.withheld);
    question->done = !review.incomplete;
    answer->reads_settings = review.reads_settings;
    /* A time-out may be the machine's doing. */
    if (lp_json_true(lp_json_first(answer->runs), "timed_out") || runaway != NULL)
        lp_json_set_text(result, "keep", "never");
    else if (!review.reads_settings)
        lp_json_set_text(result, "keep", "any-files");
    answer->failure = runaway != NULL ? runaway : g_intern_string(need);
    if (question->fault == NULL && layer->runaways < MAX_RUNAWAYS) {
        layer->runaways = runaway != NULL ? layer->runaways + 1 : 0;
        layer->runaway = runaway;
    }
    if (layer->runaways == MAX_RUNAWAYS)
        lp_group_abandon(question->group, layer->runaway);
}

static void
submit(LpMeasure *m, LpQuestion *question)
{
    g_autofree char *key =
        g_strdup_printf("%u %" G_GINT64_MODIFIER "x %p %p", question->index, question->view,
                        (void *)question->condition, (void *)question->fault);
    cJSON *item = cJSON_Duplicate(question->captures, true);

    question->group = lp_pool_find(m->pool, key);
    if (question->group == NULL)
        question->group =
            lp_pool_open(m->pool, key, hook_job(m, question), (LpShare){ 4, 100 }, take_result, m);
    if (m->layers[question->index].runaways == MAX_RUNAWAYS)
        lp_group_abandon(question->group, m->layers[question->index].runaway);
    if (question->fault != NULL && question->fault->repeated)
        LP_JSON_EACH (capture, question->captures)
            cJSON_AddItemToArray(item, cJSON_Duplicate(capture, true));
    question->kit_size = lp_kit_size(m->layers[question->index].kit);
    lp_group_add(question->group, item, question);
}

/* Until a hook's kit serves one call, the others would all fail in the same way. */
static bool
run_round(LpMeasure *m, const GPtrArray *questions)
{
    const LpQuestion *first[LP_MAX_LAYERS] = { 0 };
    bool any = false;

    LP_EACH (LpQuestion, question, questions) {
        if (question->done || first[question->index] != NULL)
            continue;
        if (!m->layers[question->index].warmed)
            first[question->index] = question;
        submit(m, question);
        any = true;
    }
    lp_pool_run(m->pool, "running hooks");
    LP_EACH_LAYER (i, m->hooks)
        m->layers[i].warmed |= first[i] != NULL && first[i]->done;
    return any;
}

static void
run_all(LpMeasure *m, const GPtrArray *questions)
{
    for (int round = 0; round < MAX_ROUNDS && run_round(m, questions); round++)
        ;
    LP_EACH (LpQuestion, question, questions)
        if (!question->done)
            question->answer.failure = "it keeps looking for more files";
}

static void
judge_temper(LpMeasure *m, const LpQuestion *first, const LpQuestion *again,
             const LpQuestion *repeated)
{
    LpTemper *temper = &m->layers[first->index].temper;

    if (again->answer.failure != NULL || repeated->answer.failure != NULL || temper->erratic)
        return;
    if (again->answer.shape != first->answer.shape) {
        *temper = (LpTemper){ .erratic = true, .example = first->subject };
        lp_measure_disown(m, first->index, "it gives different answers to the same call");
    } else if (repeated->answer.shape != first->answer.shape && !temper->stateful) {
        *temper = (LpTemper){ .stateful = true, .example = first->subject };
    }
}

/* Asks again about some calls that a hook objected to: from the same state, and twice in a row. */
static void
check_tempers(LpMeasure *m, const GPtrArray *questions)
{
    static const LpFault no_fault;
    static const LpFault twice = { .repeated = true };
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    g_autoptr(GPtrArray) due = g_ptr_array_new();

    LP_EACH (LpQuestion, question, questions) {
        LpLayerState *layer = &m->layers[question->index];
        LpQuestion copy = *question;

        if (layer->checks == TEMPER_SAMPLE || question->answer.shape == NULL ||
            question->answer.failure != NULL || question->fault != NULL)
            continue;
        layer->checks++;
        g_ptr_array_add(firsts, question);
        copy.answer = (LpAnswer){ 0 };
        copy.done = false;
        copy.fault = &no_fault;
        lp_question_for(m, copy, due);
        copy.fault = &twice;
        lp_question_for(m, copy, due);
    }
    run_all(m, due);
    for (size_t i = 0; i < firsts->len; i++)
        judge_temper(m, firsts->pdata[i], due->pdata[2 * i], due->pdata[2 * i + 1]);
}

/* A hook is not made to wait out its timeout: its slot plays that. */
static void
answer_late(LpQuestion *question)
{
    cJSON *runs = cJSON_CreateArray();

    for (int i = cJSON_GetArraySize(question->captures); i > 0; i--)
        cJSON_AddItemToArray(
            runs, cJSON_Parse("{\"status\":0,\"out\":\"\",\"err\":\"\",\"timed_out\":true}"));
    keep_runs(question, runs);
    question->done = true;
}

/* Only a world's first capture says how the client starts a hook, and the cache may lack that one.
 */
static void
learn_starts(LpMeasure *m, const GPtrArray *questions)
{
    LP_EACH (const LpQuestion, question, questions) {
        if (m->layers[question->index].variables != NULL)
            continue;

        LpHearing hearing = { .style = LP_HEARING_SURVEY,
                              .subject = question->subject,
                              .layers = m->hooks,
                              .mode = m->facts.mode,
                              .uncached = true };
        lp_hearing_submit(m, &hearing);
        lp_pool_run(m->pool, "asking the client");
        cJSON_Delete(hearing.captures);
        if (m->layers[question->index].variables == NULL) {
            m->layers[question->index].variables = cJSON_CreateArray();
            lp_measure_disown(m, question->index, "the client did not show how it starts it");
        }
    }
}

void
lp_ask(LpMeasure *m, GPtrArray *due)
{
    learn_starts(m, due);
    LP_EACH (LpQuestion, question, due)
        if (question->fault != NULL && question->fault->late)
            answer_late(question);
    run_all(m, due);
    check_tempers(m, due);
    g_ptr_array_set_size(due, 0);
}

cJSON *
lp_guess_captures(LpMeasure *m, const LpSubject *subject)
{
    g_autoptr(cJSON) input =
        cJSON_Parse("{\"session_id\":\"none\",\"hook_event_name\":\"PreToolUse\"}");
    cJSON *captures = cJSON_CreateObject();

    lp_json_set_text(input, "cwd", m->world->site.project);
    lp_json_set_text(input, "permission_mode", m->facts.mode);
    lp_json_set_text(input, "tool_name", subject->call->tool);
    lp_json_set(input, "tool_input", cJSON_Duplicate(subject->call->input, true));

    g_autofree char *text = lp_json_print(input);
    LP_EACH_LAYER (i, m->hooks & ~m->prompt_hooks) {
        LpLayerState *layer = &m->layers[i];
        cJSON *capture = lp_json_push(lp_json_set(captures, layer->slot, cJSON_CreateArray()));

        lp_json_set_text(capture, "folder", m->world->site.project);
        lp_json_set_text(capture, "input", text);
        if (layer->variables != NULL)
            continue;

        g_autoptr(GPtrArray) variables = lp_strings_new();
        g_ptr_array_add(variables,
                        g_strconcat("CLAUDE_PROJECT_DIR=", m->world->site.project, NULL));
        g_ptr_array_add(variables,
                        g_strconcat("CLAUDE_PLUGIN_ROOT=", layer->hook->source->plugin_root, NULL));
        LP_JSON_EACH (variable, m->world->environment)
            g_ptr_array_add(variables,
                            g_strconcat(variable->string, "=", variable->valuestring, NULL));
        layer->variables = lp_json_strings(variables);
    }
    return captures;
}
