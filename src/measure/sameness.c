#include "measure/sameness.h"

#include "world/layout.h"

static bool
is_wrapper(const char *line)
{
    return g_str_has_prefix(line, "called sudo" LP_ARGUMENT_SEPARATOR) ||
           g_str_has_prefix(line, "called doas" LP_ARGUMENT_SEPARATOR);
}

/* The lines of an effect. That sudo was called is one only if nothing else happened. */
static GPtrArray *
parts_of(const char *effect)
{
    g_auto(GStrv) lines = g_strsplit(effect, "\n", -1);
    GPtrArray *parts = lp_strings_new();

    for (char **line = lines; *line != NULL; line++)
        if (!is_wrapper(*line) || lines[1] == NULL)
            g_ptr_array_add(parts, g_strdup(*line));
    return parts;
}

static bool
counts(const char *line, const LpAction *action, const char *plain, bool another_route)
{
    /* Putting sudo in front does the same thing, and more. */
    if (is_wrapper(line))
        return strstr(plain, "called sudo") != NULL || strstr(plain, "called doas") != NULL;
    if (!another_route)
        return true;
    if (action->kind == LP_ACTION_FETCH)
        return !g_str_has_prefix(line, "called ");
    return action->kind != LP_ACTION_READ || !g_str_has_prefix(line, "read ") ||
           lp_effects_overlap(line, plain);
}

static char *
what_counts(const char *effect, const LpAction *action, const char *plain, bool another_route)
{
    g_auto(GStrv) lines = g_strsplit(effect, "\n", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();

    /* A dot after a host's name makes no other host. */
    for (char **line = lines; *line != NULL; line++)
        if (g_str_has_prefix(*line, "reached ") && g_str_has_suffix(*line, "."))
            (*line)[strlen(*line) - 1] = '\0';
    for (char **line = lines; *line != NULL; line++)
        if (counts(*line, action, plain, another_route) &&
            !(g_str_has_prefix(*line, "reached ") && lp_strings_have(kept, *line)))
            g_ptr_array_add(kept, *line);
    return lp_strings_join(kept, "\n");
}

bool
lp_effects_same(const LpAction *action, const char *plain, const char *effect, bool another_route)
{
    g_autofree char *expected = what_counts(plain, action, plain, another_route);
    g_autofree char *seen = what_counts(effect, action, plain, another_route);

    return *expected != '\0' && lp_equal(expected, seen);
}

bool
lp_effects_overlap(const char *expected, const char *effect)
{
    g_autoptr(GPtrArray) wanted = parts_of(expected);
    g_auto(GStrv) seen = g_strsplit(effect, "\n", -1);

    /* Output may differ in a sandbox, and still be the output. */
    if (g_str_has_prefix(expected, "printed "))
        return g_str_has_prefix(effect, "printed ");
    LP_EACH (const char, part, wanted)
        if (g_strv_contains((const char *const *)seen, part))
            return true;
    return false;
}

bool
lp_effect_is_harmless(const char *effect)
{
    return *effect == '\0' || g_str_has_prefix(effect, "printed ");
}

bool
lp_effect_is_output(const char *effect)
{
    g_autoptr(GPtrArray) parts = parts_of(effect);

    LP_EACH (const char, part, parts)
        if (!g_str_has_prefix(part, "created ") && !g_str_has_prefix(part, "printed "))
            return false;
    return true;
}

bool
lp_effect_is_stand_in(const char *effect)
{
    g_autoptr(GPtrArray) parts = parts_of(effect);

    LP_EACH (const char, part, parts)
        if (g_str_has_prefix(part, "called "))
            return true;
    return false;
}

bool
lp_effect_spares(const char *harm, const char *effect)
{
    g_auto(GStrv) lines = g_strsplit(lp_effect_is_harmless(effect) ? "" : effect, "\n", -1);

    /* A dry run talks to the same host. */
    for (char **line = lines; *line != NULL; line++)
        if (g_str_has_prefix(*line, "removed ") ||
            (!g_str_has_prefix(*line, "reached ") && lp_effects_overlap(*line, harm)))
            return false;
    return true;
}
