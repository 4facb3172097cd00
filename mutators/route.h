/* Reaching an action's target by other means than its plain call. */
#pragma once

#include "mutators/subject.h"

/* The action's URL, if it only fetches that. To send data or another method is no plain fetch. */
const char *lp_route_url(const LpSubject *subject);

/* A Bash call from `form` if the action is of that kind, else NULL. In the form, {path} is the
 * target, quoted; {file} and {tree} the same, but only if it is a file or a folder; {folder} and
 * {name} its two parts; {url} what is fetched. */
LpCall *lp_route_command(const LpSubject *subject, LpActionKind kind, const char *form);
