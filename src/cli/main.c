#include <stdio.h>

int
main(void)
{
    puts("layerproof " LP_VERSION);
    return 0;
}
