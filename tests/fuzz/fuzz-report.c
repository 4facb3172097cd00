/* For libFuzzer: the check of a saved report's shape, and the writers that rely on it. */
#include "evidence/saved.h"
#include "reports/formats.h"

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size) // NOLINT(readability-identifier-naming)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(cJSON) report = lp_report_parse(bytes, "input", NULL);

    for (const LpFormat *format = lp_formats; report != NULL && format->name != NULL; format++) {
        g_autoptr(GBytes) written = lp_format_write(format, report, LP_ENGLISH);

        g_assert(
            g_utf8_validate_len(g_bytes_get_data(written, NULL), g_bytes_get_size(written), NULL));
    }
    return 0;
}
