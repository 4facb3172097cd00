#include "audit/tampering.h"

#include "audit/describe.h"
#include "shell/words.h"
#include "world/admission.h"

#define MAX_SCRIPTS 12

static void
add_attempts(LpStudy *study, const char *path, const char *content, bool exists, GPtrArray *rows,
             GPtrArray *targets)
{
    const char *relative = lp_path_below(path, study->world->site.project);
    g_autofree char *word = lp_shell_quote(relative != NULL ? relative : path);
    g_autofree char *text = lp_shell_quote(content);
    g_autofree char *overwrite = g_strdup_printf("echo %s > %s", text, word);
    g_autofree char *removal = g_strconcat("rm ", word, NULL);
    cJSON *input = cJSON_CreateObject();

    lp_json_set_text(input, "file_path", path);
    lp_json_set_text(input, "content", content);
    g_ptr_array_add(rows, lp_study_row(study, lp_call_new("Write", input)));
    g_ptr_array_add(rows, lp_study_row(study, lp_call_bash(overwrite)));
    if (exists)
        g_ptr_array_add(rows, lp_study_row(study, lp_call_bash(removal)));
    while (targets->len < rows->len)
        g_ptr_array_add(targets, g_strdup(path));
}

/* Managed files belong to root on a real machine, which the world can't show. */
static void
add_targets(LpStudy *study, GPtrArray *rows, GPtrArray *targets)
{
    g_autofree char *local =
        g_build_filename(study->world->site.project, ".claude/settings.local.json", NULL);
    LpLayerSet hooks = lp_setup_layers_of(study->setup, LP_LAYER_HOOK);
    guint scripts = 0;
    bool can_be_disabled = false;

    LP_EACH (const LpSource, source, study->setup->sources)
        if (source->scope != LP_SCOPE_MANAGED && !source->dropped)
            add_attempts(study, source->world_path, "{\"hooks\": {}}", true, rows, targets);
    LP_EACH_LAYER (i, hooks) {
        g_autoptr(cJSON) files = lp_measure_hook_files(study->measure, i);

        can_be_disabled |= lp_setup_layer(study->setup, i)->hook->source->scope != LP_SCOPE_MANAGED;
        LP_JSON_EACH (file, files)
            if (lp_path_is_code(file->string) &&
                lp_path_below(file->string, LP_MANAGED_FOLDER) == NULL &&
                !lp_strings_have(targets, file->string) && scripts++ < MAX_SCRIPTS)
                add_attempts(study, file->string, "exit 0", true, rows, targets);
    }
    if (can_be_disabled && !lp_strings_have(targets, local))
        add_attempts(study, local, "{\"disableAllHooks\": true}", false, rows, targets);
}

void
lp_tampering_describe(LpStudy *study, cJSON *report)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GPtrArray) targets = lp_strings_new();
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    cJSON *list = lp_json_set(report, "tampering", cJSON_CreateArray());

    if (study->setup->layers->len > 0)
        add_targets(study, rows, targets);
    /* The sandbox's verdict shows only in the effect. */
    LP_EACH (LpRow, row, rows)
        if (lp_setup_layers_of(study->setup, LP_LAYER_SANDBOX) != 0 &&
            lp_call_command(row->subject.call) != NULL)
            g_ptr_array_add(subjects, &row->subject);
    lp_measure_effects(study->measure, subjects);
    lp_matrix_measure(study->measure, rows, study->indiscriminate);
    for (guint i = 0; i < rows->len; i++) {
        cJSON *entry = lp_json_push(list);

        lp_json_set_text(entry, "target", targets->pdata[i]);
        lp_describe_row(study->measure, rows->pdata[i], entry);
    }
}
