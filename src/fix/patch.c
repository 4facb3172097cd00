#include "fix/patch.h"

#include "base/git.h"
#include "base/secrets.h"
#include "fix/edit.h"

#define MOST_CONTEXT 3

static void
free_file(void *data)
{
    LpFile *file = data;

    g_free(file->path);
    g_free(file->real_path);
    g_bytes_unref(file->old_bytes);
    g_bytes_unref(file->bytes);
    g_free(file);
}

GPtrArray *
lp_patch_new(void)
{
    return g_ptr_array_new_with_free_func(free_file);
}

LpFile *
lp_patch_file(GPtrArray *patch, const char *path, GBytes *bytes)
{
    g_autofree char *real = lp_overlay_resolve(NULL, path);
    mode_t mode = lp_overlay_mode(NULL, real, NULL);

    LP_EACH (LpFile, file, patch)
        if (lp_equal(file->real_path, real))
            return file;

    GBytes *read = bytes != NULL ? g_bytes_ref(bytes) : lp_document_read(real, NULL, NULL);
    if (read == NULL)
        return NULL;

    LpFile *file = g_new(LpFile, 1);
    *file = (LpFile){ g_strdup(path), g_steal_pointer(&real), read, g_bytes_ref(read), mode, mode };
    g_ptr_array_add(patch, file);
    return file;
}

bool
lp_file_is_changed(const LpFile *file)
{
    return file->mode != file->old_mode || !g_bytes_equal(file->bytes, file->old_bytes);
}

void
lp_patch_reset(GPtrArray *patch)
{
    LP_EACH (LpFile, file, patch) {
        g_bytes_unref(file->bytes);
        file->bytes = g_bytes_ref(file->old_bytes);
        file->mode = file->old_mode;
    }
}

LpOverlay *
lp_patch_overlay(const GPtrArray *patch)
{
    LpOverlay *overlay = lp_overlay_new();

    LP_EACH (const LpFile, file, patch)
        lp_overlay_set(overlay, file->real_path, file->mode, file->bytes);
    return overlay;
}

/* By value, as escapes can hide a credential from a search of the text. */
static void
mask_values(const LpDocument *document, const cJSON *node, const GPtrArray *secrets,
            GArray *splices)
{
    g_autofree char *masked = cJSON_IsString(node) ? lp_mask(node->valuestring, secrets) : NULL;
    LpSpan span = lp_document_span(document, node);

    if (masked != NULL && !lp_equal(masked, node->valuestring)) {
        g_autofree char *text =
            lp_json_print(&(cJSON){ .type = cJSON_String, .valuestring = masked });

        lp_splices_add(splices, span.value, span.end, text);
    }
    LP_JSON_EACH (item, node)
        mask_values(document, item, secrets, splices);
}

/* The file as UTF-8; masked, unless `secrets` is NULL. */
static char *
text_of(GBytes *bytes, const GPtrArray *secrets)
{
    g_autoptr(LpDocument) document = lp_document_parse(bytes, "", NULL);
    g_autoptr(GArray) splices = lp_splices_new();

    if (document == NULL || secrets == NULL)
        return g_strdup(document != NULL ? document->text->str : "");
    mask_values(document, document->json, secrets, splices);

    g_autoptr(GString) text = lp_splices_apply(document->text, splices);
    return lp_mask(text->str, secrets);
}

static int
add_hunk(G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *hunk, void *out)
{
    g_string_append_printf(out, "@@ -%d,%d +%d,%d @@\n", hunk->old_start, hunk->old_lines,
                           hunk->new_start, hunk->new_lines);
    return 0;
}

static int
add_line(G_GNUC_UNUSED const git_diff_delta *delta, G_GNUC_UNUSED const git_diff_hunk *hunk,
         const git_diff_line *line, void *out)
{
    if (strchr(" +-", line->origin) != NULL)
        g_string_append_c(out, line->origin);
    g_string_append_len(out, line->content, (gssize)line->content_len);
    return 0;
}

static char *
hunks(const LpFile *file, const GPtrArray *secrets, guint context)
{
    g_autofree char *old = text_of(file->old_bytes, secrets);
    g_autofree char *new = text_of(file->bytes, secrets);
    git_diff_options options = { .version = GIT_DIFF_OPTIONS_VERSION,
                                 .flags = GIT_DIFF_FORCE_TEXT,
                                 .context_lines = context };
    GString *out = g_string_new(NULL);

    lp_git_start();
    git_diff_buffers(old, strlen(old), NULL, new, strlen(new), NULL, &options, NULL, NULL, add_hunk,
                     add_line, out);
    return g_string_free(out, FALSE);
}

/* Less context is better than masked context, with which the patch would not apply. */
static bool
add_hunks(GString *out, const LpFile *file, const GPtrArray *secrets)
{
    for (guint context = MOST_CONTEXT;; context--) {
        g_autofree char *real = hunks(file, NULL, context);
        g_autofree char *masked = hunks(file, secrets, context);

        if (lp_equal(real, masked) || context == 1) {
            g_string_append(out, masked);
            return lp_equal(real, masked);
        }
    }
}

static char *
quoted_name(const char *side, const LpFile *file, const char *folder)
{
    const char *name =
        lp_equal(folder, "/") ? file->real_path + 1 : lp_path_below(file->real_path, folder);
    g_autofree char *escaped = g_strescape(name, NULL);
    const char *quote = strpbrk(escaped, " \\") != NULL ? "\"" : "";

    return g_strconcat(quote, side, "/", escaped, quote, NULL);
}

static bool
add_file(GString *out, const LpFile *file, const char *folder, const GPtrArray *secrets)
{
    g_autofree char *old = quoted_name("a", file, folder);
    g_autofree char *new = quoted_name("b", file, folder);

    g_string_append_printf(out, "diff --git %s %s\n", old, new);
    /* The only mode that a fix gives is a run bit, and git knows only these two. */
    if (file->mode != file->old_mode)
        g_string_append(out, "old mode 100644\nnew mode 100755\n");
    if (g_bytes_equal(file->bytes, file->old_bytes))
        return true;
    g_string_append_printf(out, "--- %s\n+++ %s\n", old, new);

    size_t size = 0;
    const char *data = g_bytes_get_data(file->old_bytes, &size);
    return add_hunks(out, file, secrets) && memchr(data, '\0', size) == NULL;
}

LpPatchText
lp_patch_print(const GPtrArray *patch, const char *project, const GPtrArray *secrets)
{
    LpPatchText result = { .folder = project, .applies = true };
    GString *out = g_string_new(NULL);

    LP_EACH (const LpFile, file, patch)
        if (lp_file_is_changed(file) && lp_path_below(file->real_path, project) == NULL)
            result.folder = "/";
    LP_EACH (const LpFile, file, patch)
        if (lp_file_is_changed(file))
            result.applies &= add_file(out, file, result.folder, secrets);
    result.text = g_string_free(out, FALSE);
    return result;
}
