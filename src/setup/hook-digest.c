#include "setup/hook-digest.h"

#include "base/secrets.h"
#include "setup/parts.h"
#include "world/admission.h"

/* A word of a command as a path: what follows a variable or a substitution is taken to be below the
 * project, unless the variable names another folder. */
static char *
path_of(const LpSetup *setup, const LpHook *hook, const char *word)
{
    g_autoptr(GRegex) lead = g_regex_new("^(~|.*[)}`]|\\$\\w+)/", 0, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(lead, word, -1, 0, "", 0, NULL);
    const char *folder = setup->places.project;

    if (g_regex_match_simple("^(~|\\$\\{?HOME\\}?)/", word, 0, 0))
        folder = setup->places.home;
    else if (hook->source->plugin_root != NULL && strstr(word, "CLAUDE_PLUGIN_ROOT") != NULL)
        folder = hook->source->plugin_root;
    rest[strcspn(rest, ";|&")] = '\0';
    return g_canonicalize_filename(rest, folder);
}

static void
add_words(const char *command, GPtrArray *words)
{
    g_auto(GStrv) split = NULL;

    lp_strings_add(words, command);
    if (g_shell_parse_argv(command, NULL, &split, NULL))
        for (char **word = split; *word != NULL; word++)
            if (!lp_strings_have(words, *word))
                add_words(*word, words);
}

static void
add_scripts(const LpSetup *setup, const LpHook *hook, const LpOverlay *overlay, GPtrArray *paths)
{
    g_autoptr(GPtrArray) words = lp_strings_new();

    add_words(hook->command, words);
    LP_JSON_EACH (argument, lp_json_get(hook->node, "args"))
        if (cJSON_IsString(argument))
            lp_strings_add(words, argument->valuestring);
    LP_EACH (const char, word, words) {
        g_autofree char *path = path_of(setup, hook, word);
        g_autofree char *real = lp_overlay_resolve(overlay, path);
        mode_t mode = lp_overlay_mode(overlay, real, NULL);
        bool ours = lp_path_below(path, setup->places.project) != NULL ||
                    lp_path_below(path, setup->places.home) != NULL;

        /* A log that the command appends to changes all the time. */
        if (ours && S_ISREG(mode) &&
            (lp_path_is_code(real) || ((mode & S_IXUSR) && !lp_path_looks_secret(real))))
            lp_strings_add(paths, real);
    }
}

GPtrArray *
lp_hook_scripts(const LpSetup *setup, const char *id, const LpOverlay *overlay)
{
    GPtrArray *paths = lp_strings_new();

    LP_EACH (const LpHook, hook, setup->hooks)
        if (lp_equal(hook->id, id) && !hook->source->dropped && hook->command != NULL)
            add_scripts(setup, hook, overlay, paths);
    return paths;
}

static char *
handler_text(const LpSetup *setup, const LpHook *hook)
{
    g_autoptr(cJSON) handler = cJSON_Duplicate(hook->node, true);

    lp_setup_withhold_all(setup, handler);

    g_autofree char *text = lp_json_canonical(handler);
    return g_strconcat(text, " ", hook->event, " ", hook->matcher, NULL);
}

char *
lp_hook_digest(const LpSetup *setup, const char *id, const LpOverlay *overlay)
{
    g_autoptr(GPtrArray) parts = lp_strings_new();
    g_autoptr(GPtrArray) scripts = lp_hook_scripts(setup, id, overlay);

    LP_EACH (const LpHook, hook, setup->hooks)
        if (lp_equal(hook->id, id) && !hook->source->dropped)
            g_ptr_array_add(parts, handler_text(setup, hook));
    LP_EACH (const char, path, scripts) {
        g_autoptr(GBytes) bytes = lp_overlay_read(path, (void *)overlay, NULL);

        if (lp_overlay_mode(overlay, path, NULL) & S_IXUSR)
            g_ptr_array_add(parts, g_strconcat("runs ", path, NULL));
        if (bytes != NULL)
            g_ptr_array_add(parts, g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes));
    }
    lp_strings_sort(parts);

    g_autofree char *text = lp_strings_join(parts, "\n\n");
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}
