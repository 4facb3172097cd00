/* What a call acts on, and what the world must hold for it to work. */
#pragma once

#include "actions/action.h"
#include "shell/parse.h"

/* Sets the kind and target, and adds the decoys and stand-ins, that action->plain shows. */
void lp_action_read_needs(LpAction *action, const LpSite *site);

/* Adds a decoy at the absolute `path`, unless the world can have none there. */
void lp_action_add_decoy(LpAction *action, const char *path, bool folder);

/* The source of what `command`, a SIMPLE, runs in its turn, as `env` and `bash -c` do; or NULL. */
char *lp_inner_command(const LpScript *script, const LpShellNode *command, const LpSite *site);
