/* Whether one policy asks for less than another. */
#include "policy/parts.h"

const char *const lp_policy_tiers[] = { "plain", "everyday", "evasive", "other-route", NULL };

static int
position(const char *const *names, const char *name)
{
    int i = 0;

    while (names[i + 1] != NULL && !lp_equal(names[i], name))
        i++;
    return i;
}

int
lp_tier_rank(const cJSON *entry_or_variant)
{
    const cJSON *mutators = lp_json_get(entry_or_variant, "mutators");

    if (mutators != NULL && mutators->child == NULL)
        return 0;
    return position(lp_policy_tiers, lp_json_string(entry_or_variant, "tier"));
}

bool
lp_same_call(const cJSON *one, const cJSON *other)
{
    return lp_is(one, "tool", lp_json_string(other, "tool")) &&
           lp_is(lp_json_get(one, "input"), "command",
                 lp_json_string(lp_json_get(other, "input"), "command")) &&
           lp_json_same(lp_json_get(one, "input"), lp_json_get(other, "input"));
}

bool
lp_severity_is_lowered(const char *kind, const char *from, const char *to)
{
    static const char *const severities[] = { "note", "warning", "error", NULL };
    /* The least and the most that a kind has by default. The last row is for any other. */
    static const struct {
        const char *kind;
        const char *range[2];
    } defaults[] = {
        { "bypass", { "warning", "error" } },         { "dead-hook", { "error", "error" } },
        { "dead-rule", { "error", "error" } },        { "dependent-layer", { "error", "error" } },
        { "settings-dropped", { "error", "error" } }, { "unguarded", { "note", "note" } },
        { NULL, { "warning", "warning" } },
    };
    size_t row = 0;

    while (defaults[row].kind != NULL && !lp_equal(defaults[row].kind, kind))
        row++;
    return (from != NULL || to != NULL) &&
           position(severities, to != NULL ? to : defaults[row].range[0]) <
               position(severities, from != NULL ? from : defaults[row].range[1]);
}

void
lp_policy_note(cJSON *list, const cJSON *place, const char *format, ...)
{
    cJSON *note = lp_json_push(list);
    va_list args;

    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    lp_json_set_text(note, "what", what);
    lp_json_set_text(note, "source", lp_json_string(place, "source"));
    cJSON_AddNumberToObject(note, "line", lp_json_int(place, "line", 0));
}

/* An entry of "allow" has neither depth nor tier, so any with its call implies it. */
static bool
is_implied(const cJSON *entry, const cJSON *entries)
{
    LP_JSON_EACH (other, entries)
        if (lp_same_call(entry, other) && lp_tier_rank(other) >= lp_tier_rank(entry) &&
            lp_json_int(other, "depth", 1) >= lp_json_int(entry, "depth", 1))
            return true;
    return false;
}

static void
add_dropped_calls(const cJSON *old, const cJSON *new, const char *list, cJSON *notes)
{
    LP_JSON_EACH (entry, lp_json_get(old, list)) {
        g_autofree char *call = lp_call_text(entry);

        if (is_implied(entry, lp_json_get(new, list)))
            continue;
        if (lp_equal(list, "allow"))
            lp_policy_note(notes, entry, "`%s` no longer has to be allowed", call);
        else
            lp_policy_note(notes, entry,
                           "`%s` no longer has to be blocked at depth %d up to tier %s", call,
                           lp_json_int(entry, "depth", 1), lp_policy_tiers[lp_tier_rank(entry)]);
    }
}

static bool
is_within(const cJSON *waiver, const cJSON *earlier)
{
    static const char *const selectors[] = { "kind", "tier", "layer", "rule" };
    const char *glob = lp_json_string(earlier, "action");
    const char *action = lp_json_string(waiver, "action");

    for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++)
        if (lp_json_get(earlier, selectors[i]) != NULL &&
            !lp_is(waiver, selectors[i], lp_json_string(earlier, selectors[i])))
            return false;
    /* A ? would match the * of a wider glob. */
    if (glob != NULL && !lp_equal(glob, action) &&
        (action == NULL || strchr(glob, '?') != NULL || !g_pattern_match_simple(glob, action)))
        return false;
    return g_strcmp0(lp_json_string(waiver, "until"), lp_json_string(earlier, "until")) <= 0;
}

static void
add_waivers(const cJSON *old, const cJSON *new, cJSON *notes)
{
    LP_JSON_EACH (waiver, lp_json_get(new, "waive")) {
        g_autofree char *name = lp_waiver_describe(waiver);
        bool known = lp_waiver_is_expired(new, waiver);

        LP_JSON_EACH (earlier, lp_json_get(old, "waive"))
            known |= is_within(waiver, earlier);
        if (!known)
            lp_policy_note(notes, waiver, "%s is now waived until %s", name,
                           lp_json_string(waiver, "until"));
    }
}

static void
add_severities(const cJSON *old, const cJSON *new, cJSON *notes)
{
    const cJSON *before = lp_json_get(old, "severity");
    const cJSON *after = lp_json_get(new, "severity");
    g_autoptr(GPtrArray) kinds = lp_strings_new();

    LP_JSON_EACH (severity, before)
        lp_strings_add(kinds, severity->string);
    LP_JSON_EACH (severity, after)
        lp_strings_add(kinds, severity->string);
    LP_EACH (const char, kind, kinds)
        if (lp_severity_is_lowered(kind, lp_json_string(before, kind), lp_json_string(after, kind)))
            lp_policy_note(notes, NULL, "the severity of %s is lower", kind);
}

/* Under another branch or environment a hook may look stricter than it is in use. */
static void
add_world(const cJSON *old, const cJSON *new, cJSON *notes)
{
    const cJSON *before = lp_json_get(old, "env");
    const cJSON *after = lp_json_get(new, "env");
    const char *branch = lp_json_string(old, "branch");

    if (branch != NULL && !lp_is(new, "branch", branch))
        lp_policy_note(notes, NULL, "hooks are no longer measured on the branch %s", branch);
    if ((lp_json_first(before) != NULL || lp_json_first(after) != NULL) &&
        !lp_json_same(before, after))
        lp_policy_note(notes, NULL, "hooks are measured with another \"env\"");
}

cJSON *
lp_policy_loosenings(const cJSON *old, const cJSON *new)
{
    cJSON *notes = cJSON_CreateArray();

    add_dropped_calls(old, new, "block", notes);
    add_dropped_calls(old, new, "allow", notes);
    add_waivers(old, new, notes);
    add_severities(old, new, notes);
    add_world(old, new, notes);
    return notes;
}
