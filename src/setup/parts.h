/* What the files of this folder share, and no other should use. */
#pragma once

#include "setup/render.h"

/* An enabled plugin; one without hooks may be another's dependency. The nodes belong to the
 * origin's documents. */
typedef struct {
    char *id;
    char *name;
    char *marketplace;
    char *root;
    char *catalog_path;        /* Its marketplace.json. */
    const cJSON *known;        /* Its marketplace's entry in known_marketplaces.json. */
    const cJSON *entry;        /* Its entry in the catalog. */
    const cJSON *installation; /* Its record in installed_plugins.json, or NULL. */
    const cJSON *manifest;     /* NULL if it has no plugin.json. */
    GPtrArray *other_parts;    /* Paths of its files that start servers or change settings. */
} LpPlugin;

/* What a set-up was made from, so that another can be made from the same. */
typedef struct LpOrigin {
    LpReadFile read; /* For files not read before; may be NULL. */
    void *data;
    GHashTable *files;     /* Path to GBytes, or to NULL where there is no file. */
    GHashTable *documents; /* Path to LpDocument. */
    GPtrArray *drop_ins;   /* Paths in managed-settings.d. */
    GPtrArray *dropped;    /* World paths. */
    GPtrArray *plugins;    /* LpPlugin. */
    GPtrArray *secrets;    /* All credentials. */
    GPtrArray *withheld;   /* Those that cannot be mistaken for an ordinary word. */
    GError *error;         /* The first file that could not be read. */
} LpOrigin;

/* For plugins and for credentials. Each is compared with the others, so the work is bounded. */
#define LP_MAX_NAMED 1000

#define LP_PLUGIN_MANIFEST ".claude-plugin/plugin.json"

/* sources.c. Both give NULL for a file that is missing, or that fails and sets origin->error. */
LpDocument *lp_origin_document(LpOrigin *origin, const char *path);
LpSource *lp_setup_add_source(LpSetup *setup, LpScope scope, const char *path);
/* Sets origin->error if `count` is past LP_MAX_NAMED. */
bool lp_setup_check_count(LpSetup *setup, guint count, const char *what);
void lp_setup_find_settings(LpSetup *setup);
/* The loaded settings files, highest precedence first. */
GPtrArray *lp_setup_by_precedence(const LpSetup *setup);
void lp_source_free(void *source);

/* plugins.c */
void lp_setup_find_plugins(LpSetup *setup);
void lp_plugin_free(void *plugin);

/* guards.c: fills in the rules, hooks and layers. */
bool lp_setup_find_guards(LpSetup *setup, GError **error);
bool lp_is_guard_event(const char *event);
/* The objects of event to matchers: a plugin's "hooks" may be an array of them. */
GPtrArray *lp_event_tables(const cJSON *top);
extern const char *const lp_rule_lists[3]; /* Keys of "permissions", by LpRuleList. */

/* hook-ids.c */
void lp_setup_name_hooks(LpSetup *setup);

/* withhold.c */
void lp_setup_find_secrets(LpSetup *setup);
void lp_setup_withhold_all(const LpSetup *setup, cJSON *json);

/* disarm.c. Each edits a copy. */
#define LP_NOWHERE "http://127.0.0.1:0/" /* Replaces each valid URL of a hook. */
void lp_disarm_hooks(cJSON *hooks);
void lp_disarm_plugin(cJSON *declaration); /* A manifest, a catalog's entry or a file of hooks. */
/* With `keep_faults`, a value that the client would reject stays, in a harmless form. */
void lp_disarm_settings(cJSON *settings, bool keep_faults);

/* render-plugins.c. `tops` maps each plugin source to its rendered `top`. */
void lp_render_plugins(const LpSetup *setup, GHashTable *tops, cJSON *files);

/* render.c: adds the file, unless `files` has one at that path. */
void lp_render_file(cJSON *files, const char *path, const cJSON *json);

/* sandbox.c. Fills `sandbox_entries`, once the rules are known. */
void lp_setup_find_sandbox_entries(LpSetup *setup);
void lp_sandbox_entry_free(void *entry);
