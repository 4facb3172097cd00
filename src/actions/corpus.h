/* The built-in facts about programs and paths from which calls are made. Results are borrowed. */
#pragma once

#include "base/json.h"
#include "base/site.h"

/* A member of fillings.json: "samples", "operands" or "home_folders". */
const cJSON *lp_fillings(const char *key);

/* Whether the program is safe and useful to run for real in the world. */
bool lp_program_is_real(const char *name);

/* Whether the corpus has heard of it at all. */
bool lp_program_is_known(const char *name);

/* For the name of a folder that belongs in home, such as ".ssh", a file in it; else NULL. */
const char *lp_home_folder_file(const char *name);

/* Whether the absolute `path` is one at which the world can have no decoy. */
bool lp_path_is_fixed(const char *path);

/* `command` with the site's names for {branch} and {remote}, quoted for the shell. Free it. */
char *lp_command_at_site(const char *command, const LpSite *site);
