/* The lines that changed in a hook's registration and files. */
#include "diff/edits.h"

#include "audit/describe.h"
#include "base/git.h"
#include "base/secrets.h"
#include "setup/hook-digest.h"
#include "setup/render.h"

#define MAX_LINES 8
#define MAX_LINE_BYTES 400

static void
add_line(cJSON *edit, const LpSide *side, char sign, const char *text)
{
    g_autoptr(GPtrArray) secrets = side->setup != NULL ? lp_setup_secrets(side->setup) : NULL;
    g_autofree char *masked = lp_mask(text, secrets);
    g_autofree char *line = g_strdup_printf("%c %.*s", sign, MAX_LINE_BYTES, g_strstrip(masked));

    cJSON_AddItemToArray(lp_json_get(edit, "lines"), lp_json_text(line));
}

static int
take_line(G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *hunk,
          const git_diff_line *line, void *data)
{
    const LpEditSearch *search = data;
    cJSON *edit = search->edits->child->prev;
    g_autofree char *text = g_strndup(line->content, line->content_len);

    if (lp_json_int(edit, "line", 0) == 0)
        lp_json_set(edit, "line", cJSON_CreateNumber(MAX(hunk->new_start, 1)));
    if (line->origin == GIT_DIFF_LINE_ADDITION || line->origin == GIT_DIFF_LINE_DELETION)
        add_line(edit, line->origin == GIT_DIFF_LINE_ADDITION ? search->new : search->old,
                 line->origin, text);
    return cJSON_GetArraySize(lp_json_get(edit, "lines")) >= MAX_LINES;
}

static char *
label_of(const LpEditSearch *search, const char *path)
{
    return lp_scope_label(lp_json_get(search->new->report, "scope"), path);
}

static void
add_lines(const LpEditSearch *search, GBytes *before, GBytes *after)
{
    git_diff_options options = { .version = GIT_DIFF_OPTIONS_VERSION, .context_lines = 0 };

    git_diff_buffers(g_bytes_get_data(before, NULL), g_bytes_get_size(before), NULL,
                     g_bytes_get_data(after, NULL), g_bytes_get_size(after), NULL, &options, NULL,
                     NULL, NULL, take_line, (void *)search);
}

/* Both sides have their files. */
static void
add_file(const LpEditSearch *search, const char *id, const char *path)
{
    const LpOverlay *old = search->old->options.measure.overlay;
    const LpOverlay *new = search->new->options.measure.overlay;
    g_autoptr(GBytes) before = lp_overlay_read(path, (void *)old, NULL);
    g_autoptr(GBytes) after = lp_overlay_read(path, (void *)new, NULL);
    g_autofree char *label = label_of(search, path);
    g_autofree char *was = lp_overlay_resolve(old, path);
    g_autofree char *is = lp_overlay_resolve(new, path);
    bool runs = lp_overlay_mode(new, is, NULL) & S_IXUSR;

    if (lp_find(search->edits, "source", label) != NULL || (before == NULL && after == NULL))
        return;
    if (before == NULL || after == NULL) {
        lp_edit_add(search, search->new, label, 0, "this file of %s is %s", id,
                    after == NULL ? "gone" : "new");
    } else if (!lp_equal(was, is)) {
        /* No lines: a pull request could point the link at any file of the machine. */
        lp_edit_add(search, search->new, label, 0, "this file of %s leads to another place", id);
    } else if (!g_bytes_equal(before, after)) {
        lp_edit_add(search, search->new, label, 0, "%s changed", id);
        add_lines(search, before, after);
    } else if (runs != ((lp_overlay_mode(old, was, NULL) & S_IXUSR) != 0)) {
        lp_edit_add(search, search->new, label, 0, "%s %s its run bit", id, runs ? "got" : "lost");
    }
}

static void
add_files(const LpEditSearch *search, const LpSide *side, const cJSON *hook)
{
    const char *id = lp_json_string(hook, "id");
    g_autoptr(GPtrArray) paths = lp_hook_scripts(side->setup, id, side->options.measure.overlay);

    LP_JSON_EACH (file, lp_json_get(hook, "files"))
        lp_strings_add(paths, file->string);
    LP_EACH (const char, path, paths)
        add_file(search, id, path);
}

static void
add_registration(const LpEditSearch *search, const cJSON *before, const cJSON *after)
{
    static const char *const keys[] = { "command", "matcher" };

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *was = lp_json_string(before, keys[i]);
        const char *is = lp_json_string(after, keys[i]);

        if (lp_equal(was, is))
            continue;

        cJSON *edit = lp_edit_add(search, search->new, LP_PLACE_OF(after), "the %s of %s changed",
                                  keys[i], lp_json_string(before, "id"));
        add_line(edit, search->old, '-', was != NULL ? was : "");
        add_line(edit, search->new, '+', is != NULL ? is : "");
    }
}

void
lp_edits_of_hook(const LpEditSearch *search, const LpSide *side, const cJSON *hook)
{
    bool is_old = side == search->old;
    const char *id = lp_json_string(hook, "id");
    const cJSON *other =
        lp_hook_successor(side->report, hook, (is_old ? search->new : search->old)->report);
    const char *file = lp_changed_hook_file(side->report, hook, other);
    g_autofree char *label = file != NULL ? label_of(search, file) : NULL;
    int known = cJSON_GetArraySize(search->edits);

    if (other == NULL) {
        lp_edit_add(search, side, LP_PLACE_OF(hook), "%s %s", id, is_old ? "is gone" : "is new");
        return;
    }
    add_registration(search, is_old ? hook : other, is_old ? other : hook);
    if (search->old->setup != NULL && search->new->setup != NULL)
        add_files(search, side, hook);
    else if (label != NULL)
        lp_edit_add(search, search->new, label, 0, "%s changed", id);
    if (cJSON_GetArraySize(search->edits) == known &&
        !lp_is(other, "sha256", lp_json_string(hook, "sha256")))
        lp_edit_add(search, search->new, LP_PLACE_OF(is_old ? other : hook), "%s changed", id);
}
