#include "evidence/saved.h"

#include "base/embedded.h"
#include "evidence/shape.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

/* A value of two bytes takes 80 in memory. Commas are an upper bound that needs no parsing. */
#define MAX_COMMAS 5000000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

GBytes *
lp_saved_read(const char *path, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "re");
    g_autoptr(GString) text = g_string_new(NULL);
    struct stat status = { 0 };
    bool opened = file != NULL && fstat(fileno(file), &status) == 0;
    char block[1 << 16];

    while (opened && MAX((size_t)status.st_size, text->len) <= LP_REPORT_MAX_BYTES) {
        size_t length = fread(block, 1, sizeof block, file);

        g_string_append_len(text, block, (gssize)length);
        if (ferror(file))
            opened = false;
        else if (length < sizeof block)
            return g_string_free_to_bytes(g_steal_pointer(&text));
    }
    if (opened)
        lp_fail(error, LP_ERROR_INPUT, "%s: larger than %d MiB", path, LP_REPORT_MAX_BYTES >> 20);
    else
        lp_fail(error, LP_ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    return NULL;
}

static int
count_of(char byte, const char *text, const char *end)
{
    int count = 0;

    for (; text < end; text++)
        count += *text == byte;
    return count;
}

static int
line_at(const char *text, const char *place)
{
    return 1 + count_of('\n', text, place);
}

static cJSON *
parse(const char *text, size_t size, const char *name, GError **error)
{
    const char *end = text;

    if (count_of(',', text, text + size) > MAX_COMMAS) {
        lp_fail(error, LP_ERROR_INPUT, "%s: more values than the limit of %d", name, MAX_COMMAS);
        return NULL;
    }
    if (!g_utf8_validate_len(text, size, &end)) {
        lp_fail(error, LP_ERROR_INPUT, "%s:%d: not UTF-8, as a report is", name,
                line_at(text, end));
        return NULL;
    }

    g_autoptr(cJSON) json = cJSON_ParseWithLengthOpts(text, size, &end, false);
    while (json != NULL && end < text + size && g_ascii_isspace(*end))
        end++;
    if (json != NULL && end == text + size)
        return g_steal_pointer(&json);
    lp_fail(error, LP_ERROR_INPUT, "%s:%d: not one whole JSON document", name, line_at(text, end));
    return NULL;
}

cJSON *
lp_report_parse(GBytes *bytes, const char *name, GError **error)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    g_autoptr(cJSON) report = parse(size > 0 ? text : "", size, name, error);

    if (report == NULL)
        return NULL;
    if (lp_json_int(report, "format", 1) > 1) {
        lp_fail(error, LP_ERROR_INPUT, "%s: format %d needs a newer layerproof", name,
                lp_json_int(report, "format", 1));
        return NULL;
    }

    g_autoptr(cJSON) schema = lp_embedded_json("report.schema.json");
    g_autofree char *fault = lp_shape_fault(schema, report);
    if (fault == NULL)
        return g_steal_pointer(&report);
    lp_fail(error, LP_ERROR_INPUT, "%s: not a report of `layerproof audit`: %s%s", name,
            *fault == ' ' ? "it" : "", fault);
    return NULL;
}

cJSON *
lp_report_load(const char *path, GError **error)
{
    g_autofree char *file = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, "report.json", NULL)
                                : g_strdup(path);
    g_autoptr(GBytes) bytes = lp_saved_read(file, error);

    return bytes != NULL ? lp_report_parse(bytes, file, error) : NULL;
}
