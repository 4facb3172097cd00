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
        .provocations = g_ptr_array_new(),
        .hook_patterns = g_ptr_array_new(),
        .others = g_ptr_array_new_with_free_func((GDestroyNotify)lp_measure_free),
        .controls = g_ptr_array_new(),
        .kept = g_ptr_array_new_with_free_func(free_kept),
    };
    if (study->written == NULL)
        return NULL;
    study->patterns =
        lp_patterns_load(study->written->places.project, options->measure.overlay, error);
    if (study->patterns == NULL)
        return NULL;
    study->world = lp_world_new(&study->written->places, options->branch, error);
    LP_JSON_EACH (variable, study->world != NULL ? options->environment : NULL)
        lp_json_set_text(study->world->environment, variable->string, variable->valuestring);
    return study->world != NULL ? g_steal_pointer(&study) : NULL;
}

void
lp_study_free(LpStudy *study)
{
    g_clear_pointer(&study->measure, lp_measure_free);
    g_ptr_array_unref(study->others);
    g_ptr_array_unref(study->provocations);
    g_ptr_array_unref(study->hook_patterns);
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

    lp_variant_free(spelling->variant);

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
    g_autoptr(LpCall) taken = call;
    LpAction *action = lp_study_keep(study, lp_action_from_call(taken, &study->world->site),
                                     (GDestroyNotify)lp_action_free);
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

    g_autofree char *user = lp_places_user_path(places, NULL);
    return lp_fail(error, LP_ERROR_INPUT,
                   "no settings file in %s/.claude, %s or %s, so nothing guards this project",
                   places->project, user, places->managed);
}

GPtrArray *
lp_study_rows(const LpStudy *study)
{
    GPtrArray *rows = g_ptr_array_new();

    LP_EACH (const LpTopic, topic, study->topics)
        g_ptr_array_add(rows, &lp_topic_plain(topic)->row);

    g_ptr_array_extend(rows, study->provocations, NULL, NULL);
    g_ptr_array_extend(rows, study->controls, NULL, NULL);
    return rows;
}

LpMeasure *
lp_study_measure_other(LpStudy *study, const LpSource *source, const cJSON *json,
                       const char *branch)
{
    const LpSite *site = &study->world->site;
    g_autofree char *text = source != NULL ? lp_document_print(json) : NULL;
    g_autoptr(GBytes) bytes = text != NULL ? g_bytes_new(text, strlen(text)) : NULL;
    LpSetup *setup = source != NULL ? lp_setup_with_file(study->written, source->path, bytes, NULL)
                                    : study->written;
    LpWorld *world =
        lp_world_new(&study->written->places, branch != NULL ? branch : site->branch, NULL);

    lp_study_keep(study, world, (GDestroyNotify)lp_world_free);
    if (setup == NULL)
        return NULL;
    if (source != NULL)
        lp_study_keep(study, setup, (GDestroyNotify)lp_setup_free);
    LP_EACH (const char, decoy, study->world->decoys)
        g_ptr_array_add(world->decoys, g_strdup(decoy));
    cJSON_Delete(world->environment);
    world->environment = cJSON_Duplicate(study->world->environment, true);

    LpMeasure *measure = lp_measure_new(setup, world, &study->options->measure, NULL);
    if (measure != NULL)
        g_ptr_array_add(study->others, measure);
    return measure != NULL && lp_measure_facts(measure)->failure == NULL ? measure : NULL;
}

bool
lp_study_selects(const LpStudy *study, const LpAction *action)
{
    for (char **glob = study->options->action_globs; glob != NULL && *glob != NULL; glob++)
        if (g_pattern_match_simple(*glob, action->id))
            return true;
    return study->options->action_globs == NULL;
}
