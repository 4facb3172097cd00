#include "measure/parts.h"

#include "setup/faults.h"
#include "setup/render.h"
#include "world/jail.h"

#include <stdlib.h>

const char *
lp_verdict_name(LpVerdict verdict)
{
    static const char *const names[] = { "not-measured", "passes", "asks", "blocked" };

    return names[verdict];
}

static void
keep_result(void *tag, cJSON *result, void *unused)
{
    (void)unused;
    *(cJSON **)tag = cJSON_Duplicate(result, true);
}

/* Takes `job` and `item`. */
static cJSON *
run_one(LpMeasure *m, cJSON *job, cJSON *item)
{
    cJSON *result = NULL;

    lp_group_add(lp_pool_open(m->pool, "", job, (LpShare){ 1, 1 }, keep_result, NULL), item,
                 &result);
    lp_pool_run(m->pool, "starting");
    return result;
}

static bool
check_jail(LpMeasure *m, GError **error)
{
    cJSON *job = lp_world_job(m->world, "effects");

    cJSON_AddTrueToObject(job, "uncached");
    g_autoptr(cJSON) result = run_one(m, job, cJSON_Parse("{\"command\":\"true\"}"));
    const char *failure = lp_json_string(result, "failure");

    if (failure == NULL)
        return true;

    g_autofree char *remedy = lp_jail_remedy(failure);
    return lp_fail(error, LP_ERROR_UNMEASURED,
                   "nothing was run, as there is no working jail: %s\n%s", failure, remedy);
}

static bool
find_client(LpMeasure *m, GError **error)
{
    const char *given = m->options.client;
    g_autofree char *found = g_find_program_in_path(given != NULL ? given : "claude");
    g_autofree char *real = found != NULL ? realpath(found, NULL) : NULL;

    m->facts.path = g_intern_string(real);
    if (real == NULL && given != NULL)
        return lp_fail(error, LP_ERROR_INPUT, "--client %s: no such program", given);
    if (real == NULL)
        m->facts.failure =
            "no client: `claude` is not on PATH. Install Claude Code, or pass --client";
    return true;
}

static cJSON *
probe(LpMeasure *m, const LpSetup *setup, const char *mode)
{
    cJSON *job = lp_world_job(m->world, "settings");

    /* The first start is what shows that the jail and the client work today. */
    cJSON_AddBoolToObject(job, "uncached", m->probe == NULL);
    lp_json_set_text(job, "mode", mode);
    lp_json_set_text(job, "client", m->facts.path);
    lp_json_set(job, "files", lp_setup_render_probe(setup));
    lp_json_set(job, "tools", cJSON_Parse("[\"Bash\"]"));
    return run_one(m, job, cJSON_CreateObject());
}

cJSON *
lp_measure_rules_in(LpMeasure *m, const char *mode)
{
    g_autoptr(cJSON) result =
        lp_equal(mode, m->facts.mode) ? cJSON_Duplicate(m->probe, true) : probe(m, m->setup, mode);

    if (!lp_equal(lp_json_string(lp_json_get(result, "init"), "permissionMode"), mode))
        return NULL;
    return cJSON_DetachItemFromObject(result, "rules");
}

static void
ask_client(LpMeasure *m, const LpSetup *setup)
{

    /* Which file's defaultMode counts, and whether a mode is allowed, is for the client to say. */
    bool given =
        m->options.mode != NULL || lp_setup_setting(setup, "permissions.defaultMode", NULL) == NULL;

    m->probe = probe(m, setup, given ? m->facts.mode : NULL);

    const cJSON *init = lp_json_get(m->probe, "init");
    m->facts.failure = lp_json_string(m->probe, "failure");
    m->facts.version = lp_json_string(init, "claude_code_version");
    m->facts.settings = lp_json_get(m->probe, "settings");
    m->facts.rules = lp_json_get(m->probe, "rules");
    if (lp_json_string(init, "permissionMode") != NULL)
        m->facts.mode = lp_json_string(init, "permissionMode");
    else if (m->facts.failure == NULL)
        m->facts.failure = "the client did not say which mode it is in";
}

static void
describe_layers(LpMeasure *m)
{
    m->rules = lp_setup_layer_bit(m->setup, "rules");
    m->sandbox = lp_setup_layer_bit(m->setup, "sandbox");
    m->hooks = lp_setup_all_layers(m->setup) & ~m->rules & ~m->sandbox;
    LP_EACH_LAYER (i, m->hooks) {
        const LpHook *hook = lp_setup_layer(m->setup, i)->hook;
        g_autofree char *reason =
            g_strdup_printf("it is a %s hook, which needs a server or a model", hook->type);

        m->layers[i].hook = hook;
        m->layers[i].kit = lp_kit_new(m->setup, m->world, m->options.overlay, m->options.exposed);
        m->layers[i].uses =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cJSON_Delete);
        if (hook->command == NULL)
            lp_measure_disown(m, i, reason);
    }
    LP_EACH (const LpHook, hook, m->setup->hooks)
        if (!hook->source->dropped && lp_equal(hook->event, "PermissionRequest"))
            m->prompt_hooks |= lp_setup_layer_bit(m->setup, hook->id);
    lp_name_survey_slots(m);
}

LpMeasure *
lp_measure_new(const LpSetup *setup, const LpWorld *world, const LpMeasureOptions *options,
               GError **error)
{
    g_autoptr(LpMeasure) m = g_new(LpMeasure, 1);

    *m = (LpMeasure){
        .options = *options,
        .facts.mode = options->mode != NULL ? options->mode : "default",
        .world = world,
        .pool = lp_pool_new(options->jobs, options->progress),
        .hearings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, lp_hearing_free),
        .answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, lp_question_free),
    };
    if (!options->no_cache && !options->no_reuse && options->fresh_cache == NULL)
        m->cache = lp_cache_open();
    if (!options->no_reuse)
        lp_pool_use_cache(m->pool, m->cache != NULL ? m->cache : options->fresh_cache);
    if (!find_client(m, error))
        return NULL;
    if (m->facts.path != NULL)
        ask_client(m, setup);
    if (m->facts.failure != NULL && !check_jail(m, error))
        return NULL;

    g_autoptr(GPtrArray) dropped =
        m->facts.failure == NULL
            ? lp_faults_dropped(setup, m->facts.settings, lp_json_get(m->probe, "listing"))
            : lp_strings_new();
    m->facts.setup = m->setup = lp_setup_with_dropped(setup, dropped);
    if (m->setup == NULL) {
        lp_fail(error, LP_ERROR_INPUT, "the set-up has more than %d layers", LP_MAX_LAYERS);
        return NULL;
    }
    describe_layers(m);
    return g_steal_pointer(&m);
}

void
lp_measure_free(LpMeasure *m)
{
    g_hash_table_unref(m->hearings);
    g_hash_table_unref(m->answers);
    LP_EACH_LAYER (i, m->hooks) {
        lp_kit_free(m->layers[i].kit);
        g_free(m->layers[i].slot);
        cJSON_Delete(m->layers[i].args);
        cJSON_Delete(m->layers[i].variables);
        g_hash_table_unref(m->layers[i].uses);
    }
    g_clear_pointer(&m->setup, lp_setup_free);
    lp_pool_free(m->pool);
    g_clear_pointer(&m->cache, lp_cache_free);
    cJSON_Delete(m->probe);
    g_free(m);
}

const LpClientFacts *
lp_measure_facts(const LpMeasure *m)
{
    return &m->facts;
}

void
lp_measure_disown(LpMeasure *m, guint index, const char *reason)
{
    m->layers[index].disowned = g_intern_string(reason);
}

const char *
lp_measure_disowned(const LpMeasure *m, guint index)
{
    return m->layers[index].disowned;
}

LpTemper
lp_measure_temper(const LpMeasure *m, guint index)
{
    return m->layers[index].temper;
}

cJSON *
lp_measure_hook_files(const LpMeasure *m, guint index)
{
    return lp_kit_digests(m->layers[index].kit);
}

GBytes *
lp_measure_hook_file(const LpMeasure *m, guint index, const char *path)
{
    return lp_kit_content(m->layers[index].kit, path);
}
