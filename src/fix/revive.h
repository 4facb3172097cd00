/* Repairs the text of a settings file that the client drops, where only one thing can be meant. */
#pragma once

#include "base/base.h"

/* NULL if there is nothing that it can repair. Whether the result loads is for the client to say.
 */
GBytes *lp_revive(GBytes *file);
