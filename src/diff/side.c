#include "diff/side.h"

#include "evidence/saved.h"
#include "findings/findings.h"
#include "policy/policy.h"

void
lp_side_clear(LpSide *side)
{
    g_clear_pointer(&side->setup, lp_setup_free);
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

static void
take_scope(LpSide *side, const cJSON *scope)
{
    LpAuditOptions *options = &side->options;

    options->level = lp_is(scope, "level", "quick")  ? LP_LEVEL_QUICK
                     : lp_is(scope, "level", "deep") ? LP_LEVEL_DEEP
                                                     : LP_LEVEL_STANDARD;
    options->seed = (guint32)cJSON_GetNumberValue(lp_json_get(scope, "seed"));
    if (options->branch == NULL)
        options->branch = lp_json_string(scope, "branch");
    if (options->action_globs == NULL && lp_json_first(lp_json_get(scope, "actions")) != NULL)
        options->action_globs = side->globs = lp_json_strv(lp_json_get(scope, "actions"));
}

static void
keep_outsiders(const LpSide *side, const char *project)
{
    const LpAuditOptions *options = &side->options;
    g_autofree char *user = g_build_filename(options->places.home, ".claude", NULL);
    g_autofree char *absolute = g_canonicalize_filename(options->places.home, NULL);
    g_autofree char *home = lp_overlay_resolve(NULL, absolute);

    lp_revision_keep(side->revision, options->places.managed);
    if (!lp_equal(home, project))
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
        take_scope(side, lp_json_get(other->report, "scope"));
    if (side->revision != NULL) {
        lp_revision_pair(side->revision, other->revision);
        keep_outsiders(side, project);
    }
    options->measure.overlay = lp_revision_overlay(side->revision);
    side->setup =
        lp_setup_load(&options->places, lp_overlay_read, (void *)options->measure.overlay, error);
    side->policy = side->setup != NULL ? lp_policy_load(options, error) : NULL;
    if (side->policy == NULL && side->revision != NULL)
        g_prefix_error(error, "in %s: ", side->name);
    return side->policy != NULL && lp_revision_check(side->revision, error);
}

/* As much of a report's scope as the side has before it is measured. */
static cJSON *
scope_of(const LpSide *side)
{
    if (side->report != NULL)
        return cJSON_Duplicate(lp_json_get(side->report, "scope"), true);

    cJSON *scope = cJSON_CreateObject();
    lp_json_set_text(scope, "project", side->setup->places.project);
    lp_json_set_text(scope, "home", side->setup->places.home);
    cJSON_AddBoolToObject(scope, "project_only", side->setup->places.project_only);
    return scope;
}

/* Calls hold these folders' paths, and the level and seed choose the calls. */
static bool
check_scopes(const LpSide *old, const LpSide *new, GError **error)
{
    static const char *const keys[] = { "project", "home", "project_only", "level", "seed" };
    g_autoptr(cJSON) before = scope_of(old);
    g_autoptr(cJSON) after = scope_of(new);

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *one = lp_json_print(lp_json_get(before, keys[i]));
        g_autofree char *other = lp_json_print(lp_json_get(after, keys[i]));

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
