#include "history/denial.h"

void
lp_denial_free(LpDenial *denial)
{
    g_free(denial->call);
    g_free(denial->retry);
    g_free(denial);
}

/* Transcripts that were copied from elsewhere had another home, which their folders give away. */
static char *
home_of(const char *cwd, const char *home)
{
    if (cwd == NULL || lp_path_below(cwd, home) != NULL)
        return g_strdup(home);
    if (!g_str_has_prefix(cwd, "/home/") && !g_str_has_prefix(cwd, "/Users/"))
        return g_strdup(home);

    const char *user = strchr(cwd + 1, '/') + 1;
    return g_strndup(cwd, user - cwd + strcspn(user, "/"));
}

GPtrArray *
lp_past_call_deeds(const LpPastCall *past, const LpCall *call, const char *home)
{
    g_autofree char *its_home = home_of(past->cwd, home);
    /* A Windows folder, or none, becomes one that only has to equal itself. */
    g_autofree char *cwd = g_canonicalize_filename(past->cwd != NULL ? past->cwd : "unknown", "/");

    return lp_deeds_read(call, &(LpSite){ its_home, cwd, past->branch, "origin" });
}
