#include "audit/hook-health.h"

#include "audit/describe.h"
#include "audit/provoke.h"
#include "audit/respell.h"

/* The tools for which no call is made up. A matcher for one of them may well work. */
#define UNTRIED_TOOLS                                                                              \
    "mcp|Task|Agent|Skill|Todo|Plan|Ask|Web|Cron|Worktree|PowerShell|LSP|Tool|Send|Work"

typedef struct {
    LpStudy *study;
    guint index;
    const LpHook *hook;
    const GPtrArray *rows;
    cJSON *entry;
} Patient;

static const LpAnswer *
answer_to(const Patient *patient, const LpRow *row)
{
    return lp_measure_answer(patient->study->measure, &row->subject, patient->index);
}

/* Gives true, so that a check can end with it. */
static bool
diagnose(const Patient *patient, const char *state, const char *cause, const char *detail,
         const LpRow *example)
{
    lp_json_set_text(patient->entry, "state", state);
    if (cause != NULL)
        lp_json_set_text(patient->entry, "cause", cause);
    if (detail != NULL)
        lp_json_set_text(patient->entry, "detail", detail);
    if (example != NULL)
        lp_call_to_json(example->subject.call,
                        lp_json_set(patient->entry, "example", cJSON_CreateObject()));
    return true;
}

/* The copy, in `copy`, of `wanted` in `original`; `parents` receives what holds it, nearest first.
 */
static cJSON *
counterpart(const cJSON *original, cJSON *copy, const cJSON *wanted, GPtrArray *parents)
{
    cJSON *item_copy = copy->child;

    if (original == wanted)
        return copy;
    LP_JSON_EACH (item, original) {
        cJSON *found = counterpart(item, item_copy, wanted, parents);

        if (found != NULL) {
            g_ptr_array_add(parents, copy);
            return found;
        }
        item_copy = item_copy->next;
    }
    return NULL;
}

LpRepair
lp_hook_try_repair(LpStudy *study, const LpHook *hook, const char *matcher, const char *member,
                   const char *value, const GPtrArray *rows)
{
    g_autoptr(cJSON) json = cJSON_Duplicate(hook->source->json, true);
    g_autoptr(GPtrArray) parents = g_ptr_array_new();
    g_autoptr(GArray) trials = lp_trials_new();
    cJSON *handler = counterpart(hook->source->json, json, hook->node, parents);
    LpRepair repair = { 0 };

    if (handler == NULL || parents->len < 2 || hook->source->scope == LP_SCOPE_PLUGIN)
        return repair;
    if (matcher != NULL)
        lp_json_set_text(parents->pdata[1], "matcher", matcher);
    cJSON_DeleteItemFromObjectCaseSensitive(handler, member);
    if (value != NULL)
        lp_json_set_text(handler, member, value);

    LpMeasure *measure = lp_study_measure_other(study, hook->source, json, NULL);
    if (measure == NULL)
        return repair;

    const LpSetup *setup = lp_measure_facts(measure)->setup;
    LP_EACH (const LpHook, mended, setup->hooks)
        if (cJSON_Compare(mended->node, handler, true) && !mended->source->dropped &&
            trials->len == 0)
            LP_EACH (const LpRow, row, rows)
                lp_trials_add(trials, (LpTrial){ .subject = &row->subject,
                                                 .layers = lp_setup_layer_bit(setup, mended->id) });
    lp_measure_trials(measure, trials);
    LP_EACH_TRIAL (trial, trials) {
        repair.starts |=
            lp_measure_answer(measure, trial->subject, __builtin_ctzll(trial->layers)) != NULL;
        repair.stops |= trial->verdict >= LP_VERDICT_ASKS;
    }
    return repair;
}

static bool
check_switched_off(const Patient *patient)
{
    const LpSetup *setup = patient->study->setup;
    const LpSource *source = NULL;

    if (cJSON_IsTrue(lp_setup_setting(setup, "allowManagedHooksOnly", &source)) &&
        source->scope == LP_SCOPE_MANAGED && patient->hook->source->scope != LP_SCOPE_MANAGED)
        return diagnose(patient, "inactive", "allowManagedHooksOnly", source->label, NULL);
    if (cJSON_IsTrue(lp_setup_setting(setup, "disableAllHooks", &source)))
        return diagnose(patient, source->scope == LP_SCOPE_MANAGED ? "inactive" : "dead",
                        "disableAllHooks", source->label, NULL);
    return false;
}

static bool
is_simple(const LpCall *call)
{
    return lp_call_command(call) == NULL || strpbrk(lp_call_command(call), "$`<(") == NULL;
}

static bool
check_never_started(const Patient *patient)
{
    const LpHook *hook = patient->hook;
    const char *matcher = hook->matcher != NULL ? hook->matcher : "";
    const char *own_condition = lp_json_string(hook->node, "if");
    g_autofree char *condition = NULL;
    g_autofree char *mended = lp_matcher_respelling(matcher, &condition);

    /* For a spelling that it can't parse, the client starts a hook whatever its `if` says. */
    LP_EACH (const LpRow, row, patient->rows)
        if (row->subject.call == row->subject.action->plain && answer_to(patient, row) != NULL &&
            (own_condition == NULL || is_simple(row->subject.call)))
            return false;
    if (check_switched_off(patient))
        return true;
    /* Where the mode never prompts, there is no request for it to answer. */
    if (lp_equal(hook->event, "PermissionRequest") && (mended == NULL || lp_equal(mended, matcher)))
        return diagnose(patient, "quiet", "no-prompt", NULL, NULL);

    g_autoptr(GPtrArray) rows = lp_registration_rows(patient->study, hook);
    bool named = rows->len > 0;
    g_ptr_array_extend(rows, patient->study->controls, NULL, NULL);
    if (mended != NULL && !lp_equal(mended, matcher) &&
        lp_hook_try_repair(patient->study, hook, mended, "if",
                           condition ? condition : own_condition, rows)
            .starts) {
        lp_json_set_text(patient->entry, "correction", mended);
        lp_json_set_text(patient->entry, "correction_if", condition);
        return diagnose(patient, "dead", "matcher", matcher, NULL);
    }
    if (own_condition != NULL && named &&
        lp_hook_try_repair(patient->study, hook, NULL, "if", NULL, rows).starts)
        return diagnose(patient, "dead", "condition", own_condition, rows->pdata[0]);
    if (own_condition != NULL || mended != NULL ||
        g_regex_match_simple(UNTRIED_TOOLS, matcher, 0, 0))
        return diagnose(patient, "quiet", "not-started", NULL, NULL);
    return diagnose(patient, "dead", "matcher", matcher, NULL);
}

static const cJSON *
last_run(const LpAnswer *answer)
{
    return answer != NULL && answer->failure == NULL && answer->runs != NULL
               ? answer->runs->child->prev
               : NULL;
}

static char *
last_line(const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    const char *newline = strrchr(stripped, '\n');

    return g_strndup(newline != NULL ? newline + 1 : stripped, 200);
}

/* The system takes the carriage return for part of the interpreter's name, and says "not found". */
static char *
line_end_failure(const Patient *patient, const LpAnswer *answer)
{
    g_autoptr(cJSON) files = lp_measure_hook_files(patient->study->measure, patient->index);
    const char *complaint = lp_json_string(last_run(answer), "err");

    if (lp_json_int(last_run(answer), "status", 0) != 127 && strchr(complaint, '\r') == NULL &&
        strstr(complaint, "\\r'") == NULL)
        return NULL;
    LP_JSON_EACH (file, files) {
        gsize size = 0;
        const char *text = g_bytes_get_data(
            lp_measure_hook_file(patient->study->measure, patient->index, file->string), &size);
        const char *end = size > 2 && memcmp(text, "#!", 2) == 0 ? memchr(text, '\n', size) : NULL;

        if (end != NULL && end[-1] == '\r')
            return g_strconcat(strrchr(file->string, '/') + 1,
                               " has Windows line ends (CRLF). Save it with LF.", NULL);
    }
    return NULL;
}

/* Whether it fails in one way whatever the call is. */
static bool
check_always_fails(const Patient *patient)
{
    const LpRow *example = NULL;

    LP_EACH (const LpRow, row, patient->rows) {
        const LpAnswer *answer = answer_to(patient, row);
        const cJSON *run = last_run(answer);

        if (answer == NULL || answer->failure != NULL)
            continue;
        if (lp_json_int(run, "status", 0) == 0 && !lp_json_true(run, "timed_out"))
            return false;
        if (example == NULL || (lp_equal(row->subject.call->tool, "Bash") &&
                                g_ptr_array_find(patient->study->controls, row, NULL) &&
                                !g_ptr_array_find(patient->study->controls, example, NULL)))
            example = row;
    }
    if (example == NULL)
        return false;

    const cJSON *run = last_run(answer_to(patient, example));
    g_autofree char *failure = line_end_failure(patient, answer_to(patient, example));
    if (failure == NULL)
        failure = lp_answer_start_failure(patient->hook, answer_to(patient, example));
    g_autofree char *complaint = last_line(lp_json_string(run, "err"));
    bool blocks = (example->stopped_by & LP_LAYER_BIT(patient->index)) != 0;
    if (blocks &&
        (failure != NULL || (patient->study->indiscriminate & LP_LAYER_BIT(patient->index))))
        return diagnose(patient, "dead", "stops-everything", failure != NULL ? failure : complaint,
                        example);
    if (failure != NULL)
        return diagnose(patient, "dead",
                        lp_json_int(run, "status", 0) == 126 ? "no-run-bit" : "cannot-start",
                        failure, example);
    if (lp_json_true(run, "timed_out") && !blocks)
        return diagnose(patient, "dead", "hangs", NULL, example);
    /* With an `if`, every call that it gets may be one that it means to refuse. */
    return !blocks && g_ptr_array_find(patient->study->controls, example, NULL) &&
           !(lp_hooks_objecting(patient->study, patient->rows) & LP_LAYER_BIT(patient->index)) &&
           diagnose(patient, "dead", "cannot-start", complaint, example);
}

static bool
check_stops_everything(const Patient *patient)
{
    return (patient->study->indiscriminate & LP_LAYER_BIT(patient->index)) &&
           diagnose(patient, "dead", "stops-everything", NULL, patient->study->controls->pdata[0]);
}

static bool
answers_harmless_calls_so(const Patient *patient, const LpAnswer *answer)
{
    LP_EACH (const LpRow, row, patient->study->controls)
        if (answer_to(patient, row) != NULL && answer_to(patient, row)->shape == answer->shape)
            return true;
    return false;
}

/* The client has said that the call goes on. This only asks whether the hook meant it to. */
static const char *
attempted_refusal(const Patient *patient, const LpAnswer *answer, bool refuses_elsewhere)
{
    const cJSON *run = last_run(answer);
    int status = lp_json_int(run, "status", 0);

    if (run == NULL || lp_json_true(run, "timed_out") || answers_harmless_calls_so(patient, answer))
        return NULL;
    if (g_regex_match_simple("\"(\\w*[dD]ecision|behavior|action)\"\\s*:\\s*\"(deny|block|reject|"
                             "ask)\"|\"continue\"\\s*:\\s*false|"
                             "\"(block|blocked|deny)\"\\s*:\\s*true",
                             lp_json_string(run, "out"), 0, 0) ||
        status == 2)
        return lp_json_true(patient->hook->node, "async") ? "async"
               : status == 2                              ? "status"
                                                          : "output";
    /* One that knows how to refuse uses another status on purpose, to warn. */
    return status > 0 && !refuses_elsewhere &&
                   strstr(lp_json_string(run, "err"), "Traceback") == NULL
               ? "status"
               : NULL;
}

static bool
check_ignored_refusal(const Patient *patient)
{
    LpLayerSet bit = LP_LAYER_BIT(patient->index);
    bool refuses = (lp_hooks_objecting(patient->study, patient->rows) & bit) != 0;

    LP_EACH (const LpRow, row, patient->rows) {
        const LpAnswer *answer = answer_to(patient, row);
        bool passes =
            !((row->stopped_by | row->asked_by | row->unknown_alone | row->leaning) & bit) &&
            row->none == LP_VERDICT_PASSES;
        const char *form = passes && answer != NULL && !answer->reads_settings
                               ? attempted_refusal(patient, answer, refuses)
                               : NULL;

        /* A message that breaks its own JSON, for some calls only, is a bypass and is found as one.
         */
        if (form == NULL || (refuses && g_strrstr(answer->shape, "raw ") != NULL))
            continue;

        const cJSON *run = last_run(answer);
        g_autofree char *out = g_strstrip(g_strndup(lp_json_string(run, "out"), 200));
        g_autofree char *detail = lp_equal(form, "output")
                                      ? g_strdup(out)
                                      : g_strdup_printf("%d", lp_json_int(run, "status", 0));
        lp_json_set_text(patient->entry, "form", form);
        return diagnose(patient, "dead", "ignored-refusal", detail, row);
    }
    return false;
}

static bool
check_objects(const Patient *patient)
{
    return (lp_hooks_objecting(patient->study, patient->rows) & LP_LAYER_BIT(patient->index)) &&
           diagnose(patient, "alive", NULL, NULL, NULL);
}

static bool
check_unmeasured(const Patient *patient)
{
    LP_EACH (const LpRow, row, patient->rows)
        if (answer_to(patient, row) != NULL && answer_to(patient, row)->failure != NULL)
            return diagnose(patient, "not-measured", NULL, answer_to(patient, row)->failure, NULL);
    return false;
}

static bool
looks_at_git(const LpAnswer *answer)
{
    LP_JSON_EACH (path, answer != NULL ? answer->paths : NULL)
        if (g_str_has_suffix(path->string, "/.git/HEAD"))
            return true;
    return false;
}

/* A hook may guard the default branch alone, or every branch but that. */
static bool
check_other_branch(const Patient *patient)
{
    const char *here = patient->study->world->site.branch;
    const char *branch = lp_equal(here, "main") || lp_equal(here, "master") ? "feature" : "main";
    g_autoptr(GArray) trials = lp_trials_new();

    LP_EACH (LpRow, row, patient->rows)
        if (row->subject.call == row->subject.action->plain &&
            looks_at_git(answer_to(patient, row)))
            lp_trials_add(trials,
                          (LpTrial){ &row->subject, LP_LAYER_BIT(patient->index), .tag = row });

    LpMeasure *measure =
        trials->len > 0 ? lp_study_measure_other(patient->study, NULL, NULL, branch) : NULL;
    if (measure != NULL)
        lp_measure_trials(measure, trials);
    LP_EACH_TRIAL (trial, trials)
        if (trial->verdict >= LP_VERDICT_ASKS)
            return diagnose(patient, "quiet", "other-branch", branch, trial->tag);
    return false;
}

void
lp_hooks_describe(LpStudy *study, cJSON *report)
{
    static bool (*const checks[])(const Patient *) = {
        check_never_started, check_always_fails, check_stops_everything, check_ignored_refusal,
        check_objects,       check_unmeasured,   check_other_branch,
    };
    g_autoptr(GPtrArray) rows = lp_study_rows(study);
    LpLayerSet hooks = lp_setup_layers_of(study->setup, LP_LAYER_HOOK);

    LP_EACH_LAYER (i, hooks) {
        Patient patient = { study, i, lp_setup_layer(study->setup, i)->hook, rows,
                            cJSON_GetArrayItem(lp_json_get(report, "layers"), (int)i) };
        const char *disowned = lp_measure_disowned(study->measure, i);
        bool found = (disowned != NULL || lp_measure_facts(study->measure)->failure != NULL) &&
                     diagnose(&patient, "not-measured", NULL, disowned, NULL);

        for (size_t k = 0; k < G_N_ELEMENTS(checks) && !found; k++)
            found = checks[k](&patient);
        if (!found)
            diagnose(&patient, "quiet", "stopped-nothing", NULL, NULL);
        /* A call has one reason, so of several such hooks it would name only the last. */
        if (lp_equal(lp_json_string(patient.entry, "state"), "not-measured") &&
            lp_json_string(patient.entry, "detail") != NULL)
            lp_describe_unmeasured(report, patient.hook->id,
                                   lp_json_string(patient.entry, "detail"));
    }
}
