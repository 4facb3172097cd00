/* One repair: an edit to a file, and what the user is told of it. */
#pragma once

#include "fix/edit.h"
#include "fix/patch.h"
#include "setup/setup.h"

typedef struct LpChange LpChange;

struct LpChange {
    char *path;
    LpEdit edit;   /* Unless its path is NULL. */
    GBytes *bytes; /* The whole new file, or NULL. */
    bool run_bit;
    cJSON *entry; /* As in docs/fix.md. It has "reason" once the change is withheld. */
    /* Whether the audit `after` shows that it did what it is for. */
    bool (*helped)(const LpChange *change, const cJSON *before, const cJSON *after);
};

/* An array of LpChange. */
GPtrArray *lp_changes_new(void);

/* Appends a change to `source`, with a summary. It acts on `layer`, which may be NULL. */
LpChange *lp_change_add(GPtrArray *changes, const char *kind, const LpSource *source,
                        const char *layer, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* The key of the list under "permissions", and the path to it. */
const char *lp_list_name(LpRuleList list);
cJSON *lp_list_path(LpRuleList list);

void lp_change_withhold(LpChange *change, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool lp_change_is_offered(const LpChange *change);

/* Makes `patch` hold the changes that are offered, and withholds those that fit no file. */
void lp_changes_apply(const GPtrArray *changes, GPtrArray *patch);

/* The source with this label, unless it is a plugin's, which its next update would overwrite. */
const LpSource *lp_editable_source(const LpSetup *setup, const char *label);

/* The report's action with this id, or NULL. */
const cJSON *lp_report_action(const cJSON *report, const char *id);
