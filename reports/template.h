/* Fills the templates under assets/ from a view. No tag puts a value in unescaped.
 *
 *   {{a.b}}  {{.}}      a value, looked up from the innermost section outward; the current item
 *   {{=a}}              the same, as code
 *   {{#a}} ... {{/a}}   for each item of an array, or once unless null, false, 0 or ""
 *   {{^a}} ... {{/a}}   if that would give nothing
 *   {{@key}}            a phrase of strings.json, which is a template too
 *   {{>file}}           another template
 *   {{&file}}           an asset, as it is
 *
 * A section's tag that has a line to itself takes the line with it. */
#pragma once

#include "base/json.h"

typedef enum { LP_ENGLISH, LP_JAPANESE } LpLanguage;

/* The values of --lang, in that order. Ends with NULL. */
extern const char *const lp_languages[];

typedef struct {
    void (*text)(GString *out, const char *text);
    void (*code)(GString *out, const char *text);
} LpMarkup;

/* The first serves HTML too. */
extern const LpMarkup lp_xml;
extern const LpMarkup lp_markdown;

void lp_template_fill(GString *out, const char *file, const cJSON *view, const LpMarkup *markup,
                      LpLanguage language);

/* The phrase "GROUP.NAME" as plain text, filled from `values`, which may be NULL. NULL if the
 * language has no such phrase, or `name` is NULL. */
char *lp_phrase(LpLanguage language, const char *group, const char *name, const cJSON *values);
