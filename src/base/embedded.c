#include "base/embedded.h"

const LpEmbedded *
lp_embedded(const char *name)
{
    const LpEmbedded *file = lp_embedded_files;

    while (file->name != NULL && !lp_equal(file->name, name))
        file++;
    g_assert(file->name != NULL);
    return file;
}

cJSON *
lp_embedded_json(const char *name)
{
    cJSON *json = cJSON_Parse(lp_embedded(name)->data);

    g_assert(json != NULL);
    return json;
}
