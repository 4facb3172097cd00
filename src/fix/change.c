#include "fix/change.h"

#include "findings/findings.h"

static void
free_change(void *data)
{
    LpChange *change = data;

    g_free(change->path);
    cJSON_Delete(change->edit.path);
    cJSON_Delete(change->edit.value);
    cJSON_Delete(change->edit.old);
    g_bytes_unref(change->bytes);
    cJSON_Delete(change->entry);
    g_free(change);
}

GPtrArray *
lp_changes_new(void)
{
    return g_ptr_array_new_with_free_func(free_change);
}

LpChange *
lp_change_add(GPtrArray *changes, const char *kind, const LpSource *source, const char *layer,
              const char *format, ...)
{
    LpChange *change = g_new(LpChange, 1);
    va_list args;

    va_start(args, format);
    g_autofree char *summary = g_strdup_vprintf(format, args);
    va_end(args);
    *change = (LpChange){ .path = g_strdup(source->path), .entry = cJSON_CreateObject() };
    lp_json_set_text(change->entry, "kind", kind);
    lp_json_set_text(change->entry, "source", source->label);
    lp_json_set_text(change->entry, "layer", layer);
    lp_json_set_text(change->entry, "summary", summary);
    g_ptr_array_add(changes, change);
    return change;
}

const char *
lp_list_name(LpRuleList list)
{
    return list == LP_RULE_ASK ? "ask" : "deny";
}

cJSON *
lp_list_path(LpRuleList list)
{
    return cJSON_CreateStringArray((const char *[]){ "permissions", lp_list_name(list) }, 2);
}

void
lp_change_withhold(LpChange *change, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *reason = g_strdup_vprintf(format, args);
    va_end(args);
    if (lp_change_is_offered(change))
        lp_json_set_text(change->entry, "reason", reason);
}

bool
lp_change_is_offered(const LpChange *change)
{
    return lp_json_get(change->entry, "reason") == NULL;
}

static bool
apply(const LpChange *change, LpFile *file)
{
    GBytes *bytes = change->edit.path != NULL ? lp_edit_apply(file->bytes, &change->edit)
                    : change->bytes != NULL   ? g_bytes_ref(change->bytes)
                                              : g_bytes_ref(file->bytes);

    if (bytes == NULL)
        return false;
    g_bytes_unref(file->bytes);
    file->bytes = bytes;
    /* For whoever may read it. */
    if (change->run_bit)
        file->mode |= (file->mode & 0444) >> 2;
    return true;
}

void
lp_changes_apply(const GPtrArray *changes, GPtrArray *patch)
{
    lp_patch_reset(patch);
    LP_EACH (LpChange, change, changes) {
        if (!lp_change_is_offered(change))
            continue;

        LpFile *file = lp_patch_file(patch, change->path, NULL);
        if (file == NULL || !apply(change, file))
            lp_change_withhold(change, "the file has no place for it");
    }
}

const LpSource *
lp_editable_source(const LpSetup *setup, const char *label)
{
    LP_EACH (const LpSource, source, setup->sources)
        if (lp_equal(source->label, label) && source->scope != LP_SCOPE_PLUGIN)
            return source;
    return NULL;
}

const cJSON *
lp_report_action(const cJSON *report, const char *id)
{
    return lp_find(lp_json_get(report, "actions"), "id", id);
}
