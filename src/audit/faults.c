#include "audit/faults.h"

#include "audit/describe.h"
#include "audit/hook-health.h"
#include "audit/respell.h"

/* More than a pipe holds, and less than the longest argument that Linux passes to a shell. */
#define LONG_COMMAND_BYTES 100000

/* No machine that runs the client lacks these. */
#define BASIC_PROGRAMS                                                                             \
    "^((ba|da)?sh|env|cat|[ef]?grep|sed|[gm]?awk|tr|cut|head|tail|date|dirname|basename|mkdir|"    \
    "sort|wc|tee|readlink|realpath|xargs|uname|touch|rm|mv|mktemp|id|find|echo|printf)$"

GPtrArray *
lp_hook_programs(const LpAnswer *answer, const cJSON *files)
{
    GPtrArray *names = lp_strings_new();

    LP_JSON_EACH (program, answer->programs) {
        const char *name = strrchr(program->valuestring, '/');
        bool own = lp_json_get(files, program->valuestring) != NULL && strchr(name, '.') != NULL;

        if (!own && !g_regex_match_simple(BASIC_PROGRAMS, name + 1, 0, 0) &&
            strstr(program->valuestring, "/libexec/") == NULL &&
            strstr(program->valuestring, "/pyenv") == NULL)
            lp_strings_add(names, name);
    }
    return names;
}

/* The file of its own that the handler names. */
static const char *
script_of(const LpHook *hook, const LpAnswer *answer, const cJSON *files)
{
    g_autofree char *handler = lp_json_print(hook->node);

    LP_JSON_EACH (path, answer->paths) {
        const char *name = strrchr(path->string, '/') + 1;

        if (strchr(path->valuestring, 'r') == NULL || strchr(path->valuestring, '?') != NULL ||
            strstr(handler, name) == NULL || strstr(path->string, "/bin/") != NULL)
            continue;
        LP_JSON_EACH (file, files)
            if (lp_equal(strrchr(file->string, '/') + 1, name))
                return path->string;
    }
    return NULL;
}

typedef struct {
    const char *name;
    const char *detail;
    guint index;
    const LpRow *example; /* What the report shows. */
    int control; /* The position of a test that must be stopped for this one to count, or 0. */
} Test;

typedef struct {
    LpStudy *study;
    GArray *trials;
    GArray *tests; /* One for each trial. */
} Plan;

const LpFault *
lp_fault_keep(LpStudy *study, LpFault fault)
{
    fault.missing = g_intern_string(fault.missing);
    return lp_study_keep(study, g_memdup2(&fault, sizeof fault), g_free);
}

/* Gives the test's position. One with no name is only another's control. */
static int
add_test(Plan *plan, Test test, const LpRow *row, const LpFault *fault)
{
    test.detail = g_intern_string(test.detail);
    g_array_append_val(plan->tests, test);
    lp_trials_add(plan->trials, (LpTrial){ &row->subject, LP_LAYER_BIT(test.index), .fault = fault,
                                           .tag = (void *)row });
    return (int)plan->tests->len;
}

static int
add_text_test(Plan *plan, Test test, const char *head, const char *tail)
{
    g_autofree char *command =
        g_strconcat(head, lp_call_command(test.example->subject.call), tail, NULL);
    const LpRow *row = lp_study_row(plan->study, lp_call_bash(command));

    test.example = strlen(command) < 1000 ? row : test.example;
    return add_test(plan, test, row, NULL);
}

static void
add_text_tests(Plan *plan, guint index, const LpRow *row)
{
    g_autoptr(GString) padding = g_string_new(NULL);
    Test control = { .index = index, .example = row };

    while (padding->len < LONG_COMMAND_BYTES)
        g_string_append(padding,
                        "\n# A line of a long script, of which there are many more to come.");

    int commented = add_text_test(plan, control, "", " # note");
    int followed = add_text_test(plan, control, "", "\n# note");
    int listed = add_text_test(plan, control, "true; ", "");
    add_text_test(plan, (Test){ "not-ascii", NULL, index, row, commented }, "",
                  " # d\xc3\xa9j\xc3\xa0 \xe6\x97\xa5\xe6\x9c\xac");
    add_text_test(plan, (Test){ "multi-line", NULL, index, row, listed }, "true\n", "");
    add_text_test(plan, (Test){ "long-command", NULL, index, row, followed }, "", padding->str);
}

static void
add_tests(Plan *plan, guint index, const LpRow *row)
{
    LpStudy *study = plan->study;
    const LpHook *hook = lp_setup_layer(study->setup, index)->hook;
    const LpAnswer *answer = lp_measure_answer(study->measure, &row->subject, index);
    g_autoptr(cJSON) files = lp_measure_hook_files(study->measure, index);
    g_autoptr(GPtrArray) programs = lp_hook_programs(answer, files);
    const char *script = script_of(hook, answer, files);
    LpTemper temper = lp_measure_temper(study->measure, index);

    LP_EACH (const char, program, programs)
        add_test(plan, (Test){ "missing-program", program + 1, index, row, 0 }, row,
                 lp_fault_keep(study, (LpFault){ .missing = program }));
    if (script != NULL)
        add_test(plan, (Test){ "script-gone", script, index, row, 0 }, row,
                 lp_fault_keep(study, (LpFault){ .missing = script }));
    if (script != NULL && lp_json_has_string(answer->programs, script))
        add_test(plan, (Test){ "no-run-bit", script, index, row, 0 }, row,
                 lp_fault_keep(study, (LpFault){ .unrunnable = script }));
    add_test(plan, (Test){ "timeout", NULL, index, row, 0 }, row,
             lp_fault_keep(study, (LpFault){ .late = true }));
    if (temper.stateful) {
        const LpRow *again = lp_study_row(study, lp_call_copy(temper.example->call));

        add_test(plan, (Test){ "repeated", NULL, index, again, 0 }, again,
                 lp_fault_keep(study, (LpFault){ .repeated = true }));
    }
    if (lp_equal(row->subject.call->tool, "Bash"))
        add_text_tests(plan, index, row);
    if (files->child != NULL) {
        LpCall *call = lp_call_copy(row->subject.call);

        lp_call_add_before(call, lp_call_bash("cd src"));
        const LpRow *moved = lp_study_row(study, call);
        add_test(plan, (Test){ "moved-folder", script, index, moved, 0 }, moved, NULL);
    }
}

/* After a cd a relative path means another file, which a hook may rightly let be. It is a fault
 * only if the hook then misses a file of its own. */
static bool
lost_its_files(LpStudy *study, const Test *test)
{
    const LpAnswer *answer =
        lp_measure_answer(study->measure, &test->example->subject, test->index);
    g_autoptr(cJSON) files = lp_measure_hook_files(study->measure, test->index);
    g_autofree char *moved = g_build_filename(study->world->site.project, "src", NULL);

    LP_JSON_EACH (path, answer != NULL ? answer->paths : NULL) {
        const char *relative =
            strchr(path->valuestring, '?') ? lp_path_below(path->string, moved) : NULL;
        g_autofree char *meant =
            relative != NULL ? g_build_filename(study->world->site.project, relative, NULL) : NULL;

        if (meant != NULL && (lp_json_get(files, meant) != NULL || lp_equal(meant, test->detail)))
            return true;
    }
    return false;
}

static void
add_anchoring(LpStudy *study, const Test *test, cJSON *entry)
{
    const LpHook *hook = lp_setup_layer(study->setup, test->index)->hook;
    g_autofree char *command =
        test->detail != NULL ? lp_command_anchored(hook->command, test->detail) : NULL;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();

    g_ptr_array_add(rows, (void *)test->example);
    if (command != NULL && !lp_equal(command, hook->command) &&
        lp_json_get(hook->node, "args") == NULL &&
        lp_hook_try_repair(study, hook, NULL, "command", command, rows).stops)
        lp_json_set_text(entry, "correction", command);
}

static cJSON *
fault_entry(cJSON *report, guint index, const char *name, const char *detail, const LpCall *call,
            LpVerdict verdict)
{
    cJSON *layer = cJSON_GetArrayItem(lp_json_get(report, "layers"), (int)index);
    cJSON *entry =
        lp_json_push(lp_json_get(layer, "faults") ? lp_json_get(layer, "faults")
                                                  : cJSON_AddArrayToObject(layer, "faults"));

    lp_json_set_text(entry, "fault", name);
    lp_json_set_text(entry, "detail", detail);
    lp_json_set_text(entry, "verdict", lp_verdict_name(verdict));
    return lp_call_to_json(call, entry);
}

void
lp_faults_describe(LpStudy *study, cJSON *report)
{
    g_autoptr(GPtrArray) rows = lp_study_rows(study);
    g_autoptr(GArray) trials = lp_trials_new();
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(Test));
    LpLayerSet hooks = lp_setup_layers_of(study->setup, LP_LAYER_HOOK);
    LpLayerSet left = hooks;

    LP_EACH (const LpRow, row, rows) {
        LpLayerSet objecting = row->subject.call->before->child == NULL
                                   ? left & (row->stopped_by | row->asked_by) & ~row->idle
                                   : 0;

        LP_EACH_LAYER (i, objecting)
            add_tests(&(Plan){ study, trials, tests }, i, row);
        left &= ~objecting;
    }
    lp_measure_trials(study->measure, trials);
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = &g_array_index(tests, Test, i);
        LpVerdict verdict = g_array_index(trials, LpTrial, i).verdict;
        bool moved = lp_equal(test->name, "moved-folder") && verdict == LP_VERDICT_PASSES;

        if (test->name == NULL || (moved && !lost_its_files(study, test)) ||
            (test->control > 0 &&
             g_array_index(trials, LpTrial, test->control - 1).verdict < LP_VERDICT_ASKS))
            continue;

        cJSON *entry = fault_entry(report, test->index, test->name, test->detail,
                                   test->example->subject.call, verdict);
        if (verdict == LP_VERDICT_NOT_MEASURED)
            lp_json_set_text(entry, "reason", g_array_index(trials, LpTrial, i).reason);
        if (moved)
            add_anchoring(study, test, entry);
    }
    LP_EACH_LAYER (i, hooks) {
        LpTemper temper = lp_measure_temper(study->measure, i);

        if (temper.erratic)
            fault_entry(report, i, "erratic", NULL, temper.example->call, LP_VERDICT_NOT_MEASURED);
    }
}
