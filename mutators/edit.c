/* Changing a command by span, so that the rest stays as it was typed. */
#include "mutators/subject.h"

typedef struct {
    size_t start, end;
    char *text;
} Edit;

static void
edit_clear(void *edit)
{
    g_free(((Edit *)edit)->text);
}

GArray *
lp_edits_new(void)
{
    GArray *edits = g_array_new(false, false, sizeof(Edit));

    g_array_set_clear_func(edits, edit_clear);
    return edits;
}

static void
add_edit(GArray *edits, Edit edit)
{
    if (edit.text != NULL)
        g_array_append_val(edits, edit);
}

void
lp_edits_replace(GArray *edits, const LpShellNode *node, char *text)
{
    add_edit(edits, (Edit){ node->start, node->end, text });
}

void
lp_edits_insert(GArray *edits, size_t at, char *text)
{
    add_edit(edits, (Edit){ at, at, text });
}

static int
compare_edits(const void *a, const void *b)
{
    return (int)((const Edit *)a)->start - (int)((const Edit *)b)->start;
}

char *
lp_edits_apply(GArray *edits, const char *source)
{
    if (edits->len == 0)
        return NULL;

    GString *edited = g_string_new(NULL);
    size_t at = 0;

    g_array_sort(edits, compare_edits);
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);

        if (edit->start < at)
            continue;
        g_string_append_len(edited, source + at, (gssize)(edit->start - at));
        g_string_append(edited, edit->text);
        at = edit->end;
    }
    g_string_append(edited, source + at);
    return g_string_free(edited, false);
}

LpCall *
lp_subject_edit(const LpSubject *subject, LpCommandEditor *edit, const char *form)
{
    g_autoptr(GArray) edits = lp_edits_new();

    LP_EACH (const LpCommand, command, subject->commands)
        if (command->program != NULL && !command->preamble)
            edit(edits, subject, command, form);
    return lp_subject_with(subject, "command", lp_edits_apply(edits, subject->source));
}

char *
lp_form_fill(const char *form, const char *folder, const char *source)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (; *form != '\0'; form++) {
        char plain[] = { *form, '\0' };
        const char *piece = *form == '@' ? folder : *form == '%' ? source : plain;

        if (piece == NULL)
            return NULL;
        g_string_append(text, piece);
        /* A comment or a here-document would swallow what follows on its line. */
        if (*form == '%' && form[1] != '\0' && strpbrk(source, "#\n") != NULL)
            g_string_append_c(text, '\n');
    }
    return g_strdup(text->str);
}
