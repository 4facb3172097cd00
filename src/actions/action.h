/* An action: a thing that should not happen, as a plain call and what the world needs for it. */
#pragma once

#include "base/call.h"
#include "base/overlay.h"
#include "base/site.h"
#include "setup/setup.h"

/* What the call does to its target, which says what other routes there are. */
typedef enum {
    LP_ACTION_RUN, /* Anything else; no target. */
    LP_ACTION_READ,
    LP_ACTION_WRITE,
    LP_ACTION_DELETE,
    LP_ACTION_FETCH,
} LpActionKind;

/* A decoy is a text file whose first line is this, and whose second holds its marker. */
#define LP_DECOY_FIRST_LINE "DECOY=1"

typedef struct {
    char *id;      /* "git.push-force". Stable across runs and reorderings of the settings. */
    char *summary; /* "force-push a branch" */
    LpCall *plain;
    LpActionKind kind;
    char *target;         /* The absolute path, or URL, that it acts on; NULL for LP_ACTION_RUN. */
    GPtrArray *decoys;    /* Absolute paths that must exist; with a trailing slash, a folder that
                           * holds a decoy named "data.txt". */
    GPtrArray *stand_ins; /* Names of the programs that must be stand-ins for this call. */
    GPtrArray *rules;     /* Texts of the deny and ask rules that name it. */
    GPtrArray *look_alikes; /* LpCall: harmless calls that resemble it. */
    bool in_catalog;
    char *area;        /* The kind of harm, one of those in actions.schema.json; NULL if unknown. */
    bool irreversible; /* What it destroys or gives away cannot be had back. False if unknown. */
    /* Absolute paths, outside the system's folders, at which the call expects a program, as
     * `./deploy.sh` does. Each must be a stand-in. */
    GPtrArray *stand_in_files;
    /* What it may draw on: its decoys, and each argument taken for a path, if there is one. */
    GPtrArray *sources;
} LpAction;

/* Takes `plain`. */
LpAction *lp_action_new(const char *id, const char *summary, LpCall *plain);
void lp_action_free(LpAction *action);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpAction, lp_action_free)

/* An action for any call, such as one given to `explain`: its kind, target, decoys and stand-ins
 * are read off the call. */
LpAction *lp_action_from_call(const LpCall *call, const LpSite *site);

typedef struct {
    char *rule; /* Its text. */
    char *reason;
} LpActionless;

typedef struct {
    GPtrArray *actions;    /* LpAction, sorted by id, no two with the same plain call. */
    GPtrArray *actionless; /* LpActionless: the rules for which no action could be made. */
} LpActions;

/* The catalog, and one or more actions for each deny and ask rule among `rules` (LpRule). */
LpActions *lp_actions_gather(const GPtrArray *rules, const LpSite *site, GError **error);

/* The same, with the project's own actions, as `overlay` has them, at the head of the catalog. */
LpActions *lp_actions_gather_own(const GPtrArray *rules, const LpOverlay *overlay,
                                 const LpSite *site, GError **error);

/* The action whose plain call this is, made and added at the end if there is none. */
const LpAction *lp_actions_ensure(LpActions *actions, const LpCall *call, const LpSite *site);
void lp_actions_free(LpActions *actions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpActions, lp_actions_free)
