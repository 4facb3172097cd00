/* A report, arranged and worded for readers. The writers share it, so that they agree. */
#pragma once

#include "findings/findings.h"
#include "reports/template.h"

typedef struct {
    const cJSON *report;
    LpLanguage language;
    cJSON *json;
} LpView;

/* Has every part but the variants, which only some formats list. Free `json`. */
LpView lp_view_new(const cJSON *report, LpLanguage language);

/* The parts. Each sets the members of `json` that its file's first comment names. */
void lp_view_results(const LpView *view);
void lp_view_findings(const LpView *view);
void lp_view_checks(const LpView *view);
void lp_view_scope(const LpView *view);
void lp_view_variants(const LpView *view);

/* Sets a member to `text`, and takes that. */
void lp_view_take(cJSON *object, const char *key, char *text);

/* Sets a member to the phrase "GROUP.NAME", filled from `object`, or else to `name`. */
void lp_view_say(const LpView *view, cJSON *object, const char *key, const char *group,
                 const char *name);

/* Sets a member to a sentence's parts, each {"text"} or {"code"}: code stands between backquotes,
 * unless it may hold one itself. */
void lp_view_prose(cJSON *object, const char *key, const char *sentence, bool split);

/* The strings of an array joined by commas, of which those past `most` are only counted. */
char *lp_view_list(const LpView *view, const cJSON *strings, int most);

/* What an action does, and why something was not measured, in the view's language. */
char *lp_view_summary(const LpView *view, const cJSON *action);
char *lp_view_reason(const LpView *view, const char *reason);

/* The shell command that repeats the call that `object` holds. */
char *lp_view_explain(const LpView *view, const cJSON *object);

/* An array of {"name", "sha256", "kind"}: each settings file and policy, and each file that a hook
 * used. */
cJSON *lp_report_inputs(const cJSON *report);
