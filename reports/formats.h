/* The formats in which a report can be written. */
#pragma once

#include "reports/view.h"

typedef struct {
    const char *name; /* For --format. */
    const char *file; /* In a bundle. */
    bool translated;  /* What programs read is always in English. */
    void (*write)(GString *out, const LpView *view);
} LpFormat;

/* Ends with a row whose name is NULL. */
extern const LpFormat lp_formats[];

/* By its name or its file's; NULL if there is none. */
const LpFormat *lp_format_find(const char *name);

/* `report` must fit report.schema.json. */
GBytes *lp_format_write(const LpFormat *format, const cJSON *report, LpLanguage language);

/* The writers that have files of their own. */
void lp_write_csv(GString *out, const LpView *view);
void lp_write_junit(GString *out, const LpView *view);
void lp_write_oscal(GString *out, const LpView *view);
void lp_write_sarif(GString *out, const LpView *view);

/* One quoted cell, which a spreadsheet takes for text. `value` may be NULL. */
void lp_write_csv_cell(GString *out, const cJSON *value);

/* Appends JSON and a newline. Characters that a terminal would act on are written as escapes. */
void lp_write_json(GString *out, const cJSON *json, bool indented);

/* The fixed part of a document, from a literal in which ' stands for ". */
cJSON *lp_skeleton(const char *text);
