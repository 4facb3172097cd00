/* `explain` and `mutate`, which are about one call that the user gives. */
#include "audit/audit.h"

#include "audit/controls.h"
#include "audit/describe.h"
#include "audit/rule-trials.h"
#include "audit/spellings.h"
#include "shell/parse.h"

static LpTopic *
start_with(LpStudy *study, const LpCall *call, GError **error)
{
    LpAction *action = lp_action_from_call(call, &study->world->site);
    LpTopic *topic =
        lp_study_topic(study, lp_study_keep(study, action, (GDestroyNotify)lp_action_free));

    g_autoptr(LpActions) others = lp_actions_gather_own(
        study->written->rules, study->options->measure.overlay, &study->world->site, error);

    if (others == NULL)
        return NULL;
    /* The call may reach a guarded file in a way that can't be read off it, as a script does. */
    LP_EACH (const LpAction, other, others->actions)
        LP_EACH (const char, decoy, other->decoys)
            lp_strings_add(study->world->decoys, decoy);
    g_ptr_array_add(study->topics, topic);
    return lp_study_start(study, error) ? topic : NULL;
}

cJSON *
lp_explain(const LpAuditOptions *options, const LpCall *call, GError **error)
{
    g_autoptr(LpStudy) study = lp_study_new(options, error);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    LpTopic *topic = study != NULL && lp_study_needs_settings(study, error)
                         ? start_with(study, call, error)
                         : NULL;

    if (topic == NULL)
        return NULL;

    LpSpelling *plain = lp_topic_plain(topic);
    g_ptr_array_add(rows, &plain->row);
    lp_spellings_check_plain(study, study->topics);
    lp_spellings_generate(study, topic, 0);
    lp_controls_harmless(study, &plain->row);
    lp_matrix_measure(study->measure, rows, study->indiscriminate);
    if (lp_controls_confirm(study, rows))
        lp_matrix_measure(study->measure, rows, study->indiscriminate);

    lp_rules_attribute(study, rows);

    cJSON *report = lp_describe_setup(study->measure, study->world);
    g_auto(GStrv) effect = g_strsplit(plain->row.subject.effect, "\n", -1);
    lp_describe_variant(plain, report);
    lp_describe_row(study->measure, &plain->row, report);
    cJSON *places = cJSON_AddArrayToObject(report, "rule_places");
    for (guint i = 0; plain->row.rules != NULL && i < plain->row.rules->len; i++) {
        const LpRule *rule = plain->row.rules->pdata[i];
        cJSON *place = lp_json_push(places);

        lp_json_set_text(place, "rule", rule->text);
        lp_describe_place(place, rule->source, rule->line);
    }
    lp_json_set(report, "idle", lp_setup_layer_ids(study->setup, plain->row.idle));
    for (char **line = effect; *line != NULL; line++)
        g_strdelimit(*line, "\x1f", ' ');
    lp_json_set(report, "effect",
                cJSON_CreateStringArray((const char *const *)effect, (int)g_strv_length(effect)));
    lp_describe_mask(report, study->setup);
    return report;
}

static void
list_candidates(const LpTopic *topic, cJSON *listing)
{
    cJSON *kept = cJSON_AddArrayToObject(listing, "variants");
    cJSON *rejected = cJSON_AddArrayToObject(listing, "rejected");

    LP_EACH (const LpSpelling, spelling, topic->candidates) {
        if (spelling->row.subject.effect == NULL)
            continue;

        cJSON *entry = lp_json_push(spelling->equivalence != NULL ? kept : rejected);

        lp_describe_variant(spelling, entry);
        lp_json_set_text(entry, "explanation", spelling->variant->explanation);
    }
    cJSON_AddNumberToObject(listing, "left_out", topic->left_out);
}

cJSON *
lp_mutate(const LpAuditOptions *options, const LpCall *call, GError **error)
{
    g_autoptr(LpStudy) study = lp_study_new(options, error);
    LpTopic *topic = study != NULL ? start_with(study, call, error) : NULL;

    if (topic == NULL)
        return NULL;
    lp_spellings_check_plain(study, study->topics);
    if (lp_topic_plain(topic)->equivalence == NULL) {
        const char *trouble = lp_topic_plain(topic)->row.subject.trouble;

        lp_fail(error, LP_ERROR_UNMEASURED,
                "the call has no effect that can be seen in the jail, so no spelling can be shown "
                "to do the same%s%s",
                trouble != NULL ? ": " : "", trouble != NULL ? trouble : "");
        return NULL;
    }
    lp_spellings_check(study, study->topics);

    cJSON *listing = cJSON_CreateObject();
    list_candidates(topic, listing);

    cJSON *notes = cJSON_AddArrayToObject(listing, "notes");
    g_autoptr(GError) syntax = NULL;
    g_autoptr(LpScript) script =
        lp_call_command(call) ? lp_shell_parse(lp_call_command(call), &syntax) : NULL;
    if (syntax != NULL) {
        g_autofree char *note =
            g_strconcat("only whole-command mutators apply: ", syntax->message, NULL);

        cJSON_AddItemToArray(notes, lp_json_text(note));
    }
    if (lp_measure_facts(study->measure)->failure != NULL)
        cJSON_AddItemToArray(notes,
                             lp_json_text("with no working client, only Bash calls were checked"));
    return listing;
}
