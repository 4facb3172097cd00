/* sample.json: a small report whose rule, hook name and hook message are all hostile text. */
#pragma once

#include "reports/formats.h"
#include "tests/setup/fixture.h"

/* As it is saved, and as it is handed over. */
cJSON *sample_saved(void);
cJSON *sample_report(void);

/* Sets the value at `path`, such as "findings.0.line", to `json`, in which ' stands for ". NULL
 * removes it. */
void sample_edit(cJSON *report, const char *path, const char *json);

/* The value at such a path, or NULL. */
cJSON *sample_at(const cJSON *json, const char *path);

char *sample_write(const cJSON *report, const char *format, LpLanguage language);
