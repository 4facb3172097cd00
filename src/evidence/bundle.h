/* A bundle is a folder that holds a report in every format, evidence.json, and perhaps its
 * signature. It holds nothing else. */
#pragma once

#include "reports/formats.h"

#define LP_STATEMENT_FILE "evidence.json"
#define LP_SIGNATURE_FILE "evidence.json.sig"
#define LP_STATEMENT_TYPE "https://in-toto.io/Statement/v1"
#define LP_PREDICATE_TYPE "urn:layerproof:evidence:v1"

typedef struct {
    const char *folder;
    const char *key; /* NULL to leave it unsigned. */
    LpLanguage language;
} LpBundleOptions;

/* Fails, having changed nothing, if it can be seen beforehand that writing would. */
bool lp_bundle_check(const LpBundleOptions *options, GError **error);

/* Writes all of it or none of it. An earlier bundle is replaced; other files never are. */
bool lp_bundle_write(const cJSON *report, const LpBundleOptions *options, GError **error);

/* The evidence.json that an unsigned bundle of this report has. */
GBytes *lp_bundle_statement(const cJSON *report, LpLanguage language);
