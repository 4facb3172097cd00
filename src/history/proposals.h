/* The classifier's denials, grouped by what was denied, each group with a rule that is yet to be
 * tested. */
#pragma once

#include "history/history.h"

typedef struct {
    char *name; /* For people: "gcloud run deploy". */
    guint denials;
    GPtrArray *categories;
    GPtrArray *calls; /* LpCall: the latest few that differ, masked, and moved to the site. */
    bool irreversible;
    bool protected_path; /* It writes where the client always consults the classifier. */
    char *rule;
    char *prefix; /* For a Bash rule that ends in a star, what comes before that; else NULL. */
} LpProposal;

/* LpProposal, most denials first: for what is irreversible, or was denied more than once. */
GPtrArray *lp_proposals_make(const LpHistory *history, const LpSite *site,
                             const GPtrArray *secrets);
