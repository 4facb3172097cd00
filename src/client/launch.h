/* The client's command line and environment in the world. */
#pragma once

#include "world/inside/agent.h"
#include "world/layout.h"

#define LP_CLIENT_ERRORS LP_OWN_FOLDER "/client-errors"

bool lp_client_launch(const LpAgent *agent, const int stdio[3], GError **error);

/* The folder that the client has in place of ~/.claude, or NULL. */
const char *lp_client_config(const LpAgent *agent);
