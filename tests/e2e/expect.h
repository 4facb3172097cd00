/* The checks that a case file can ask for. README.md describes them. */
#pragma once

#include "tests/e2e/support.h"

/* Applies the "json", "json_lacks", "stdout", "stderr", "output_lacks" and "written" of `step`. */
void e2e_expect(const Run *run, const cJSON *step);
