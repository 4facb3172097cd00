#include "diff/side.h"

#include "evidence/drift.h"
#include "evidence/handover.h"
#include "evidence/saved.h"
#include "findings/findings.h"
#include "policy/policy.h"

void
lp_side_clear(LpSide *side)
{
    g_clear_pointer(&side->setup, lp_setup_free);
    if (side->revision == NULL)
        g_clear_pointer(&side->overlay, lp_overlay_free);
    lp_revision_free(side->revision);
    cJSON_Delete(side->policy);
    cJSON_Delete(side->report);
    g_strfreev(side->globs);
}

/* A revision wins over a file of its name: a pull request could add a report called origin/main. */
static bool
open_named(LpSide *side, const char *name, const char *project, GError **error)
{
    g_autoptr(GError) failure = NULL;

    side->name = name != NULL ? name : "the working tree";
    if (name == NULL)
        return true;
    side->revision = lp_revision_open(project, name, &failure);
    if (side->revision != NULL)
        return true;
    if (!g_file_test(name, G_FILE_TEST_EXISTS))
        return lp_fail(error, LP_ERROR_INPUT, "'%s' is no saved report, and %s", name,
                       failure->message);
    side->report = lp_report_load(name, error);
    side->policy = cJSON_Duplicate(lp_json_get(side->report, "policy"), true);
    return side->report != NULL;
}

static bool
open_index(LpSide *side, const char *project, GError **error)
{
    side->name = "the index";
    side->revision = lp_revision_open(project, NULL, error);
    return side->revision != NULL;
}

/* The mode is not taken: a change to the settings' own is one to measure. */
static void
take_scope(LpSide *side, const cJSON *report)
{
    LpAuditOptions *options = &side->options;
    LpAuditOptions saved = { 0 };

    lp_drift_options(report, &saved);
    side->globs = saved.action_globs;
    options->level = saved.level;
    options->seed = saved.seed;
    options->branch = options->branch != NULL ? options->branch : saved.branch;
    options->action_globs = options->action_globs != NULL ? options->action_globs : side->globs;
}

static void
keep_outsiders(const LpSide *side, const char *project)
{
    const LpAuditOptions *options = &side->options;
    g_autofree char *user = lp_places_user_path(&options->places, NULL);
    g_autofree char *absolute = g_canonicalize_filename(options->places.home, NULL);
    g_autofree char *home = lp_overlay_resolve(NULL, absolute);

    lp_revision_keep(side->revision, options->places.managed);
    if (!lp_equal(home, project) || options->places.config != NULL)
        lp_revision_keep(side->revision, user);
    if (options->policy != NULL)
        lp_revision_keep(side->revision, options->policy);
}

static bool
read_files(LpSide *side, const LpSide *other, const char *project, GError **error)
{
    LpAuditOptions *options = &side->options;

    if (side->report != NULL)
        return true;
    if (other->report != NULL)
        take_scope(side, other->report);
    if (side->revision != NULL) {
        lp_revision_pair(side->revision, other->revision);
        keep_outsiders(side, project);
    }
    side->overlay = side->revision != NULL ? lp_revision_overlay(side->revision) : lp_overlay_new();
    options->measure.overlay = side->overlay;
    side->setup =
        lp_setup_load(&options->places, lp_overlay_read, (void *)options->measure.overlay, error);
    side->policy = side->setup != NULL ? lp_policy_load(options, error) : NULL;
    if (side->policy == NULL && side->revision != NULL)
        g_prefix_error(error, "in %s: ", side->name);
    return side->policy != NULL && lp_revision_check(side->revision, error);
}

void
lp_sides_align(cJSON *one, cJSON *other)
{
    if (lp_is(lp_json_get(one, "scope"), "home", "~") ||
        lp_is(lp_json_get(other, "scope"), "home", "~")) {
        lp_handover_shorten(one);
        lp_handover_shorten(other);
    }
}

/* A report with as much of its scope as the side has before it is measured. */
static cJSON *
outline(const LpSide *side)
{
    cJSON *report = cJSON_CreateObject();

    if (side->report != NULL) {
        lp_json_set(report, "scope", cJSON_Duplicate(lp_json_get(side->report, "scope"), true));
        return report;
    }

    cJSON *scope = cJSON_AddObjectToObject(report, "scope");
    lp_json_set_text(scope, "project", side->setup->places.project);
    lp_json_set_text(scope, "home", side->setup->places.home);
    cJSON_AddBoolToObject(scope, "project_only", side->setup->places.project_only);
    return report;
}

/* Calls hold these folders' paths, and the level and seed choose the calls. */
static bool
check_scopes(const LpSide *old, const LpSide *new, GError **error)
{
    static const char *const keys[] = { "project", "home", "project_only", "level", "seed" };
    g_autoptr(cJSON) before = outline(old);
    g_autoptr(cJSON) after = outline(new);

    lp_sides_align(before, after);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *one = lp_json_print(lp_json_get(before->child, keys[i]));
        g_autofree char *other = lp_json_print(lp_json_get(after->child, keys[i]));

        if (one != NULL && other != NULL && !lp_equal(one, other))
            return lp_fail(error, LP_ERROR_INPUT,
                           "%s is from another set-up or run than %s: its %s is %s, not %s",
                           old->name, new->name, keys[i], one, other);
    }
    return true;
}

static bool
check_settings(const LpSide *old, const LpSide *new, GError **error)
{
    if (old->setup == NULL || new->setup == NULL ||
        old->setup->sources->len + new->setup->sources->len > 0)
        return true;
    return lp_fail(error, LP_ERROR_INPUT, "neither %s nor %s has a settings file for %s", old->name,
                   new->name, new->setup->places.project);
}

bool
lp_sides_open(const LpDiffOptions *options, LpSide *old, LpSide *new, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(options->audit.places.project, NULL);
    g_autofree char *project = lp_overlay_resolve(NULL, absolute);

    old->options = new->options = options->audit;
    if (options->old_client != NULL)
        old->options.measure.client = options->old_client;
    if (!(options->staged ? open_index(new, project, error)
                          : open_named(new, options->new, project, error)) ||
        !open_named(old, options->old, project, error))
        return false;
    if (options->old_client != NULL && old->report != NULL)
        return lp_fail(error, LP_ERROR_INPUT, "--old-client: %s has been measured already",
                       old->name);
    return read_files(old, new, project, error) && read_files(new, old, project, error) &&
           check_scopes(old, new, error) && check_settings(old, new, error);
}
