/* Reports that were saved to a file. */
#pragma once

#include "base/json.h"

/* A report of 20,000 variants is some tens of megabytes. */
#define LP_REPORT_MAX_BYTES (256 << 20)

/* Reads a report from a file or a pipe, or from a bundle's folder. What it returns is UTF-8 and
 * fits report.schema.json, so a reader may rely on every member that the schema requires. */
cJSON *lp_report_load(const char *path, GError **error);

/* The same for bytes that were read from `name`. */
cJSON *lp_report_parse(GBytes *bytes, const char *name, GError **error);

/* All of a file or pipe of at most LP_REPORT_MAX_BYTES. */
GBytes *lp_saved_read(const char *path, GError **error);
