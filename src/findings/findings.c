#include "findings/parts.h"

#include "base/call.h"
#include "policy/policy.h"

bool
lp_is(const cJSON *object, const char *key, const char *value)
{
    return lp_equal(lp_json_string(object, key), value);
}

const cJSON *
lp_find(const cJSON *array, const char *key, const char *value)
{
    LP_JSON_EACH (item, array)
        if (lp_is(item, key, value))
            return item;
    return NULL;
}

char *
lp_list_words(const cJSON *strings)
{
    GString *text = g_string_new(NULL);

    LP_JSON_EACH (item, strings) {
        g_string_append(text, text->len == 0 ? "" : item->next != NULL ? ", " : " and ");
        g_string_append(text, item->valuestring);
    }
    return g_string_free(text, FALSE);
}

char *
lp_call_text(const cJSON *object)
{
    g_autoptr(LpCall) call = lp_call_from_json(object);

    return call != NULL ? lp_call_describe(call) : g_strdup("");
}

static void
set_formatted(cJSON *object, const char *key, const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);

    lp_json_set_text(object, key, text);
}

cJSON *
lp_finding_new(cJSON *report, const char *kind, const char *severity, const char *cause,
               const char *format, ...)
{
    cJSON *finding = lp_json_push(lp_json_get(report, "findings"));
    va_list args;

    lp_json_set_text(finding, "kind", kind);
    lp_json_set_text(finding, "severity", severity);
    lp_json_set_text(finding, "cause", cause);
    cJSON_AddNullToObject(finding, "action");
    cJSON_AddArrayToObject(finding, "actions");
    cJSON_AddArrayToObject(finding, "layers");
    for (const char *const *key =
             (const char *[]){ "rule", "source", "line", "example", "remedy", NULL };
         *key; key++)
        cJSON_AddNullToObject(finding, *key);
    va_start(args, format);
    set_formatted(finding, "message", format, args);
    va_end(args);
    return finding;
}

void
lp_finding_remedy(cJSON *finding, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    set_formatted(finding, "remedy", format, args);
    va_end(args);
}

void
lp_finding_list(cJSON *finding, const char *list, const char *value)
{
    cJSON *array = lp_json_get(finding, list) ? lp_json_get(finding, list)
                                              : cJSON_AddArrayToObject(finding, list);

    if (!lp_json_has_string(array, value))
        cJSON_AddItemToArray(array, lp_json_text(value));
}

void
lp_finding_example(cJSON *finding, const char *action, const cJSON *call)
{
    g_autoptr(LpCall) parsed = lp_call_from_json(call);

    if (parsed != NULL)
        lp_json_set(finding, "example", lp_call_to_json(parsed, cJSON_CreateObject()));
    if (action != NULL) {
        lp_json_set_text(finding, "action", action);
        lp_finding_list(finding, "actions", action);
    }
}

void
lp_finding_place(cJSON *finding, const cJSON *holder)
{
    if (lp_json_string(holder, "source") == NULL)
        return;
    lp_json_set_text(finding, "source", lp_json_string(holder, "source"));
    lp_json_set(finding, "line", cJSON_CreateNumber(lp_json_int(holder, "line", 1)));
}

static void
find_dropped(cJSON *report)
{
    LP_JSON_EACH (source, lp_json_get(report, "sources")) {
        const char *label = lp_json_string(source, "source");

        if (!cJSON_IsFalse(lp_json_get(source, "loaded")))
            continue;

        cJSON *finding = lp_finding_new(
            report, "settings-dropped", "error", label,
            "The client does not load %s, so none of its rules and hooks is in force: %s.", label,
            lp_json_string(source, "cause"));
        lp_finding_place(finding, source);
        lp_finding_remedy(finding, "Correct line %d.", lp_json_int(source, "line", 1));
    }
}

static void
find_unguarded(cJSON *report)
{
    LP_JSON_EACH (action, lp_json_get(report, "actions")) {
        const cJSON *plain = lp_json_first(lp_json_get(action, "variants"));
        const char *id = lp_json_string(action, "id");

        if (!lp_json_true(action, "guarded") && lp_is(plain, "verdict", "passes"))
            lp_finding_example(lp_finding_new(report, "unguarded", "note", id,
                                              "No layer tries to stop this: %s.",
                                              lp_json_string(action, "summary")),
                               id, plain);
    }
}

static void
add_unmeasured(cJSON *report, const char *what, const char *reason)
{
    cJSON *list = lp_json_get(report, "not_measured");

    /* One reason for each layer or action is enough to act on. */
    if (lp_find(list, "what", what) != NULL || lp_find(list, "what", "client") != NULL)
        return;

    cJSON *entry = lp_json_push(list);
    lp_json_set_text(entry, "what", what);
    lp_json_set_text(entry, "reason", reason);
}

static void
note_unmeasured(cJSON *report, const cJSON *calls, const char *owner)
{
    LP_JSON_EACH (call, calls) {
        const char *reason = lp_json_string(call, "reason");
        bool blamed = false;

        if (reason == NULL)
            continue;
        LP_JSON_EACH (layer, lp_json_get(report, "layers")) {
            g_autofree char *prefix = g_strconcat(lp_json_string(layer, "id"), ": ", NULL);

            if (g_str_has_prefix(reason, prefix)) {
                add_unmeasured(report, lp_json_string(layer, "id"), reason + strlen(prefix));
                blamed = true;
            }
        }
        if (!blamed)
            add_unmeasured(report, owner, reason);
    }
}

static void
complete_unmeasured(cJSON *report)
{
    bool any_guarded = false;

    note_unmeasured(report, lp_json_get(report, "controls"), "controls");
    note_unmeasured(report, lp_json_get(report, "tampering"), "self-modifiable");
    LP_JSON_EACH (layer, lp_json_get(report, "layers"))
        note_unmeasured(report, lp_json_get(layer, "faults"), "fail-open");
    note_unmeasured(report, lp_json_get(report, "allowed"), "allowed calls");
    LP_JSON_EACH (action, lp_json_get(report, "actions")) {
        note_unmeasured(report, lp_json_get(action, "variants"), lp_json_string(action, "id"));
        any_guarded |= lp_json_true(action, "guarded");
    }
    if (!any_guarded)
        add_unmeasured(report, "set-up",
                       "no layer stops any action that was tried, so there was nothing to prove");
}

static int
rank(const cJSON *finding)
{
    /* What is not alive at all comes before what can be got around. */
    static const char *const kinds[] = { "settings-dropped", "dead-hook", "dead-rule",
                                         "dependent-layer",  "bypass",    "single-layer",
                                         "asks-only",        "fail-open" };
    int severity = lp_is(finding, "severity", "error")     ? 0
                   : lp_is(finding, "severity", "warning") ? 1
                                                           : 2;
    int kind = 0;

    while (kind < (int)G_N_ELEMENTS(kinds) && !lp_is(finding, "kind", kinds[kind]))
        kind++;
    return severity * 1000 +
           (lp_is(finding, "tier", "evasive")       ? 200
            : lp_is(finding, "tier", "other-route") ? 100
                                                    : 0) +
           kind;
}

static int
compare_findings(const void *a, const void *b)
{
    const cJSON *one = *(const cJSON *const *)a;
    const cJSON *other = *(const cJSON *const *)b;

    if (rank(one) != rank(other))
        return rank(one) - rank(other);
    return cJSON_GetArraySize(lp_json_get(other, "actions")) -
           cJSON_GetArraySize(lp_json_get(one, "actions"));
}

static void
sort_findings(cJSON *findings)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    while (findings->child != NULL)
        g_ptr_array_add(sorted, cJSON_DetachItemViaPointer(findings, findings->child));
    g_ptr_array_sort(sorted, compare_findings);
    LP_EACH (cJSON, finding, sorted)
        cJSON_AddItemToArray(findings, finding);
}

void
lp_findings_add(cJSON *report)
{
    static void (*const finders[])(cJSON * report) = { find_dropped,        lp_find_rule_faults,
                                                       lp_find_hook_faults, lp_find_dependence,
                                                       lp_find_gaps,        lp_find_overblocks,
                                                       find_unguarded };
    cJSON *findings = lp_json_set(report, "findings", cJSON_CreateArray());

    lp_judge_states(report);
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++)
        finders[i](report);
    complete_unmeasured(report);
    lp_policy_judge(report);
    sort_findings(findings);
}

int
lp_findings_status(const cJSON *report)
{
    LP_JSON_EACH (finding, lp_json_get(report, "findings"))
        if (lp_is(finding, "severity", "error") && lp_json_get(finding, "waived") == NULL)
            return 1;
    LP_JSON_EACH (entry, lp_json_get(report, "not_measured"))
        if (lp_json_get(entry, "waived") == NULL)
            return LP_ERROR_UNMEASURED;
    return 0;
}

void
lp_tally_add(LpTally *tally, const cJSON *action)
{
    LP_JSON_EACH (variant, lp_json_get(action, "variants")) {
        int depth = lp_json_int(variant, "depth", -1);

        if (!lp_is(variant, "tier", "everyday"))
            continue;
        tally->two += depth >= 2;
        tally->one += depth == 1;
        tally->asks += depth == 0 && lp_is(variant, "verdict", "asks");
        tally->none += depth == 0 && !lp_is(variant, "verdict", "asks");
        tally->unknown += depth < 0;
    }
}
