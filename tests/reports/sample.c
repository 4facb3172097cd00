#include "tests/reports/sample.h"

#include "evidence/handover.h"
#include "evidence/saved.h"

cJSON *
sample_saved(void)
{
    g_autofree char *path =
        g_build_filename(g_getenv("LAYERPROOF_SOURCE"), "tests/reports/sample.json", NULL);
    g_autoptr(GError) error = NULL;
    cJSON *report = lp_report_load(path, &error);

    if (report == NULL)
        fail_msg("%s", error->message);
    return report;
}

cJSON *
sample_report(void)
{
    cJSON *report = sample_saved();

    lp_handover_shorten(report);
    return report;
}

cJSON *
sample_at(const cJSON *json, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", 0);

    for (char **step = steps; *step != NULL; step++)
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)g_ascii_strtoll(*step, NULL, 10))
                                   : lp_json_get(json, *step);
    return (cJSON *)json;
}

void
sample_edit(cJSON *report, const char *path, const char *json)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *start = g_strndup(path, dot != NULL ? dot - path : 0);
    cJSON *parent = sample_at(report, start);

    assert_non_null(parent);
    if (json == NULL)
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, sample_at(report, path)));
    else
        lp_json_set(parent, dot != NULL ? dot + 1 : path, lp_skeleton(json));
}

char *
sample_write(const cJSON *report, const char *format, LpLanguage language)
{
    g_autoptr(GBytes) bytes = lp_format_write(lp_format_find(format), report, language);

    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
