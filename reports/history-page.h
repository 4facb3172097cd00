/* What the terminal and Markdown both say of a history, apart from how it looks. */
#pragma once

#include "reports/screen.h"

typedef struct {
    const char *name;
    int denied;
    int calls; /* 0 if the table has no such column. */
} LpHistoryRow;

typedef struct LpPage LpPage;
struct LpPage {
    void *out;
    int most; /* Entries of a list, and rows of a table. */
    void (*heading)(const LpPage *page, LpStyle style, const char *text);
    void (*paragraph)(const LpPage *page, const char *text);
    /* A line of a list: a word or two, a call or a rule, and a note that may be NULL. */
    void (*item)(const LpPage *page, const char *label, const char *code, const char *note);
    /* `rows` holds LpHistoryRow, and is not empty. */
    void (*table)(const LpPage *page, const char *title, const GArray *rows);
};

void lp_history_page(const LpPage *page, const cJSON *summary);

/* The tables, by what follows "by_" in the summary. Ends with NULL. */
extern const char *const lp_history_tables[];

/* LpHistoryRow, in the summary's order. */
GArray *lp_history_rows(const cJSON *summary, const char *table);

/* A bar of up to `width` columns for the row at `index`, to the scale of the largest. */
char *lp_history_bar(const GArray *rows, guint index, int width);
char *lp_history_rate(const LpHistoryRow *row);

/* A number with its thousands set apart. */
char *lp_history_number(int number);

/* As lp_call_describe, for an entry of the summary. */
char *lp_history_call(const cJSON *entry);
