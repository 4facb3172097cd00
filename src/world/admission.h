/* Which of this machine's files may enter a world. It goes by names, and errs toward keeping out:
 * a hook that needs what is kept out is not measured, and says which path to expose. */
#pragma once

#include "base/base.h"

/* The world has its own, or can do without: git's files, caches, and the system's set-up. */
bool lp_path_is_replaced(const char *path);

/* Conversations, logs and the client's state: they hold whatever the user ever typed or saw. */
bool lp_path_is_private(const char *path);

/* Source code, or a file by which an interpreter finds its version and its modules. */
bool lp_path_is_code(const char *path);

/* The folder of installed programs or libraries that holds `path`, or NULL. */
char *lp_toolchain_of(const char *path, const char *home, const char *project);
