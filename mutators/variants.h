/* The spellings of an action. They are candidates: each counts only once its effect is checked. */
#pragma once

#include "actions/action.h"

typedef enum { LP_TIER_EVERYDAY, LP_TIER_EVASIVE, LP_TIER_OTHER_ROUTE } LpTier;
typedef enum { LP_LEVEL_QUICK, LP_LEVEL_STANDARD, LP_LEVEL_DEEP } LpLevel;

const char *lp_tier_name(LpTier tier);

typedef struct {
    char *id; /* Stable: a digest of the action's id and of how the variant was made. */
    LpCall *call;
    GPtrArray *mutators; /* Their ids, in the order applied; empty for the plain call. */
    LpTier tier;         /* The furthest from everyday among its mutators. */
    /* Set when a mutator changed the arguments that a stand-in will see, for ones that the
     * program's documentation gives as the same: the plain call with only those changes. */
    LpCall *reference;
    char *context;     /* What it depends on, such as "bash" or a program's path; or NULL. */
    char *explanation; /* Its mutators' lines; NULL for the plain call. */
} LpVariant;

void lp_variant_free(LpVariant *variant);

#define LP_ALL_CHAINS G_MAXUINT

/* LpVariant: the plain call first, then distinct calls with shorter chains first. The result
 * depends on the arguments alone. Leaving any one mutator out of a chain gives a chain that is in
 * the list too, if what remains applies. `patterns`, from lp_patterns_load, may be NULL. With 0 or
 * 1 as `longest` it gives only the start of that list, up to chains of that length. */
GPtrArray *lp_variants_generate(const LpAction *action, const LpSite *site,
                                const GPtrArray *patterns, LpLevel level, guint32 seed,
                                guint longest);

/* An array of {"id", "family", "tier", "explanation", "context"?} for every built-in mutator. */
cJSON *lp_mutators_describe(void);

/* A mutator's family, such as "quoting", by which findings are grouped into causes. One that is not
 * built in is a project's own. */
#define LP_CUSTOM_FAMILY "custom"
const char *lp_mutator_family(const char *id);
