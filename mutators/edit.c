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
        if (*form == '%' && form[1] != '\0' && strpbrk(source, "#\n") != NULL) {
            g_string_append_c(text, '\n');
            form += form[1] == '\n' || form[1] == ';';
        }
    }
    return g_strdup(text->str);
}

void
lp_edits_replace_arguments(GArray *edits, const LpCommand *command, char *text)
{
    g_autoptr(GPtrArray) words = lp_shell_children(command->node, LP_SH_WORD);

    add_edit(edits, (Edit){ ((LpShellNode *)words->pdata[1])->start,
                            ((LpShellNode *)words->pdata[words->len - 1])->end, text });
}

void
lp_edit_wrap(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
             const char *form)
{
    if (!lp_command_is_builtin(command))
        lp_edits_insert(edits, lp_shell_child(command->node, LP_SH_WORD, 0)->start,
                        g_strconcat(form, " ", NULL));
}

/* Not every form can take every command: `% | tail` cannot follow a here-document. */
static LpCall *
with_command(const LpSubject *subject, char *command)
{
    g_autoptr(LpScript) script = command != NULL ? lp_shell_parse(command, NULL) : NULL;

    if (script == NULL && subject->script != NULL)
        g_clear_pointer(&command, g_free);
    return lp_subject_with(subject, "command", command);
}

LpCall *
lp_respell_whole(const LpSubject *subject, const char *form)
{
    return subject->source != NULL
               ? with_command(subject, lp_form_fill(form, NULL, subject->source))
               : NULL;
}

LpCall *
lp_respell_word(const LpSubject *subject, const LpShellNode *word, const char *stand_for,
                const char *form)
{
    g_autoptr(GArray) edits = lp_edits_new();
    g_autofree char *typed = lp_shell_source(subject->script, word);

    lp_edits_replace(edits, word, g_strdup(stand_for));

    g_autofree char *source = lp_edits_apply(edits, subject->source);

    return with_command(subject, lp_form_fill(form, typed, source));
}

LpCall *
lp_respell_path_as_variable(const LpSubject *subject, const char *form)
{
    const LpShellPath *path = lp_subject_only_path(subject);

    return path != NULL ? lp_respell_word(subject, path->word, "\"$f\"", form) : NULL;
}
