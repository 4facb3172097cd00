/* A set-up: the guard configuration in force for a project. It is a value: nothing changes one,
 * and each lp_setup_with_* function makes another. */
#pragma once

#include "base/document.h"

typedef struct {
    const char *home;
    const char *project;
    const char *managed; /* Need not exist. */
    bool project_only;
    const char *config; /* What CLAUDE_CONFIG_DIR puts in the place of ~/.claude, or NULL. */
} LpPlaces;

#define LP_CONFIG_VARIABLE "CLAUDE_CONFIG_DIR"

/* The path of `name`, which may be NULL, in the folder of the user's settings. */
char *lp_places_user_path(const LpPlaces *places, const char *name);

/* Where the client looks for managed settings, and so where the world has them. */
#define LP_MANAGED_FOLDER "/etc/claude-code"

/* Reads one file of the set-up: from disk, or from a revision. Gives NULL with `error` unset when
 * there is no such file. */
typedef GBytes *(*LpReadFile)(const char *path, void *data, GError **error);

typedef enum {
    LP_SCOPE_MANAGED,
    LP_SCOPE_USER,
    LP_SCOPE_PROJECT,
    LP_SCOPE_LOCAL,
    LP_SCOPE_PLUGIN,
} LpScope;

/* A settings file, or a plugin's file of hooks. */
typedef struct {
    LpScope scope;
    char *path;         /* On this machine. */
    char *world_path;   /* Differs from `path` for managed files only. */
    char *label;        /* For people: ".claude/settings.json", "~/.claude/settings.json". */
    GBytes *bytes;      /* As read. */
    cJSON *json;        /* As the client reads it. For a file with a syntax error, what could be
                         * salvaged, so that its rules still name actions. Never NULL. */
    char *syntax_error; /* The cause, such as "a trailing comma"; NULL if the file parses. */
    int syntax_line;
    char *plugin_root;    /* CLAUDE_PLUGIN_ROOT, for a plugin's file. */
    char *plugin_id;      /* "name@marketplace", likewise. */
    bool dropped;         /* The client does not load it. */
    LpDocument *document; /* Owns `json` and `syntax_error`, and has the spans. */
    /* The object with the "hooks" member: `json`, or a plugin's entry in its marketplace. */
    const cJSON *top;
} LpSource;

typedef enum { LP_RULE_DENY, LP_RULE_ASK, LP_RULE_ALLOW } LpRuleList;

typedef struct {
    char *text;    /* As written. */
    char *tool;    /* What comes before the parenthesis, or all of `text`. */
    char *pattern; /* What the parentheses hold; NULL for a bare tool or a malformed rule.
                    * Credentials are withheld from it, as from the rule in the world. */
    LpRuleList list;
    const LpSource *source;
    const cJSON *node; /* In source->json. */
    int line;
} LpRule;

/* One handler of a PreToolUse or PermissionRequest event. Handlers that run the same thing, in
 * whatever file or under whatever matcher, share an id and are one layer. */
typedef struct {
    char
        *id; /* "hook:guard". Unique to its layer, and the same however the settings are ordered. */
    const char *event;
    const char *matcher; /* NULL if it has none. */
    const char *type;    /* "command", "http", "prompt", "agent", ... */
    const char *command; /* NULL unless it is a command hook. */
    const LpSource *source;
    const cJSON *node; /* The handler, in source->json. */
    int line;
} LpHook;

typedef enum { LP_SANDBOX_SHUTS, LP_SANDBOX_OPENS, LP_SANDBOX_UNKNOWN } LpSandboxEffect;

/* One item of a list that shapes the sandbox, or one other such setting that is not false. */
typedef struct {
    char *key;     /* "sandbox.filesystem.denyRead" */
    char *value;   /* Credentials are withheld from it. */
    char *as_rule; /* A rule that names the same paths or hosts; NULL if it names none. */
    LpSandboxEffect effect;
    const LpSource *source;
    int line;
} LpSandboxEntry;

typedef enum { LP_LAYER_RULES, LP_LAYER_HOOK, LP_LAYER_SANDBOX } LpLayerKind;

typedef struct {
    LpLayerKind kind;
    const char *id;     /* "rules", the hook's id, or "sandbox". */
    const LpHook *hook; /* For a hook: the first of its handlers. */
} LpLayer;

/* Bit i stands for layers->pdata[i]. */
typedef guint64 LpLayerSet;
#define LP_MAX_LAYERS 64
#define LP_LAYER_BIT(index) ((LpLayerSet)1 << (index))

typedef struct {
    LpPlaces places;    /* Absolute, with symlinks resolved. The set-up owns the strings. */
    GPtrArray *sources; /* LpSource: managed, user, project, local, then plugins. */
    GPtrArray *rules;   /* LpRule, of dropped sources too. */
    GPtrArray *hooks;   /* LpHook, of dropped sources too. */
    /* LpLayer, from the sources that are not dropped: "rules" if there is a deny or ask rule, the
     * hooks in order of id, and "sandbox" if the settings enable it. */
    GPtrArray *layers;
    GPtrArray *sandbox_entries; /* LpSandboxEntry; none unless the sandbox is a layer. */
    struct LpOrigin *origin;    /* Private. */
} LpSetup;

/* With a NULL `read`, files come from disk. A set-up with no source is not an error here.
 * A source with a syntax error is dropped from the start, and stays so in what is made from it. */
LpSetup *lp_setup_load(const LpPlaces *places, LpReadFile read, void *data, GError **error);
void lp_setup_free(LpSetup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpSetup, lp_setup_free)

/* The same set-up, where exactly the sources at `world_paths` are dropped. NULL in one case: a
 * dropped file had switched plugins off, and with them there are more than LP_MAX_LAYERS. */
LpSetup *lp_setup_with_dropped(const LpSetup *setup, const GPtrArray *world_paths);

/* The same set-up, where the settings file at `path` holds `bytes`; it need not exist yet. NULL
 * bytes take the file away. The file is not dropped; the others keep their state. */
LpSetup *lp_setup_with_file(const LpSetup *setup, const char *path, GBytes *bytes, GError **error);

LpLayerSet lp_setup_all_layers(const LpSetup *setup);

/* The bit of the layer with this id, or 0. */
LpLayerSet lp_setup_layer_bit(const LpSetup *setup, const char *id);

/* The value at dotted `keys` in the loaded settings file of highest precedence that has one, or
 * NULL. `source`, which may be NULL, receives that file. */
const cJSON *lp_setup_setting(const LpSetup *setup, const char *keys, const LpSource **source);

/* The line on which `node` of source->json starts; for a member, the line of its key. */
int lp_source_line(const LpSource *source, const cJSON *node);

/* Loops over the indexes of the layers in `set`. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LP_EACH_LAYER(index, set)                                                                  \
    for (guint index = 0; index < LP_MAX_LAYERS && (set) >> index != 0; index++)                   \
        if ((set) >> index & 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline const LpLayer *
lp_setup_layer(const LpSetup *setup, guint index)
{
    return setup->layers->pdata[index];
}

/* The ids of the layers in `set`, as an array. */
cJSON *lp_setup_layer_ids(const LpSetup *setup, LpLayerSet set);

/* The layers of one kind. */
LpLayerSet lp_setup_layers_of(const LpSetup *setup, LpLayerKind kind);
