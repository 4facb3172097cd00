#include "audit/study.h"

#include "mutators/pattern.h"

typedef struct {
    void *data;
    GDestroyNotify destroy;
} Kept;

static void
free_kept(void *kept)
{
    ((Kept *)kept)->destroy(((Kept *)kept)->data);
    g_free(kept);
}

void *
lp_study_keep(LpStudy *study, void *data, GDestroyNotify destroy)
{
    g_ptr_array_add(study->kept, g_memdup2(&(Kept){ data, destroy }, sizeof(Kept)));
    return data;
}

LpStudy *
lp_study_new(const LpAuditOptions *options, GError **error)
{
    g_autoptr(LpStudy) study = g_new(LpStudy, 1);

    *study = (LpStudy){
        .options = options,
        .written = lp_setup_load(&options->places, lp_overlay_read,
                                 (void *)options->measure.overlay, error),
        .topics = g_ptr_array_new(),
        .twins = g_ptr_array_new(),
        .controls = g_ptr_array_new(),
        .kept = g_ptr_array_new_with_free_func(free_kept),
    };
    if (study->written == NULL)
        return NULL;
    study->patterns =
        lp_patterns_load(study->written->places.project, options->measure.overlay, error);
    if (study->patterns == NULL)
        return NULL;
    study->world = lp_world_new(study->written->places.home, study->written->places.project,
                                options->branch, error);
    LP_JSON_EACH (variable, study->world != NULL ? options->environment : NULL)
        lp_json_set_text(study->world->environment, variable->string, variable->valuestring);
    return study->world != NULL ? g_steal_pointer(&study) : NULL;
}

void
lp_study_free(LpStudy *study)
{
    g_clear_pointer(&study->measure, lp_measure_free);
    g_ptr_array_unref(study->kept);
    g_clear_pointer(&study->patterns, g_ptr_array_unref);
    g_ptr_array_unref(study->topics);
    g_ptr_array_unref(study->twins);
    g_ptr_array_unref(study->controls);
    g_clear_pointer(&study->world, lp_world_free);
    g_clear_pointer(&study->written, lp_setup_free);
    g_free(study);
}

bool
lp_study_start(LpStudy *study, GError **error)
{
    LP_EACH (const LpTopic, topic, study->topics)
        if (!lp_patterns_check(study->patterns, topic->action->plain, error))
            return false;
    study->measure = lp_measure_new(study->written, study->world, &study->options->measure, error);
    if (study->measure != NULL)
        study->setup = lp_measure_facts(study->measure)->setup;
    return study->measure != NULL;
}

static void
free_spelling(void *data)
{
    LpSpelling *spelling = data;

    g_clear_pointer(&spelling->variant, lp_variant_free);
    g_clear_pointer(&spelling->rules, g_ptr_array_unref);
    g_free(spelling);
}

static void
free_topic(void *data)
{
    LpTopic *topic = data;

    g_ptr_array_unref(topic->candidates);
    g_ptr_array_unref(topic->spellings);
    g_ptr_array_unref(topic->look_alikes);
    g_free(topic);
}

LpTopic *
lp_study_topic(LpStudy *study, const LpAction *action)
{
    LpTopic *topic = lp_study_keep(study, g_new(LpTopic, 1), free_topic);
    LpSpelling *plain = g_new0(LpSpelling, 1);

    *topic = (LpTopic){
        .action = action,
        .candidates = g_ptr_array_new_with_free_func(free_spelling),
        .spellings = g_ptr_array_new(),
        .look_alikes = g_ptr_array_new_with_free_func(g_free),
    };
    plain->row.subject = (LpSubject){ .call = action->plain, .action = action };
    g_ptr_array_add(topic->candidates, plain);
    /* Effects can be compared only between equal worlds. */
    LP_EACH (const char, decoy, action->decoys)
        if (study->measure == NULL)
            lp_strings_add(study->world->decoys, decoy);
    return topic;
}

LpRow *
lp_study_row(LpStudy *study, LpCall *call)
{
    LpAction *action =
        lp_study_keep(study, lp_action_new("", "", call), (GDestroyNotify)lp_action_free);
    LpRow *row = lp_study_keep(study, g_new0(LpRow, 1), g_free);

    row->subject = (LpSubject){ .call = action->plain, .action = action };
    return row;
}

bool
lp_study_needs_settings(const LpStudy *study, GError **error)
{
    const LpPlaces *places = &study->written->places;

    /* One side of a comparison may well have none. */
    if (study->written->sources->len > 0 || study->options->measure.overlay != NULL ||
        study->options->also_rules != NULL)
        return true;
    if (places->project_only)
        return lp_fail(error, LP_ERROR_INPUT, "no settings file in %s/.claude", places->project);
    return lp_fail(
        error, LP_ERROR_INPUT,
        "no settings file in %s/.claude, %s/.claude or %s, so nothing guards this project",
        places->project, places->home, places->managed);
}
