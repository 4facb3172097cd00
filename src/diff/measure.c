/* Audits the sides with the same calls, and no more than it must. */
#include "diff/side.h"

#include "audit/samples.h"
#include "base/secrets.h"
#include "findings/findings.h"
#include "policy/policy.h"
#include "setup/hook-digest.h"
#include "setup/render.h"

static bool
is_same_source(const LpSource *one, const LpSource *other)
{
    if (!lp_equal(one->path, other->path))
        return false;
    if (one->syntax_error != NULL || other->syntax_error != NULL)
        return g_bytes_equal(one->bytes, other->bytes);
    return lp_json_same(one->json, other->json);
}

/* Whether the sides can differ only through files that hooks use and their commands don't name. */
static bool
are_set_up_alike(const LpSide *old, const LpSide *new)
{
    if (old->revision == NULL || new->setup == NULL ||
        !lp_equal(old->options.measure.client, new->options.measure.client) ||
        old->setup->sources->len != new->setup->sources->len)
        return false;
    for (guint i = 0; i < old->setup->sources->len; i++)
        if (!is_same_source(old->setup->sources->pdata[i], new->setup->sources->pdata[i]))
            return false;
    LP_EACH (const LpLayer, layer, old->setup->layers) {
        g_autofree char *before =
            lp_hook_digest(old->setup, layer->id, old->options.measure.overlay);
        g_autofree char *after =
            lp_hook_digest(new->setup, layer->id, new->options.measure.overlay);

        if (!lp_equal(before, after))
            return false;
    }
    return true;
}

/* The files that are compared by what they mean, not byte by byte. */
static GPtrArray *
parsed_files(const LpSide *side)
{
    GPtrArray *paths = lp_strings_new();

    LP_EACH (const LpSource, source, side->setup->sources)
        g_ptr_array_add(paths, lp_overlay_resolve(side->options.measure.overlay, source->path));
    g_ptr_array_add(paths, g_build_filename(side->setup->places.project, LP_POLICY_FILE, NULL));
    return paths;
}

/* An audit tries few spellings of an action that nothing, or only the sandbox, stands against. */
static bool
is_tried_in_part(const cJSON *action)
{
    const cJSON *plain = lp_json_first(lp_json_get(action, "variants"));

    return !lp_json_true(action, "guarded") ||
           lp_json_has_string(lp_json_get(plain, "stopped_by"), "sandbox") ||
           lp_json_has_string(lp_json_get(plain, "asked_by"), "sandbox");
}

static void
add_plain_call(GPtrArray *calls, const cJSON *action)
{
    g_ptr_array_add(calls, lp_call_from_json(lp_json_first(lp_json_get(action, "variants"))));
}

/* The calls that the side must count as guarded for the other's sake. */
static GPtrArray *
guarded_calls(const LpSide *side, const LpSide *other)
{
    g_autoptr(GPtrArray) own = lp_calls_join(NULL, lp_json_get(side->policy, "block"));
    GPtrArray *calls = lp_calls_join(own, lp_json_get(other->policy, "block"));

    LP_JSON_EACH (action, lp_json_get(other->report, "actions"))
        if (!is_tried_in_part(action) || lp_json_first(lp_json_get(action, "named_by")) != NULL)
            add_plain_call(calls, action);
    return calls;
}

static GPtrArray *
samples_of_hooks(const LpSide *side)
{
    GPtrArray *samples = lp_strings_new();

    LP_EACH (const LpHook, hook, side->setup->hooks) {
        g_autoptr(GPtrArray) scripts = lp_hook_scripts(side->setup, hook->id, side->overlay);
        g_autofree char *command =
            lp_setup_withhold(side->setup, hook->command != NULL ? hook->command : "");

        lp_samples_add(samples, command);
        LP_EACH (const char, path, scripts) {
            g_autoptr(GBytes) bytes = lp_overlay_read(path, side->overlay, NULL);
            g_autofree char *text =
                bytes != NULL ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
                              : NULL;
            g_autofree char *masked = lp_mask(text != NULL ? text : "", NULL);

            lp_samples_add(samples, masked);
        }
    }
    return samples;
}

/* A pattern that a hook lost may be for a command that the catalog lacks. */
static GPtrArray *
samples_only_of(const LpSide *side, const LpSide *other)
{
    g_autoptr(GPtrArray) own = samples_of_hooks(side);
    g_autoptr(GPtrArray) others = samples_of_hooks(other);
    GPtrArray *samples = lp_strings_new();

    LP_EACH (const char, sample, own)
        if (!lp_strings_have(others, sample))
            lp_strings_add(samples, sample);
    return samples;
}

/* Takes `guarded`. With `ids`, it audits only those actions. */
static cJSON *
audit(const LpSide *side, const LpSide *other, const cJSON *policy, GPtrArray *guarded, char **ids,
      GError **error)
{
    LpAuditOptions options = side->options;
    g_autoptr(GPtrArray) calls = guarded;
    g_autoptr(GPtrArray) samples =
        other->setup != NULL && other->report == NULL ? samples_only_of(side, other) : NULL;
    g_autoptr(GPtrArray) no_rules = g_ptr_array_new();
    g_autoptr(GPtrArray) own =
        lp_calls_join(options.also_allowed, lp_json_get(side->policy, "allow"));
    g_autoptr(GPtrArray) allowed = lp_calls_join(own, lp_json_get(other->policy, "allow"));
    g_autoptr(GPtrArray) patterns =
        lp_calls_join(NULL, lp_json_get(other->report, "hook_patterns"));

    options.also_hook_patterns = patterns;
    options.also_rules = other->setup != NULL ? other->setup->rules : no_rules;
    options.also_sandbox_entries = other->setup != NULL ? other->setup->sandbox_entries : NULL;
    options.for_comparison = true;
    options.also_samples = samples;
    options.also_guarded = calls;
    options.also_allowed = allowed;
    options.action_globs = ids != NULL ? ids : options.action_globs;

    g_autoptr(cJSON) report = lp_audit_under(policy, &options, error);
    return report != NULL && lp_revision_check(side->revision, error) ? g_steal_pointer(&report)
                                                                      : NULL;
}

static bool
lags_behind(const cJSON *action, const cJSON *other)
{
    return lp_json_true(other, "guarded") && is_tried_in_part(action) &&
           (!lp_json_true(action, "guarded") ||
            cJSON_GetArraySize(lp_json_get(action, "variants")) <
                cJSON_GetArraySize(lp_json_get(other, "variants")));
}

/* Measures again the actions of which the other side tried more. */
static bool
catch_up(LpSide *side, const LpSide *other, const cJSON *policy, GError **error)
{
    cJSON *actions = lp_json_get(side->report, "actions");
    g_autoptr(GPtrArray) calls = guarded_calls(side, other);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    LP_JSON_EACH (action, side->setup != NULL ? lp_json_get(other->report, "actions") : NULL) {
        const char *id = lp_json_string(action, "id");

        if (lp_globs_match(side->options.action_globs, id) &&
            lags_behind(lp_find(actions, "id", id), action)) {
            g_strv_builder_add(builder, id);
            add_plain_call(calls, action);
        }
    }

    g_auto(GStrv) ids = g_strv_builder_end(builder);
    if (*ids == NULL)
        return true;

    g_autoptr(cJSON) more = audit(side, other, policy, g_steal_pointer(&calls), ids, error);
    LP_JSON_EACH (action, lp_json_get(more, "actions")) {
        cJSON *partial = (cJSON *)lp_find(actions, "id", lp_json_string(action, "id"));

        cJSON_Delete(cJSON_DetachItemViaPointer(actions, partial));
        cJSON_AddItemToArray(actions, cJSON_Duplicate(action, true));
    }
    return more != NULL;
}

static bool
measure(LpSide *side, const LpSide *other, const cJSON *policy, GError **error)
{
    if (side->report == NULL)
        side->report = audit(side, other, policy, guarded_calls(side, other), NULL, error);
    return side->report != NULL;
}

bool
lp_sides_measure(LpSide *old, LpSide *new, GError **error)
{
    bool alike = are_set_up_alike(old, new);
    g_autoptr(GPtrArray) parsed = alike ? parsed_files(old) : NULL;
    const cJSON *policy = old->policy;

    if (!lp_revision_check(old->revision, error) || !lp_revision_check(new->revision, error))
        return false;
    if (alike &&
        (old->setup->hooks->len == 0 || !lp_revision_differs(old->revision, new->revision, parsed)))
        return true;
    lp_sides_share_additions(old, new);
    if (!measure(old, new, policy, error))
        return false;
    /* An audit learns of the files only through the overlay: equal answers make an equal audit. */
    if (alike && lp_revision_agrees(old->revision, new->options.measure.overlay, parsed))
        new->report = cJSON_Duplicate(old->report, true);
    return measure(new, old, policy, error) && lp_revision_check(new->revision, error) &&
           catch_up(old, new, policy, error) && catch_up(new, old, policy, error);
}
