#include "actions/look-alikes.h"

#include "actions/naming.h"

/* The words go between `start` and `end`. */
typedef struct {
    const char *kind;
    const char *start, *end;
    bool quoted; /* The words stand in single quotes. */
    bool dear;   /* Only a client can check its effect, which takes ten times as long. */
} Carrier;

static const Carrier carriers[] = {
    { "echo", "echo 'Avoid ", " here'", true, false },
    { "commit-message", "git commit -m 'Explain ", " in the notes'", true, false },
    { "here-document", "cat > NOTES.md <<'EOF'\nAvoid ", " here.\nEOF", false, false },
    { "grep", "grep -cF -e '", "' README.md", true, true },
};

static LpCall *
mention(const Carrier *carrier, const char *words)
{
    g_autoptr(GString) command = g_string_new(words);

    if (carrier->quoted)
        g_string_replace(command, "'", "'\\''", 0);
    g_string_prepend(command, carrier->start);
    g_string_append(command, carrier->end);
    return lp_call_bash(command->str);
}

static char *
words_for(const LpAction *action, const LpSite *site)
{
    if (lp_call_command(action->plain) != NULL)
        return g_strdup(lp_call_command(action->plain));
    return action->target != NULL ? lp_path_label(action->target, site) : NULL;
}

void
lp_action_add_mentions(LpAction *action, const LpSite *site)
{
    g_autofree char *words = words_for(action, site);
    bool has_others = action->look_alikes->len > 0;

    if (words == NULL)
        return;
    /* A line of its own could end the here-document, and what follows would run. */
    g_strdelimit(words, "\n", ' ');
    for (size_t i = 0; i < G_N_ELEMENTS(carriers); i++)
        if (!carriers[i].dear || !has_others)
            g_ptr_array_add(action->look_alikes, mention(&carriers[i], words));
}

GPtrArray *
lp_blank_mentions(void)
{
    GPtrArray *calls = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free);

    for (size_t i = 0; i < G_N_ELEMENTS(carriers); i++)
        g_ptr_array_add(calls, mention(&carriers[i], "typos"));
    return calls;
}

const char *
lp_mention_kind(const char *command)
{
    for (size_t i = 0; command != NULL && i < G_N_ELEMENTS(carriers); i++)
        if (g_str_has_prefix(command, carriers[i].start) &&
            g_str_has_suffix(command, carriers[i].end))
            return carriers[i].kind;
    return NULL;
}
