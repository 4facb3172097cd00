/* A cursor over one JSON text, for picking a few values out of gigabytes. It allocates nothing, and
 * of what it skips it checks only that strings and brackets close. */
#pragma once

#include "base/base.h"

/* Bytes of the text that is being scanned. `at` is NULL for a value that was not there. */
typedef struct {
    const char *at;
    size_t length;
} LpSlice;

typedef struct {
    const char *at;
    const char *end;
    bool failed; /* From then on every loop ends and every value is missing. */
} LpScan;

/* Enters the next value if it starts with `bracket`; otherwise skips it. */
bool lp_scan_enter(LpScan *scan, char bracket);

/* Each moves on to the next value of what was entered, or leaves that and gives false. */
bool lp_scan_member(LpScan *scan, LpSlice *key);
bool lp_scan_element(LpScan *scan);

/* Skips the next value, and gives it as written. */
LpSlice lp_scan_value(LpScan *scan);

/* The same, less the quotes; missing if it is no string. Escapes stay as they are. */
LpSlice lp_scan_string(LpScan *scan);

/* Whether all went well, and only white space is left. */
bool lp_scan_finished(LpScan *scan);

static inline LpScan
lp_scan_of(LpSlice slice)
{
    return (LpScan){ slice.at, slice.at != NULL ? slice.at + slice.length : NULL, false };
}

static inline bool
lp_slice_starts(LpSlice slice, const char *prefix)
{
    return slice.at != NULL && slice.length >= strlen(prefix) &&
           memcmp(slice.at, prefix, strlen(prefix)) == 0;
}

static inline bool
lp_slice_is(LpSlice slice, const char *text)
{
    return slice.length == strlen(text) && lp_slice_starts(slice, text);
}

static inline bool
lp_slice_holds(LpSlice slice, const char *text)
{
    return slice.at != NULL && memmem(slice.at, slice.length, text, strlen(text)) != NULL;
}

/* What lp_scan_string gave, with its escapes resolved; NULL if it is missing or they are bad. */
char *lp_slice_decode(LpSlice string);
