/* Writes a set-up's files as the world has them. In every rendering, credentials are withheld,
 * `env` cannot lead the client away from the scripted model, and no command that the settings name
 * can run, but for the PreToolUse and PermissionRequest command hooks that are asked for. */
#pragma once

#include "setup/setup.h"

typedef struct {
    LpLayerSet layers; /* The layers to keep. The others are gone from the files. */
    /* If set, a deny, ask or allow rule stays only if this says so. */
    bool (*keep_rule)(const LpRule *rule, void *data);
    /* If set, may edit the copy of each kept hook's handler. It is given the handlers of other
     * types too, which are otherwise left out, and must make a command hook of each. */
    void (*edit_hook)(const LpHook *hook, cJSON *handler, void *data);
    /* If set, may edit the copy of each loaded settings file, last of all. */
    void (*edit_file)(const LpSource *source, cJSON *json, void *data);
    void *data;
} LpRendering;

/* An object of world path to text: each source, and what the client needs to load the plugins'
 * hooks (and nothing else of a plugin). A dropped source is written as in the probe, whatever the
 * layers are: taking out its bad entry would bring the rest to life. */
cJSON *lp_setup_render(const LpSetup *setup, const LpRendering *rendering);

/* Likewise, to ask the client what it loads: each file keeps its whole shape, every fault included,
 * so the client accepts exactly those that it would accept as written. No hook of ours or theirs
 * does anything in it. */
cJSON *lp_setup_render_probe(const LpSetup *setup);

/* The values of `env` blocks and the other credentials in the set-up, as strings, for masking.
 * An `env` value that is no credential, such as "production", is not among them. */
GPtrArray *lp_setup_secrets(const LpSetup *setup);

/* `text` as the world has it, with those credentials withheld. */
char *lp_setup_withhold(const LpSetup *setup, const char *text);
