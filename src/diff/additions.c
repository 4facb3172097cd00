/* A project's own actions and mutators choose the calls, so both sides must have the same. */
#include "diff/side.h"

#include "actions/catalog.h"
#include "findings/findings.h"
#include "mutators/pattern.h"

static LpDocument *
read_document(const LpSide *side, const char *path)
{
    g_autoptr(GBytes) bytes = lp_overlay_read(path, side->overlay, NULL);

    return bytes != NULL ? lp_document_parse(bytes, path, NULL) : NULL;
}

static bool
has_list(const LpDocument *document, const char *key)
{
    return document == NULL ||
           (document->syntax_error == NULL && cJSON_IsArray(lp_json_get(document->json, key)));
}

static void
put(const LpSide *side, const char *path, GBytes *bytes)
{
    g_autofree char *real = lp_overlay_resolve(side->overlay, path);

    lp_overlay_set(side->overlay, real, S_IFREG | 0644, bytes);
}

/* Of two entries with one id the old one stays. A broken file is left for the audit to refuse. */
static void
share(const LpSide *old, const LpSide *new, const char *file, const char *key)
{
    g_autofree char *path = g_build_filename(old->setup->places.project, file, NULL);
    g_autoptr(LpDocument) before = read_document(old, path);
    g_autoptr(LpDocument) after = read_document(new, path);

    if ((before == NULL && after == NULL) || !has_list(before, key) || !has_list(after, key) ||
        lp_json_same(before != NULL ? before->json : NULL, after != NULL ? after->json : NULL))
        return;

    cJSON *merged = before != NULL ? before->json : after->json;
    cJSON *entries = lp_json_get(merged, key);
    LP_JSON_EACH (entry, before != NULL && after != NULL ? lp_json_get(after->json, key) : NULL)
        if (lp_find(entries, "id", lp_json_string(entry, "id")) == NULL)
            cJSON_AddItemToArray(entries, cJSON_Duplicate(entry, true));

    char *text = lp_document_print(merged);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    put(old, path, bytes);
    put(new, path, bytes);
}

void
lp_sides_share_additions(const LpSide *old, const LpSide *new)
{
    if (old->setup == NULL || new->setup == NULL)
        return;
    share(old, new, LP_OWN_ACTIONS, "actions");
    share(old, new, LP_PATTERNS_FILE, "mutators");
}
