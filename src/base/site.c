#include "base/site.h"

const char *const lp_system_folders[] = {
    "/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin", NULL,
};

char *
lp_site_program_path(const char *program)
{
    for (const char *const *folder = lp_system_folders; *folder != NULL; folder++) {
        g_autofree char *path = g_build_filename(*folder, program, NULL);

        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return g_build_filename(LP_STAND_IN_FOLDER, program, NULL);
}
