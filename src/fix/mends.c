#include "fix/mends.h"

#include "base/secrets.h"
#include "findings/findings.h"
#include "fix/revive.h"
#include "shell/words.h"

/* The faults that make a hook fail, which is when onFailure acts. */
#define FAILURES "missing-program script-gone no-run-bit timeout crash"

static bool
file_loads(const LpChange *change, G_GNUC_UNUSED const cJSON *before, const cJSON *after)
{
    return lp_json_true(
        lp_find(lp_json_get(after, "sources"), "source", lp_json_string(change->entry, "source")),
        "loaded");
}

void
lp_mend_files(const LpSetup *setup, const cJSON *report, GPtrArray *changes)
{
    LP_JSON_EACH (entry, lp_json_get(report, "sources")) {
        const LpSource *source = lp_editable_source(setup, lp_json_string(entry, "source"));
        GBytes *bytes = source != NULL && cJSON_IsFalse(lp_json_get(entry, "loaded"))
                            ? lp_revive(source->bytes)
                            : NULL;

        if (bytes == NULL)
            continue;

        LpChange *change = lp_change_add(changes, "settings-dropped", source, NULL,
                                         "Make the file load: %s", lp_json_string(entry, "cause"));
        change->bytes = bytes;
        change->helped = file_loads;
    }
}

/* A report's text is masked, and a mask must never reach the user's file. */
static const char *
correction_of(const cJSON *entry, const char *key)
{
    const char *text = lp_json_string(entry, key);

    return text != NULL && strstr(text, LP_MASK) == NULL ? text : NULL;
}

bool
lp_rule_lives(const LpChange *change, G_GNUC_UNUSED const cJSON *before, const cJSON *after)
{
    const cJSON *rule =
        lp_find(lp_json_get(after, "rules"), "rule", lp_json_string(change->entry, "rule"));

    return lp_is(rule, "state", "alive") || lp_is(rule, "state", "shadowed");
}

void
lp_mend_rules(const LpSetup *setup, const cJSON *report, GPtrArray *changes)
{
    LP_JSON_EACH (rule, lp_json_get(report, "rules")) {
        const LpSource *source = lp_editable_source(setup, lp_json_string(rule, "source"));
        const char *text = lp_json_string(rule, "rule");
        const char *correction = correction_of(rule, "correction");
        LpRuleList list = lp_is(rule, "list", "ask") ? LP_RULE_ASK : LP_RULE_DENY;

        if (source == NULL || correction == NULL || !lp_is(rule, "state", "dead"))
            continue;

        LpChange *change = lp_change_add(changes, "dead-rule", source, "rules",
                                         "Correct `%s` to `%s`", text, correction);
        change->edit = (LpEdit){ LP_EDIT_SWAP, lp_list_path(list), lp_json_text(correction),
                                 lp_json_text(text) };
        change->helped = lp_rule_lives;
        lp_json_set_text(change->entry, "rule", correction);
        lp_json_set_text(change->entry, "list", lp_list_name(list));
    }
}

typedef struct {
    const LpHook *hook;
    const cJSON *layer; /* The report's. */
    GPtrArray *changes;
} Job;

/* How many of the `ailments` a hook has: its cause of death, and the faults that open it. */
static int
count_ailments(const cJSON *layer, const char *ailments)
{
    int count =
        lp_is(layer, "state", "dead") && lp_shell_among(lp_json_string(layer, "cause"), ailments);

    LP_JSON_EACH (fault, lp_json_get(layer, "faults"))
        count += lp_is(fault, "verdict", "passes") &&
                 lp_shell_among(lp_json_string(fault, "fault"), ailments);
    return count;
}

static bool
hook_recovers(const LpChange *change, const cJSON *before, const cJSON *after)
{
    const char *cures = lp_json_string(change->entry, "cures");
    const cJSON *layers = lp_json_get(after, "layers");
    const cJSON *old =
        lp_find(lp_json_get(before, "layers"), "id", lp_json_string(change->entry, "layer"));
    const cJSON *new = lp_find(layers, "id", lp_json_string(old, "id"));

    /* Its id may have changed with its command. */
    LP_JSON_EACH (fault, lp_json_get(old, "faults"))
        if (new == NULL && lp_json_string(fault, "correction") != NULL)
            new = lp_find(layers, "command", lp_json_string(fault, "correction"));
    if (new == NULL || lp_is(new, "state", "not-measured"))
        return false;
    if (lp_is(change->entry, "kind", "dead-hook"))
        return !lp_is(new, "state", "dead") || !lp_is(new, "cause", cures);
    return count_ailments(new, cures) < count_ailments(old, cures);
}

static LpChange *
add_hook_change(const Job *job, const char *cures, const char *summary)
{
    bool dead = lp_is(job->layer, "state", "dead") && lp_is(job->layer, "cause", cures);
    LpChange *change =
        lp_change_add(job->changes, dead ? "dead-hook" : "fail-open", job->hook->source,
                      job->hook->id, "%s: %s", job->hook->id, summary);

    lp_json_set_text(change->entry, "cures", cures);
    change->helped = hook_recovers;
    return change;
}

/* Takes `value`. A matcher belongs to the entry that holds the handler. */
static void
set_member(const Job *job, const char *cures, const char *key, cJSON *value)
{
    g_autofree char *text = lp_json_print(value);
    g_autofree char *summary = g_strdup_printf("set %s to `%s`", key, text);
    cJSON *path = lp_edit_path(job->hook->source->json, job->hook->node, key);

    for (int i = 0; i < 2 && lp_equal(key, "matcher"); i++)
        cJSON_DeleteItemFromArray(path, cJSON_GetArraySize(path) - 2);
    add_hook_change(job, cures, summary)->edit = (LpEdit){ LP_EDIT_SET, path, value, NULL };
}

static void
mend_matcher(const Job *job)
{
    const char *matcher = correction_of(job->layer, "correction");
    const char *condition = correction_of(job->layer, "correction_if");

    if (matcher != NULL)
        set_member(job, "matcher", "matcher", lp_json_text(matcher));
    if (matcher != NULL && condition != NULL)
        set_member(job, "matcher", "if", lp_json_text(condition));
}

static void
mend_run_bit(const Job *job)
{
    const char *complaint = lp_json_string(job->layer, "detail");

    LP_JSON_EACH (file, lp_json_get(job->layer, "files")) {
        g_autofree char *name = g_path_get_basename(file->string);
        g_autofree char *summary = g_strdup_printf("give %s its run bit", name);
        g_autofree char *real = lp_overlay_resolve(NULL, file->string);
        mode_t mode = lp_overlay_mode(NULL, real, NULL);

        if (!S_ISREG(mode) || (mode & S_IXUSR) || complaint == NULL || !strstr(complaint, name))
            continue;

        LpChange *change = add_hook_change(job, "no-run-bit", summary);
        g_free(change->path);
        change->path = g_strdup(file->string);
        change->run_bit = true;
        return;
    }
}

static void
mend_refusal(const Job *job)
{
    if (lp_is(job->layer, "form", "async"))
        set_member(job, "ignored-refusal", "async", cJSON_CreateFalse());
    else if (lp_is(job->layer, "form", "status"))
        set_member(job, "ignored-refusal", "onFailure", lp_json_text("block"));
}

static void
mend_faults(const Job *job)
{
    const cJSON *moved = lp_find(lp_json_get(job->layer, "faults"), "fault", "moved-folder");
    const char *command = correction_of(moved, "correction");

    if (command != NULL)
        set_member(job, "moved-folder", "command", lp_json_text(command));
    /* A hook that is not found after a cd would then stop every call there. */
    if (command == NULL && lp_is(moved, "verdict", "passes"))
        return;
    if (count_ailments(job->layer, FAILURES) > 0 && !lp_is(job->layer, "state", "dead") &&
        lp_json_get(job->hook->node, "onFailure") == NULL)
        set_member(job, FAILURES, "onFailure", lp_json_text("block"));
}

void
lp_mend_hooks(const LpSetup *setup, const cJSON *report, GPtrArray *changes)
{
    static const struct {
        const char *cause;
        void (*mend)(const Job *job);
    } cures[] = {
        { "matcher", mend_matcher },
        { "no-run-bit", mend_run_bit },
        { "ignored-refusal", mend_refusal },
    };

    LP_EACH (const LpHook, hook, setup->hooks) {
        Job job = { hook, lp_find(lp_json_get(report, "layers"), "id", hook->id), changes };

        /* The report's corrections are for the registration that it describes. */
        if (job.layer == NULL || hook->source->scope == LP_SCOPE_PLUGIN ||
            (lp_is(job.layer, "cause", "matcher") && !lp_is(job.layer, "matcher", hook->matcher)))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(cures); i++)
            if (lp_is(job.layer, "state", "dead") && lp_is(job.layer, "cause", cures[i].cause))
                cures[i].mend(&job);
        mend_faults(&job);
    }
}
