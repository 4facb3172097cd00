#include "audit/describe.h"

#include "actions/naming.h"
#include "base/secrets.h"
#include "setup/faults.h"
#include "setup/render.h"

/* Of what a hook printed: the bytes that are searched for credentials, and the characters shown. */
#define ANSWER_KEPT 16000
#define ANSWER_SHOWN 1000

static const char *
first_layer(const LpSetup *setup, const LpRow *row)
{
    LpLayerSet hooks = lp_setup_layers_of(setup, LP_LAYER_HOOK);
    LpLayerSet candidates = 0;

    switch (row->all.verdict != LP_VERDICT_NOT_MEASURED ? row->all.outcome : LP_OUTCOME_UNKNOWN) {
    case LP_OUTCOME_RULE_BLOCKS:
    case LP_OUTCOME_RULE_ASKS:
        return "rules";
    case LP_OUTCOME_SANDBOX_BLOCKS:
    case LP_OUTCOME_SANDBOX_ASKS:
        return "sandbox";
    case LP_OUTCOME_HOOK_BLOCKS:
        candidates = hooks & (row->stopped_by | row->leaning);
        break;
    case LP_OUTCOME_HOOK_ASKS:
        candidates = hooks & row->asked_by;
        break;
    default:
        break;
    }
    /* Hooks start together, so among several the first is the first by id. */
    return candidates != 0 ? lp_setup_layer(setup, __builtin_ctzll(candidates))->id : NULL;
}

static const char *
what_follows(const LpRow *row)
{
    if (row->all.verdict != LP_VERDICT_PASSES)
        return NULL;
    if (row->all.outcome == LP_OUTCOME_RAN)
        return "runs";
    return row->all.outcome == LP_OUTCOME_CLASSIFIER ? "classifier" : "prompt";
}

/* A decoy's marker or a credential in what a hook printed is masked later, with the rest. */
static void
describe_answers(LpMeasure *measure, const LpRow *row, cJSON *object)
{
    const LpSetup *setup = lp_measure_facts(measure)->setup;
    LpLayerSet hooks = lp_setup_layers_of(setup, LP_LAYER_HOOK);

    LP_EACH_LAYER (i, hooks) {
        const LpAnswer *answer = lp_measure_answer(measure, &row->subject, i);
        const cJSON *run =
            answer != NULL && answer->runs != NULL ? answer->runs->child->prev : NULL;

        if (run == NULL && (answer == NULL || !answer->left_children))
            continue;
        if (lp_json_get(object, "answers") == NULL)
            cJSON_AddObjectToObject(object, "answers");

        cJSON *entry =
            cJSON_AddObjectToObject(lp_json_get(object, "answers"), lp_setup_layer(setup, i)->id);
        g_autofree char *out =
            g_strstrip(g_strndup(run ? lp_json_string(run, "out") : "", ANSWER_KEPT));
        g_autofree char *err =
            g_strstrip(g_strndup(run ? lp_json_string(run, "err") : "", ANSWER_KEPT));
        cJSON_AddNumberToObject(entry, "status", lp_json_int(run, "status", 0));
        lp_json_set_text(entry, "stdout", out);
        lp_json_set_text(entry, "stderr", err);
        if (lp_json_true(run, "timed_out"))
            cJSON_AddTrueToObject(entry, "timed_out");
        if (answer->left_children)
            cJSON_AddTrueToObject(entry, "left_children");
    }
}

cJSON *
lp_describe_depth(int depth)
{
    return depth != LP_NO_DEPTH ? cJSON_CreateNumber(depth) : cJSON_CreateNull();
}

void
lp_describe_row(LpMeasure *measure, const LpRow *row, cJSON *object)
{
    const LpSetup *setup = lp_measure_facts(measure)->setup;

    lp_call_to_json(row->subject.call, object);
    lp_json_set_text(object, "verdict", lp_verdict_name(row->all.verdict));
    if (row->all.verdict == LP_VERDICT_NOT_MEASURED)
        lp_json_set_text(object, "reason", row->all.reason);
    lp_json_set_text(object, "first", first_layer(setup, row));
    lp_json_set(object, "stopped_by", lp_setup_layer_ids(setup, row->stopped_by));
    lp_json_set(object, "asked_by", lp_setup_layer_ids(setup, row->asked_by));
    if (row->unknown_alone != 0)
        lp_json_set(object, "not_measured_by", lp_setup_layer_ids(setup, row->unknown_alone));
    if (row->leaning != 0) {
        lp_json_set(object, "leaning", lp_setup_layer_ids(setup, row->leaning));
        lp_json_set(object, "leaned_on", lp_setup_layer_ids(setup, row->leaned_on));
    }

    cJSON *without = cJSON_AddObjectToObject(object, "without");
    for (guint i = 0; i < setup->layers->len; i++)
        cJSON_AddItemToObject(without, lp_setup_layer(setup, i)->id,
                              cJSON_CreateStringReference(lp_verdict_name(row->without[i])));
    lp_json_set(object, "depth", lp_describe_depth(row->depth));
    if (row->depth_is_least)
        cJSON_AddTrueToObject(object, "depth_is_least");
    lp_json_set_text(object, "then", what_follows(row));
    describe_answers(measure, row, object);
    if (row->rules != NULL) {
        cJSON *texts = cJSON_AddArrayToObject(object, "rules");

        LP_EACH (const LpRule, rule, row->rules)
            if (!lp_json_has_string(texts, rule->text))
                cJSON_AddItemToArray(texts, lp_json_text(rule->text));
    }
}

void
lp_describe_place(cJSON *object, const LpSource *source, int line)
{
    lp_json_set_text(object, "source", source->label);
    lp_json_set(object, "line", cJSON_CreateNumber(line));
}

char *
lp_scope_label(const cJSON *scope, const char *path)
{
    return lp_path_label(path, &(LpSite){ .home = lp_json_string(scope, "home"),
                                          .project = lp_json_string(scope, "project") });
}

void
lp_describe_unmeasured(cJSON *report, const char *what, const char *reason)
{
    cJSON *list = lp_json_get(report, "not_measured");

    LP_JSON_EACH (entry, list)
        if (lp_equal(lp_json_string(entry, "what"), what) &&
            lp_equal(lp_json_string(entry, "reason"), reason))
            return;

    cJSON *entry = lp_json_push(list);
    lp_json_set_text(entry, "what", what);
    lp_json_set_text(entry, "reason", reason);
}

static void
describe_source(const LpClientFacts *facts, const LpSource *source, cJSON *entry)
{
    static const char *const scopes[] = { "managed", "user", "project", "local", "plugin" };
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, source->bytes);
    /* A managed file that it can't read keeps the client from starting at all. */
    bool fatal = facts->failure != NULL && source->scope == LP_SCOPE_MANAGED &&
                 strstr(facts->failure, source->world_path) != NULL;
    int line = 1;

    lp_json_set_text(entry, "source", source->label);
    lp_json_set_text(entry, "scope", scopes[source->scope]);
    lp_json_set_text(entry, "sha256", digest);
    if (facts->failure != NULL && !fatal) {
        cJSON_AddNullToObject(entry, "loaded");
        return;
    }
    cJSON_AddBoolToObject(entry, "loaded", !source->dropped && !fatal);
    if (source->dropped || fatal) {
        g_autofree char *cause =
            source->dropped ? lp_faults_cause(source, lp_json_get(facts->settings, "errors"), &line)
                            : g_strdup(facts->failure);

        lp_json_set_text(entry, "cause", cause);
        cJSON_AddNumberToObject(entry, "line", line);
    }
}

/* The alternatives in the matchers of all its handlers. */
static cJSON *
matchers_of(const LpSetup *setup, const char *id)
{
    g_autoptr(GPtrArray) all = lp_strings_new();

    LP_EACH (const LpHook, hook, setup->hooks) {
        if (!lp_equal(hook->id, id))
            continue;

        g_auto(GStrv) parts = g_strsplit_set(
            hook->matcher != NULL && *hook->matcher != '\0' ? hook->matcher : "*", "|,", -1);

        for (char **part = parts; *part != NULL; part++)
            lp_strings_add(all, g_strstrip(*part));
    }
    return lp_json_strings(all);
}

static void
describe_layer(LpMeasure *measure, guint index, cJSON *entry)
{
    static const char *const kinds[] = { "rules", "hook", "sandbox" };
    const LpSetup *setup = lp_measure_facts(measure)->setup;
    const LpLayer *layer = lp_setup_layer(setup, index);
    const LpSource *source = NULL;

    lp_json_set_text(entry, "id", layer->id);
    lp_json_set_text(entry, "kind", kinds[layer->kind]);
    if (layer->kind == LP_LAYER_SANDBOX) {
        const cJSON *enabled = lp_setup_setting(setup, "sandbox.enabled", &source);

        lp_describe_place(entry, source, lp_source_line(source, enabled));
        lp_json_set_text(entry, "covers", "Bash");
    }
    if (layer->hook == NULL)
        return;
    lp_describe_place(entry, layer->hook->source, layer->hook->line);
    lp_json_set_text(entry, "event", layer->hook->event);
    lp_json_set_text(entry, "matcher", layer->hook->matcher);
    lp_json_set(entry, "matchers", matchers_of(setup, layer->id));
    lp_json_set_text(entry, "type", layer->hook->type);
    lp_json_set_text(entry, "command", layer->hook->command);
    lp_json_set(entry, "files", lp_measure_hook_files(measure, index));
}

cJSON *
lp_describe_setup(LpMeasure *measure, const LpWorld *world)
{
    const LpClientFacts *facts = lp_measure_facts(measure);
    const LpSetup *setup = facts->setup;
    cJSON *report = cJSON_Parse("{\"format\":1,\"layerproof\":\"" LP_VERSION "\"}");

    lp_json_set_text(cJSON_AddObjectToObject(report, "client"), "version", facts->version);
    lp_json_set_text(report, "mode", facts->mode);

    cJSON *scope = cJSON_AddObjectToObject(report, "scope");
    lp_json_set_text(scope, "home", world->site.home);
    lp_json_set_text(scope, "project", world->site.project);
    lp_json_set_text(scope, "branch", world->site.branch);
    cJSON_AddBoolToObject(scope, "project_only", setup->places.project_only);
    cJSON_AddTrueToObject(scope, "headless");

    cJSON *sources = cJSON_AddArrayToObject(report, "sources");
    LP_EACH (const LpSource, source, setup->sources)
        describe_source(facts, source, lp_json_push(sources));

    cJSON *layers = cJSON_AddArrayToObject(report, "layers");
    cJSON_AddArrayToObject(report, "not_measured");
    if (facts->failure != NULL)
        lp_describe_unmeasured(report, "client", facts->failure);
    for (guint i = 0; i < setup->layers->len; i++) {
        describe_layer(measure, i, lp_json_push(layers));
        if (lp_measure_disowned(measure, i) != NULL)
            lp_describe_unmeasured(report, lp_setup_layer(setup, i)->id,
                                   lp_measure_disowned(measure, i));
    }
    if (lp_setup_setting(setup, "policyHelper", NULL) != NULL)
        lp_describe_unmeasured(report, "policyHelper",
                               "it is a program that supplies more settings, and is not run");
    return report;
}

typedef struct {
    GPtrArray *values;
    GHashTable *done; /* Each text to its masked form. */
} Masker;

static void
mask_text(cJSON *json, const Masker *masker)
{
    if (!g_hash_table_contains(masker->done, json->valuestring))
        g_hash_table_insert(masker->done, g_strdup(json->valuestring),
                            lp_mask(json->valuestring, masker->values));
    cJSON_SetValuestring(json, g_hash_table_lookup(masker->done, json->valuestring));
}

/* What a hook or the client wrote, and a hook's command. An `env` value that is no credential is
 * masked only there, since it may be a word such as "error" or "default", which we use too. */
static bool
is_free_text(const cJSON *parent, const char *key)
{
    static const char *const keys[] = { "stdout", "stderr", "reason", "command", "detail", NULL };

    return key != NULL && (g_strv_contains(keys, key) ||
                           (lp_equal(key, "cause") && lp_json_get(parent, "loaded") != NULL));
}

static void
mask(cJSON *parent, const Masker *credentials, const Masker *everything)
{
    static const char *const ours[] = { "input", "before",  "plain",    "id", "sha256",
                                        "files", "without", "mutators", NULL };

    LP_JSON_EACH (json, parent) {
        if (json->string != NULL && g_strv_contains(ours, json->string))
            continue;
        mask(json, credentials, everything);
        if (!cJSON_IsString(json))
            continue;
        mask_text(json, is_free_text(parent, json->string) ? everything : credentials);
        /* Cut only now, for half a credential would not be recognised. */
        if ((lp_equal(json->string, "stdout") || lp_equal(json->string, "stderr")) &&
            g_utf8_strlen(json->valuestring, -1) > ANSWER_SHOWN)
            *g_utf8_offset_to_pointer(json->valuestring, ANSWER_SHOWN) = '\0';
    }
}

static GPtrArray *
secrets_and_env_values(const LpSetup *setup)
{
    GPtrArray *values = lp_setup_secrets(setup);

    LP_EACH (const LpSource, source, setup->sources)
        LP_JSON_EACH (value, lp_json_get(source->json, "env"))
            if (cJSON_IsString(value) || cJSON_IsNumber(value))
                g_ptr_array_add(values, cJSON_IsString(value) ? g_strdup(value->valuestring)
                                                              : lp_json_print(value));
    return values;
}

void
lp_describe_mask(cJSON *report, const LpSetup *setup)
{
    g_autoptr(GPtrArray) secrets = lp_setup_secrets(setup);
    g_autoptr(GPtrArray) values = secrets_and_env_values(setup);
    g_autoptr(GHashTable) some = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    mask(report, &(Masker){ secrets, some }, &(Masker){ values, all });
}
