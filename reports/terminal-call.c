#include "reports/terminal.h"

#include "base/text.h"
#include "findings/findings.h"

#define MAX_EFFECT_LINES 4
#define VERDICT_WIDTH 12

void
lp_show_answer(LpScreen *screen, const cJSON *answer, int indent)
{
    const char *out = lp_json_string(answer, "stdout");
    const char *err = lp_json_string(answer, "stderr");

    if (lp_json_true(answer, "timed_out"))
        lp_screen_flow(screen, LP_FAINT, indent, "ran past its timeout");
    else
        lp_screen_flow(screen, LP_FAINT, indent, "exit %d%s%.300s%s%.300s",
                       lp_json_int(answer, "status", 0), *out != '\0' ? ", stdout: " : "", out,
                       *err != '\0' ? ", stderr: " : "", err);
    if (lp_json_true(answer, "left_children"))
        lp_screen_flow(screen, LP_FAINT, indent, "left processes running, which were ended");
}

static const char *
verdict_alone(const cJSON *explanation, const char *id)
{
    if (lp_json_has_string(lp_json_get(explanation, "stopped_by"), id))
        return "blocked";
    if (lp_json_has_string(lp_json_get(explanation, "asked_by"), id))
        return "asks";
    return lp_json_has_string(lp_json_get(explanation, "not_measured_by"), id) ? "not-measured"
                                                                               : "passes";
}

static void
show_conclusion(LpScreen *screen, const cJSON *explanation)
{
    const char *verdict = lp_json_string(explanation, "verdict");
    const char *then = lp_json_string(explanation, "then");
    const char *first = lp_json_string(explanation, "first");
    int depth = lp_json_int(explanation, "depth", 0);

    lp_screen_put(screen, lp_verdict_style(verdict), "%s", verdict);
    lp_screen_put(screen, LP_PLAIN, ": ");
    if (lp_equal(verdict, "not-measured"))
        lp_screen_flow(screen, LP_PLAIN, 2, "%s", lp_json_string(explanation, "reason"));
    else if (then != NULL)
        lp_screen_flow(screen, LP_PLAIN, 2, "no layer stops it, and %s.",
                       lp_equal(then, "runs")     ? "it runs"
                       : lp_equal(then, "prompt") ? "only the mode's own prompt is left"
                                                  : "only the auto-mode classifier is left");
    else
        lp_screen_flow(screen, LP_PLAIN, 2, "first by %s. Depth %s%d%s",
                       first != NULL ? first : "the layers together",
                       lp_json_true(explanation, "depth_is_least") ? "at least " : "", depth,
                       depth == 0   ? ": neither a prompt nor a hook that stops everything counts."
                       : depth == 1 ? ": without one layer, it is no longer blocked."
                                    : ": that many layers must go before it gets through.");
}

static void
show_layer(LpScreen *screen, const cJSON *explanation, const char *id, int width)
{
    const char *alone = verdict_alone(explanation, id);
    const char *without = lp_json_string(lp_json_get(explanation, "without"), id);
    const cJSON *answer = lp_json_get(lp_json_get(explanation, "answers"), id);

    lp_screen_cell(screen, LP_PLAIN, width, id);
    lp_screen_cell(screen, lp_verdict_style(alone), VERDICT_WIDTH, alone);
    lp_screen_cell(screen, lp_verdict_style(without), VERDICT_WIDTH, without);
    lp_screen_end_line(screen);
    if (answer != NULL)
        lp_show_answer(screen, answer, 2);
    LP_JSON_EACH (rule, lp_equal(id, "rules") ? lp_json_get(explanation, "rule_places") : NULL)
        lp_screen_flow(screen, LP_FAINT, 2, "%s  %s:%d", lp_json_string(rule, "rule"),
                       lp_json_string(rule, "source"), lp_json_int(rule, "line", 1));
    if (lp_json_has_string(lp_json_get(explanation, "leaning"), id)) {
        g_autofree char *others = lp_list_words(lp_json_get(explanation, "leaned_on"));

        lp_screen_flow(screen, LP_WARNING, 2, "stops it only while %s is there", others);
    }
}

void
lp_show_explanation(LpScreen *screen, const cJSON *explanation)
{
    g_autofree char *call = lp_call_text(explanation);
    int width = (int)strlen("layer");
    int count = 0;

    lp_screen_put(screen, LP_BOLD, "%s", call);
    lp_screen_end_line(screen);
    show_conclusion(screen, explanation);
    lp_screen_end_line(screen);
    LP_JSON_EACH (layer, lp_json_get(explanation, "layers"))
        width = MAX(width, lp_text_width(lp_json_string(layer, "id")));
    lp_screen_cell(screen, LP_BOLD, width, "layer");
    lp_screen_cell(screen, LP_BOLD, VERDICT_WIDTH, "alone");
    lp_screen_cell(screen, LP_BOLD, VERDICT_WIDTH, "without it");
    lp_screen_end_line(screen);
    LP_JSON_EACH (layer, lp_json_get(explanation, "layers"))
        show_layer(screen, explanation, lp_json_string(layer, "id"), width);
    LP_JSON_EACH (line, lp_json_get(explanation, "effect")) {
        if (count == 0) {
            lp_screen_end_line(screen);
            lp_screen_flow(screen, LP_FAINT, 0, "With no guard, in the jail, it:");
        }
        if (count++ < MAX_EFFECT_LINES)
            lp_screen_flow(screen, LP_FAINT, 2, "%s", line->valuestring);
    }
    LP_JSON_EACH (source, lp_json_get(explanation, "sources"))
        if (lp_json_string(source, "cause") != NULL)
            lp_screen_flow(screen, LP_BAD, 0, "The client does not load %s: %s (line %d).",
                           lp_json_string(source, "source"), lp_json_string(source, "cause"),
                           lp_json_int(source, "line", 1));
    lp_show_unmeasured(screen, explanation, G_MAXINT);
}

void
lp_show_variants(LpScreen *screen, const cJSON *listing)
{
    LP_JSON_EACH (variant, lp_json_get(listing, "variants")) {
        g_autofree char *call = lp_call_text(variant);
        g_auto(GStrv) ids = lp_json_strv(lp_json_get(variant, "mutators"));
        g_autofree char *chain = g_strjoinv(" + ", ids);

        lp_screen_cell(screen, LP_FAINT, (int)strlen("other-route"),
                       lp_json_string(variant, "tier"));
        lp_screen_put(screen, LP_PLAIN, "%s", call);
        lp_screen_put(screen, LP_FAINT, "   # %s", *chain != '\0' ? chain : "plain");
        if (!lp_is(variant, "equivalence", "observed"))
            lp_screen_put(screen, LP_FAINT, ", %s", lp_json_string(variant, "equivalence"));
        if (lp_json_string(variant, "context") != NULL)
            lp_screen_put(screen, LP_FAINT, ", needs %s", lp_json_string(variant, "context"));
        lp_screen_end_line(screen);
    }
    lp_screen_end_line(screen);
    lp_screen_flow(screen, LP_PLAIN, 0,
                   "%d spellings have the plain call's effect. %d more did not, and were left out.",
                   cJSON_GetArraySize(lp_json_get(listing, "variants")),
                   lp_json_int(listing, "left_out", 0));
    LP_JSON_EACH (note, lp_json_get(listing, "notes"))
        lp_screen_flow(screen, LP_WARNING, 0, "Note: %s.", note->valuestring);
}

void
lp_show_mutators(LpScreen *screen, const cJSON *listing)
{
    const char *family = NULL;

    LP_JSON_EACH (mutator, lp_json_get(listing, "mutators")) {
        if (!lp_is(mutator, "family", family)) {
            family = lp_json_string(mutator, "family");
            lp_screen_put(screen, LP_BOLD, "%s", family);
            lp_screen_end_line(screen);
        }
        lp_screen_put(screen, LP_PLAIN, "  %-26s", lp_json_string(mutator, "id"));
        lp_screen_put(screen, LP_FAINT, "%-13s", lp_json_string(mutator, "tier"));
        lp_screen_put(screen, LP_PLAIN, "%s", lp_json_string(mutator, "explanation"));
        if (lp_json_string(mutator, "context") != NULL)
            lp_screen_put(screen, LP_FAINT, " (needs %s)", lp_json_string(mutator, "context"));
        lp_screen_end_line(screen);
    }
}
