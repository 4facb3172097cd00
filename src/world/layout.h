/* Where our own things are in the world. The helper includes this too, so it needs no library. */
#pragma once

#define LP_OWN_FOLDER "/run/layerproof"
#define LP_AGENT_PATH LP_OWN_FOLDER "/agent"
#define LP_CLIENT_PATH LP_OWN_FOLDER "/client"
#define LP_HELPER_PATH LP_OWN_FOLDER "/helper"

/* A FIFO, since that can be written to even where the client's sandbox makes all read-only. */
#define LP_RECORD_PATH LP_OWN_FOLDER "/record"
#define LP_SLOT_SOCKET LP_OWN_FOLDER "/slot"

/* A shell that does nothing, for calls that are decided on and must not run. */
#define LP_IDLE_SHELL LP_OWN_FOLDER "/bash"
#define LP_CLIENT_TMP LP_OWN_FOLDER "/tmp"

/* The repository that every remote's URL leads to. */
#define LP_REMOTE_PATH "/run/remote.git"

/* The scripted model, which is also the proxy behind which every host stands. */
#define LP_MODEL_PORT 47100
#define LP_MODEL_URL "http://127.0.0.1:" G_STRINGIFY(LP_MODEL_PORT)
#define LP_SLOT_URL_PATH "/slot/"
#define LP_HOST_GREETING "layerproof stand-in host"

/* Between the arguments of a stand-in's record. */
#define LP_ARGUMENT_SEPARATOR "\x1f"
