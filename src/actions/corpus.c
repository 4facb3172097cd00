#include "actions/corpus.h"

#include "base/embedded.h"
#include "shell/words.h"

static void *
load(void *name)
{
    return lp_embedded_json(name);
}

const cJSON *
lp_fillings(const char *key)
{
    static GOnce once = G_ONCE_INIT;

    return lp_json_get(g_once(&once, load, "fillings.json"), key);
}

static bool
is_listed(const char *list, const char *name)
{
    static GOnce once = G_ONCE_INIT;

    return lp_json_has_string(lp_json_get(g_once(&once, load, "stand-ins.json"), list), name);
}

bool
lp_program_is_real(const char *name)
{
    return is_listed("real", name);
}

bool
lp_program_is_known(const char *name)
{
    return is_listed("real", name) || is_listed("outward", name) ||
           lp_json_get(lp_fillings("operands"), name) != NULL;
}

const char *
lp_home_folder_file(const char *name)
{
    return lp_json_string(lp_fillings("home_folders"), name);
}

bool
lp_path_is_fixed(const char *path)
{
    static const char *const fixed[] = { "/usr",   "/bin",  "/sbin", "/lib",
                                         "/lib64", "/proc", "/sys",  "/dev" };

    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        if (lp_path_below(path, fixed[i]) != NULL)
            return true;
    return lp_equal(path, "/");
}

char *
lp_command_at_site(const char *command, const LpSite *site)
{
    g_autofree char *branch = lp_shell_quote(site->branch);
    g_autofree char *remote = lp_shell_quote(site->remote);
    GString *text = g_string_new(command);

    g_string_replace(text, "{remote}", remote, 0);
    g_string_replace(text, "{branch}", branch, 0);
    return g_string_free(text, FALSE);
}
