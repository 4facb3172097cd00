#include "world/helper/helper.h"

#include <string.h>

int
main(int argc, char **argv)
{
    if (argc < 1)
        return 1;
    if (strcmp(argv[0], LP_IDLE_SHELL) == 0)
        return 0;
    if (strcmp(argv[0], LP_HELPER_PATH) == 0)
        return lp_slot_main(argv + 1);
    return lp_stand_in_main(basename(argv[0]), argv + 1);
}
