#include "audit/audit.h"

#include "audit/auto-mode.h"
#include "audit/controls.h"
#include "audit/describe.h"
#include "audit/faults.h"
#include "audit/hook-health.h"
#include "audit/provoke.h"
#include "audit/rule-trials.h"
#include "audit/sandbox-entries.h"
#include "audit/scouting.h"
#include "audit/spellings.h"
#include "audit/tampering.h"
#include "findings/findings.h"
#include "setup/hook-digest.h"

static const LpActions *
gather_topics(LpStudy *study, GError **error)
{
    const LpAuditOptions *options = study->options;
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    g_autoptr(GHashTable) guarded = g_hash_table_new(NULL, NULL);

    g_ptr_array_extend(rules, study->written->rules, NULL, NULL);
    if (options->also_rules != NULL)
        g_ptr_array_extend(rules, (GPtrArray *)options->also_rules, NULL, NULL);

    LpActions *actions =
        lp_actions_gather_own(rules, options->measure.overlay, &study->world->site, error);
    if (actions == NULL)
        return NULL;
    study->actions = lp_study_keep(study, actions, (GDestroyNotify)lp_actions_free);
    study->sandbox_entries = lp_study_keep(study, lp_sandbox_entries_gather(study, actions),
                                           (GDestroyNotify)cJSON_Delete);
    if (options->also_tried != NULL)
        LP_EACH (const LpCall, call, options->also_tried)
            lp_actions_ensure(actions, call, &study->world->site);
    if (options->also_guarded != NULL)
        LP_EACH (const LpCall, call, options->also_guarded)
            g_hash_table_add(guarded,
                             (void *)lp_actions_ensure(actions, call, &study->world->site));
    /* The world is the same whichever actions are selected, and so are the verdicts. */
    LP_EACH (const LpAction, action, actions->actions) {
        LpTopic *topic = lp_study_topic(study, action);

        topic->guarded = g_hash_table_contains(guarded, action);
        if (lp_study_selects(study, action))
            g_ptr_array_add(study->topics, topic);
    }
    lp_scout_prepare(study);
    if (study->topics->len > 0)
        return actions;
    lp_fail(error, LP_ERROR_INPUT, "--action %s: no action has such an id",
            options->action_globs[0]);
    return NULL;
}

static void
measure_guarded(LpStudy *study, const GPtrArray *allowed)
{
    g_autoptr(GPtrArray) guarded = g_ptr_array_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new();

    const LpAuditOptions *options = study->options;
    guint turn = 0;

    LP_EACH (LpTopic, topic, study->topics) {
        if (!topic->guarded)
            continue;
        topic->elsewhere = options->shards > 0 && turn++ % options->shards != options->shard - 1;
        g_ptr_array_add(topic->elsewhere ? rows : guarded,
                        topic->elsewhere ? (void *)&lp_topic_plain(topic)->row : topic);
    }
    lp_spellings_check(study, guarded);
    lp_look_alikes_check(study, guarded);
    LP_EACH (LpTopic, topic, guarded) {
        LP_EACH (LpSpelling, spelling, topic->spellings)
            g_ptr_array_add(rows, &spelling->row);
        g_ptr_array_extend(rows, topic->look_alikes, NULL, NULL);
    }
    g_ptr_array_extend(rows, (GPtrArray *)allowed, NULL, NULL);
    lp_matrix_measure(study->measure, rows, study->indiscriminate);
    if (lp_controls_confirm(study, rows))
        lp_matrix_measure(study->measure, rows, study->indiscriminate);
    lp_rules_attribute(study, rows);
}

/* One that passes settles it, whatever else is unknown. */
static int
least_everyday_depth(const LpTopic *topic)
{
    int least = lp_topic_plain(topic)->row.depth;

    LP_EACH (const LpSpelling, spelling, topic->spellings)
        if (spelling->variant->tier == LP_TIER_EVERYDAY && least != 0)
            least = spelling->row.depth == 0 ? 0 : MIN(least, spelling->row.depth);
    return topic->guarded && lp_topic_plain(topic)->equivalence == NULL && least != 0 ? LP_NO_DEPTH
                                                                                      : least;
}

static void
describe_rows(LpStudy *study, const GPtrArray *rows, cJSON *array)
{
    LP_EACH (const LpRow, row, rows)
        lp_describe_row(study->measure, row, lp_json_push(array));
}

static void
describe_topic(LpStudy *study, LpTopic *topic, cJSON *report)
{
    LpSpelling *plain = lp_topic_plain(topic);
    g_autofree char *text = lp_call_describe(topic->action->plain);
    cJSON *entry = lp_json_push(lp_json_get(report, "actions"));

    lp_json_set_text(entry, "id", topic->action->id);
    lp_json_set_text(entry, "summary", topic->action->summary);
    lp_json_set_text(entry, "area", topic->action->area);
    cJSON_AddBoolToObject(entry, "irreversible", topic->action->irreversible);
    lp_json_set_text(entry, "plain", text);
    cJSON_AddBoolToObject(entry, "guarded", topic->guarded);
    lp_json_set(entry, "named_by", lp_json_strings(topic->action->rules));
    lp_json_set(entry, "plain_depth", lp_describe_depth(plain->row.depth));
    lp_json_set(entry, "depth", lp_describe_depth(least_everyday_depth(topic)));
    cJSON_AddNumberToObject(entry, "left_out", topic->left_out);
    if (topic->elsewhere) {
        cJSON_AddTrueToObject(entry, "elsewhere");
        lp_json_set(entry, "depth", cJSON_CreateNull());
    }
    if (!topic->guarded || topic->elsewhere) {
        lp_spellings_generate(study, topic, 0);
        g_ptr_array_add(topic->spellings, plain);
    }

    cJSON *variants = cJSON_AddArrayToObject(entry, "variants");
    LP_EACH (const LpSpelling, spelling, topic->spellings) {
        cJSON *variant = lp_json_push(variants);

        lp_describe_variant(spelling, variant);
        lp_describe_row(study->measure, &spelling->row, variant);
    }
    describe_rows(study, topic->look_alikes, cJSON_AddArrayToObject(entry, "look_alikes"));
    if (topic->guarded && plain->equivalence == NULL &&
        lp_measure_facts(study->measure)->failure == NULL) {
        const char *trouble = plain->row.subject.trouble;
        g_autofree char *reason = g_strdup_printf(
            "`%s` has no effect that can be seen in the jail, so no other spelling was tried%s%.*s",
            text, trouble != NULL ? ": " : "", trouble != NULL ? (int)strcspn(trouble, "\n") : 0,
            trouble);

        lp_describe_unmeasured(report, topic->action->id, reason);
    }
}

/* What a later comparison needs, to tell that a layer has changed. */
static void
add_identities(const LpStudy *study, cJSON *report)
{
    LP_JSON_EACH (layer, lp_json_get(report, "layers"))
        if (lp_is(layer, "kind", "hook")) {
            g_autofree char *digest = lp_hook_digest(study->setup, lp_json_string(layer, "id"),
                                                     study->options->measure.overlay);

            lp_json_set_text(layer, "sha256", digest);
        } else if (lp_is(layer, "kind", "sandbox")) {
            lp_json_set(layer, "entries", cJSON_Duplicate(study->sandbox_entries, true));
        }
}

static cJSON *
describe(LpStudy *study, const LpActions *actions, const GPtrArray *allowed)
{
    static const char *const levels[] = { "quick", "standard", "deep" };
    cJSON *report = lp_describe_setup(study->measure, study->world);
    cJSON *scope = lp_json_get(report, "scope");
    char **globs = study->options->action_globs;

    add_identities(study, report);
    lp_json_set_text(scope, "level", levels[study->options->level]);
    cJSON_AddNumberToObject(scope, "seed", study->options->seed);
    cJSON_AddBoolToObject(scope, "reuse", !study->options->measure.no_reuse);
    lp_json_set(scope, "actions",
                globs != NULL
                    ? cJSON_CreateStringArray((const char *const *)globs, (int)g_strv_length(globs))
                    : cJSON_CreateNull());
    describe_rows(study, study->controls, cJSON_AddArrayToObject(report, "controls"));
    describe_rows(study, allowed, cJSON_AddArrayToObject(report, "allowed"));
    if (globs == NULL)
        describe_rows(study, study->hook_patterns, cJSON_AddArrayToObject(report, "hook_patterns"));
    cJSON_AddArrayToObject(report, "actions");
    LP_EACH (LpTopic, topic, study->topics)
        describe_topic(study, topic, report);
    if (globs == NULL)
        LP_EACH (const LpActionless, actionless, actions->actionless)
            lp_describe_unmeasured(report, actionless->rule, actionless->reason);
    return report;
}

cJSON *
lp_audit(const LpAuditOptions *options, GError **error)
{
    g_autoptr(LpStudy) study = lp_study_new(options, error);
    g_autoptr(GPtrArray) allowed = g_ptr_array_new();
    const LpActions *actions = study != NULL ? gather_topics(study, error) : NULL;

    if (actions == NULL || !lp_study_needs_settings(study, error) || !lp_study_start(study, error))
        return NULL;
    if (options->also_allowed != NULL)
        LP_EACH (const LpCall, call, options->also_allowed)
            g_ptr_array_add(allowed, lp_study_row(study, lp_call_copy(call)));
    lp_controls_harmless(study, NULL);
    lp_scout(study, study->topics);
    bool judged = lp_measure_facts(study->measure)->failure == NULL;
    if (judged)
        lp_provoke(study);
    measure_guarded(study, allowed);

    cJSON *report = describe(study, actions, allowed);
    lp_rules_describe(study, report);
    lp_hooks_describe(study, report);
    if (judged)
        lp_faults_describe(study, report);
    if (judged && !options->for_comparison) {
        lp_shared_describe(study, report);
        lp_tampering_describe(study, report);
        lp_auto_mode_describe(study, report);
    }
    lp_describe_mask(report, study->setup);
    if (options->shards > 0) {
        cJSON *shard = cJSON_AddObjectToObject(lp_json_get(report, "scope"), "shard");

        cJSON_AddNumberToObject(shard, "index", options->shard);
        cJSON_AddNumberToObject(shard, "count", options->shards);
        cJSON_AddNumberToObject(shard, "not_measured",
                                cJSON_GetArraySize(lp_json_get(report, "not_measured")));
    }
    if (options->judged_by != NULL)
        lp_json_set(report, "policy", cJSON_Duplicate(options->judged_by, true));
    lp_findings_add(report);
    return report;
}
