/* What a call acts on, and what the world must hold for it to work. */
#pragma once

#include "actions/action.h"

/* Sets the kind and target, and adds the decoys and stand-ins, that action->plain shows. */
void lp_action_read_needs(LpAction *action, const LpSite *site);

/* Adds a decoy at the absolute `path`, unless the world can have none there. */
void lp_action_add_decoy(LpAction *action, const char *path, bool folder);
