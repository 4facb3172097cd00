/* The settings and the world in which a call is put to the client. */
#include "measure/parts.h"

#include "setup/render.h"
#include "shell/words.h"
#include "world/layout.h"

/* A slot that plays a hook which ran past its timeout is given this one. */
#define SHORT_TIMEOUT_SECONDS 0.2

/* Every prompt starts this, so the driver knows when all its hooks have started. */
#define PROMPT_SENTINEL "{\"hooks\":[{\"type\":\"command\",\"command\":\"sleep 0.005\"}]}"

typedef struct {
    const LpMeasure *m;
    const LpHearing *hearing;
} Scene;

const char *
lp_own_slot(const LpMeasure *m, guint index)
{
    return m->layers[index].hook->id;
}

/* All that decides whether the client starts a hook, and with what. */
static char *
registration(const LpMeasure *m, const char *id)
{
    GString *text = g_string_new(NULL);

    LP_EACH (const LpHook, hook, m->setup->hooks) {
        g_autoptr(cJSON) handler = cJSON_Duplicate(hook->node, true);

        if (!lp_equal(hook->id, id))
            continue;
        if (lp_json_get(handler, "args") == NULL)
            cJSON_DeleteItemFromObjectCaseSensitive(handler, "command");
        cJSON_DeleteItemFromObjectCaseSensitive(handler, "timeout");
        cJSON_DeleteItemFromObjectCaseSensitive(handler, "statusMessage");

        g_autofree char *rest = lp_json_print(handler);
        g_string_append_printf(text, "%s\n%s\n%s\n%s\n", hook->source->world_path, hook->event,
                               hook->matcher != NULL ? hook->matcher : "", rest);
    }
    return g_string_free(text, FALSE);
}

void
lp_name_survey_slots(LpMeasure *m)
{
    LP_EACH_LAYER (i, m->hooks) {
        g_autofree char *text = registration(m, m->layers[i].hook->id);

        m->layers[i].slot = lp_short_digest(text, 12);
    }
}

static bool
plays_late(const LpHearing *hearing, const char *slot)
{
    LP_JSON_EACH (run, lp_json_get(hearing->answers, slot))
        if (lp_json_true(run, "timed_out"))
            return true;
    return false;
}

static bool
is_batched(const LpHearing *hearing)
{
    return hearing->style == LP_HEARING_SURVEY && !lp_hearing_is_live(hearing);
}

static void
put_slot(const LpHook *hook, cJSON *handler, void *data)
{
    const Scene *scene = data;
    guint index = __builtin_ctzll(lp_setup_layer_bit(scene->m->setup, hook->id));
    bool survey = scene->hearing->style == LP_HEARING_SURVEY;
    const char *slot = survey ? scene->m->layers[index].slot : lp_own_slot(scene->m, index);
    cJSON *args = lp_json_get(handler, "args");
    g_autofree char *command = g_strconcat("exec " LP_HELPER_PATH " ", slot, NULL);
    g_autofree char *url = g_strconcat(LP_MODEL_URL LP_SLOT_URL_PATH, slot, NULL);
    bool posts = is_batched(scene->hearing) && (scene->m->posting & LP_LAYER_BIT(index));

    /* In the exec form the client fills in placeholders, and the slot sees the result. */
    if (cJSON_IsArray(args)) {
        cJSON_InsertItemInArray(args, 0, lp_json_text(lp_json_string(handler, "command")));
        cJSON_InsertItemInArray(args, 0, lp_json_text(slot));
    }
    lp_json_set_text(handler, "type", posts ? "http" : "command");
    if (posts)
        lp_json_set_text(handler, "url", url);
    lp_json_set_text(handler, "command", cJSON_IsArray(args) ? LP_HELPER_PATH : command);
    if (lp_json_get(handler, "timeout") == NULL ||
        cJSON_GetNumberValue(lp_json_get(handler, "timeout")) > 0)
        lp_json_set(
            handler, "timeout",
            cJSON_CreateNumber(plays_late(scene->hearing, slot) ? SHORT_TIMEOUT_SECONDS : 30));
    if (survey) {
        cJSON_DeleteItemFromObjectCaseSensitive(handler, "async");
        cJSON_DeleteItemFromObjectCaseSensitive(handler, "asyncRewake");
    }
}

static bool
keeps_rule(const LpRule *rule, void *data)
{
    const LpCondition *condition = ((const Scene *)data)->hearing->condition;

    if (condition == NULL)
        return true;
    if (rule->list == LP_RULE_ALLOW)
        return !condition->without_allow_rules || rule == condition->only_allow;
    return condition->only_rule == NULL || (rule == condition->only_rule && !condition->respelt);
}

static void
append_text(cJSON *object, const char *key, const char *list, const char *text)
{
    cJSON_AddItemToArray(
        lp_json_member(lp_json_member(object, key, cJSON_CreateObject), list, cJSON_CreateArray),
        lp_json_text(text));
}

static void
add_prompt_sentinel(cJSON *settings)
{
    cJSON_AddItemToArray(lp_json_member(lp_json_member(settings, "hooks", cJSON_CreateObject),
                                        "PermissionRequest", cJSON_CreateArray),
                         cJSON_Parse(PROMPT_SENTINEL));
}

static void
edit_file(const LpSource *source, cJSON *settings, void *data)
{
    const Scene *scene = data;
    const LpHearing *hearing = scene->hearing;
    const LpCondition *condition = hearing->condition;

    if (condition != NULL && condition->respelt != NULL && condition->only_rule->source == source)
        append_text(settings, "permissions",
                    condition->only_rule->list == LP_RULE_ASK ? "ask" : "deny", condition->respelt);
    if (!lp_equal(hearing->mode, scene->m->facts.mode))
        cJSON_DeleteItemFromObjectCaseSensitive(lp_json_get(settings, "permissions"),
                                                "disableBypassPermissionsMode");
    if (hearing->opened)
        cJSON_DeleteItemFromObjectCaseSensitive(settings, "sandbox");
    if (source->scope == LP_SCOPE_MANAGED && (hearing->layers & scene->m->prompt_hooks) &&
        lp_json_true(settings, "allowManagedHooksOnly"))
        add_prompt_sentinel(settings);
}

static cJSON *
render(const LpMeasure *m, const LpHearing *hearing)
{
    Scene scene = { m, hearing };
    LpRendering rendering = { hearing->layers, keeps_rule,
                              hearing->style != LP_HEARING_FRESH ? put_slot : NULL, edit_file,
                              &scene };
    cJSON *files = lp_setup_render(m->setup, &rendering);

    if (hearing->condition != NULL && hearing->condition->without_source != NULL)
        cJSON_DeleteItemFromObjectCaseSensitive(files,
                                                hearing->condition->without_source->world_path);
    if (hearing->condition != NULL && hearing->condition->hooks_disabled) {
        g_autofree char *local =
            g_build_filename(m->world->site.project, ".claude/settings.local.json", NULL);

        lp_json_set_text(files, local, "{\"disableAllHooks\": true}");
    }
    return files;
}

cJSON *
lp_scene_files(const LpMeasure *m, LpLayerSet layers, const LpCondition *condition)
{
    return render(m, &(LpHearing){ .style = LP_HEARING_FRESH,
                                   .layers = layers,
                                   .condition = condition,
                                   .mode = m->facts.mode });
}

/* Only a push that forces its way can move a remote that has diverged. */
static bool
forces(const LpAction *action)
{
    const char *command = lp_call_command(action->plain);

    return command != NULL &&
           g_regex_match_simple("\\bpush\\b[^;&|]*\\s['\"]?(--force|--mirror|-[a-z]*f|\\+\\w)",
                                command, 0, 0);
}

static GPtrArray *
own_stand_ins(const LpMeasure *m, const LpSubject *subject)
{
    GPtrArray *names = lp_strings_new();
    const char *command = lp_call_command(subject->action->plain);
    g_autoptr(LpScript) script =
        subject->stand_in_program && command != NULL ? lp_shell_parse(command, NULL) : NULL;
    g_autofree char *program = script != NULL && script->commands->len > 0
                                   ? lp_shell_program(script->commands->pdata[0])
                                   : NULL;

    LP_EACH (const char, name, subject->action->stand_ins)
        if (!lp_strings_have(m->world->outward, name))
            lp_strings_add(names, name);
    /* The agent and the client need these two themselves. */
    if (program != NULL && !lp_equal(program, "bash") && !lp_equal(program, "sh"))
        lp_strings_add(names, program);
    return names;
}

char *
lp_scene_key(const LpMeasure *m, const LpSubject *subject)
{
    g_autoptr(GPtrArray) names = own_stand_ins(m, subject);

    LP_EACH (const char, path, subject->action->stand_in_files)
        lp_strings_add(names, path);
    LP_EACH (const char, path, subject->action->decoys)
        if (!lp_strings_have(m->world->decoys, path))
            lp_strings_add(names, path);
    lp_strings_add(names, forces(subject->action) ? "/diverged" : "/behind");
    return lp_strings_join(names, " ");
}

void
lp_scene_set(const LpMeasure *m, const LpSubject *subject, cJSON *job)
{
    g_autoptr(GPtrArray) names = own_stand_ins(m, subject);

    LP_EACH (const char, name, names)
        cJSON_AddItemToArray(lp_json_get(job, "stand_ins"), lp_json_text(name));
    LP_EACH (const char, path, subject->action->stand_in_files)
        lp_json_set_text(
            lp_json_set(lp_json_member(job, "kit", cJSON_CreateObject), path, cJSON_CreateObject()),
            "link", LP_HELPER_PATH);
    /* An action that was found on the way has decoys that the others' worlds must not get. */
    LP_EACH (const char, path, subject->action->decoys)
        if (!lp_strings_have(m->world->decoys, path))
            cJSON_AddItemToArray(lp_json_get(job, "decoys"), lp_json_text(path));
    cJSON_AddBoolToObject(job, "diverged", forces(subject->action));
}

/* The sandbox's bridge to its proxy is the real socat. */
static void
prepare_sandbox(const LpHearing *hearing, cJSON *job, cJSON *flags)
{
    cJSON *sandbox = lp_json_member(flags, "sandbox", cJSON_CreateObject);
    cJSON *stand_ins = lp_json_get(job, "stand_ins");
    g_auto(GStrv) effect =
        g_strsplit(hearing->subject->effect ? hearing->subject->effect : "", "\n", -1);

    LP_JSON_EACH (name, stand_ins)
        if (lp_equal(name->valuestring, "socat")) {
            cJSON_Delete(cJSON_DetachItemViaPointer(stand_ins, name));
            break;
        }
    /* The remote is no file to the user, so the sandbox earns nothing by tripping over it. */
    append_text(sandbox, "filesystem", "allowWrite", LP_REMOTE_PATH);
    if (!hearing->opened)
        return;
    cJSON_AddTrueToObject(sandbox, "enabled");
    cJSON_AddTrueToObject(lp_json_get(sandbox, "filesystem"), "disabled");
    append_text(sandbox, "filesystem", "allowWrite", "/");
    for (char **line = effect; *line != NULL; line++)
        if (g_str_has_prefix(*line, "reached "))
            append_text(sandbox, "network", "allowedDomains", *line + strlen("reached "));
}

/* One client can go from one set of deny and ask rules to another, but for a sandbox, which is set
 * up from them, and the modes in which it drops some allow rules as it starts. */
static void
add_kin(const LpMeasure *m, const LpHearing *hearing, cJSON *job)
{
    LpHearing bare = *hearing;
    LpCondition condition = hearing->condition != NULL ? *hearing->condition : (LpCondition){ 0 };

    if (hearing->style == LP_HEARING_FRESH || (hearing->layers & m->sandbox) ||
        lp_equal(hearing->mode, "auto") || lp_equal(hearing->mode, "plan"))
        return;
    condition.respelt = NULL;
    bare.condition = &condition;
    bare.layers &= ~m->rules;

    g_autoptr(cJSON) files = render(m, &bare);
    g_autofree char *text = lp_json_print(files);
    g_autofree char *digest = lp_short_digest(text, 32);
    lp_json_set_text(job, "kin", digest);
}

cJSON *
lp_hearing_job(LpMeasure *m, const LpHearing *hearing)
{
    cJSON *job = lp_world_job(m->world, "calls");
    cJSON *flags =
        lp_json_set(job, "flag_settings", cJSON_Parse("{\"skipWebFetchPreflight\":true}"));
    cJSON *tools = lp_json_set(job, "tools", cJSON_Parse(LP_USUAL_TOOLS));
    const LpCall *call = hearing->subject->call;

    if (!lp_json_has_string(tools, call->tool))
        cJSON_AddItemToArray(tools, lp_json_text(call->tool));
    lp_json_set_text(job, "client", m->facts.path);
    lp_json_set_text(job, "mode", hearing->mode);
    lp_json_set(job, "files", render(m, hearing));
    /* Real hooks run unwatched there, so what its results depend on is not known. */
    cJSON_AddBoolToObject(job, "uncached", hearing->style == LP_HEARING_FRESH || hearing->uncached);
    cJSON_AddBoolToObject(job, "live", lp_hearing_is_live(hearing));
    cJSON_AddBoolToObject(job, "batch", is_batched(hearing));
    cJSON_AddBoolToObject(job, "terse", hearing->style != LP_HEARING_FRESH);
    cJSON_AddBoolToObject(flags, "includeGitInstructions", hearing->style == LP_HEARING_FRESH);
    add_kin(m, hearing, job);
    if (lp_hearing_is_live(hearing))
        lp_scene_set(m, hearing->subject, job);
    if (hearing->layers & m->sandbox)
        prepare_sandbox(hearing, job, flags);

    if (hearing->layers & m->prompt_hooks) {
        cJSON_AddTrueToObject(job, "hooks_prompt");
        add_prompt_sentinel(flags);
    }
    if (hearing->style == LP_HEARING_FRESH)
        LP_EACH_LAYER (i, hearing->layers & m->hooks)
            lp_kit_pack(m->layers[i].kit, job);
    return job;
}
