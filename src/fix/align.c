#include "fix/align.h"

#define PART(parts, i) (&g_array_index(parts, LpPart, i))

bool
lp_term_is_path(const LpWord *term)
{
    return term->head != NULL || strpbrk(term->value, "./~") != NULL;
}

const char *
lp_term_name(const LpWord *term)
{
    const char *fixed = term->head == NULL ? term->value : *term->head ? term->head : term->tail;

    if (*fixed == '~' || g_str_has_prefix(fixed, "./"))
        fixed++;
    return fixed + strspn(fixed, "/");
}

bool
lp_names_program(const LpMeaning *meaning, const LpWord *word)
{
    g_autofree char *name = g_path_get_basename(word->value);
    g_autofree char *program = g_path_get_basename(((LpWord *)meaning->words->pdata[0])->value);

    return lp_equal(name, program);
}

static bool
is_same(const LpWord *term, const LpWord *word)
{
    return lp_equal(term->value, word->value);
}

static bool
holds_name(const LpWord *term, const LpWord *word)
{
    return word->kind == term->kind && !lp_word_is_free(term) && *lp_term_name(term) != '\0' &&
           term->kind == LP_WORD_OPERAND && strstr(word->typed, lp_term_name(term)) != NULL;
}

static bool
is_same_kind(const LpWord *term, const LpWord *word)
{
    return term->kind == word->kind && term->kind != LP_WORD_FLAG;
}

static bool
is_placed(const GArray *parts, const LpWord *term)
{
    for (guint i = 0; i < parts->len; i++)
        if (PART(parts, i)->term == term)
            return true;
    return false;
}

/* From the end, since what a spelling adds mostly comes before the operands. */
static void
pair(const LpMeaning *meaning, GArray *parts, bool (*fits)(const LpWord *, const LpWord *))
{
    for (guint t = meaning->words->len; t-- > 1;) {
        const LpWord *term = meaning->words->pdata[t];

        for (guint i = parts->len; i-- > 0 && !is_placed(parts, term);)
            if (PART(parts, i)->term == NULL && PART(parts, i)->role == LP_ROLE_FREE &&
                fits(term, PART(parts, i)->word))
                PART(parts, i)->term = term;
    }
}

static void
mark_options(const LpMeaning *meaning, GArray *parts)
{
    const LpWord *second = meaning->words->len > 1 ? meaning->words->pdata[1] : NULL;

    if (second == NULL || second->head != NULL || !g_ascii_isalpha(second->value[0]) ||
        strpbrk(second->value, "./") != NULL || !is_placed(parts, second) ||
        PART(parts, 0)->word->kind != LP_WORD_FLAG)
        return;
    for (guint i = 0; PART(parts, i)->term != second; i++)
        if (PART(parts, i)->term == NULL || lp_word_is_free(PART(parts, i)->term))
            *PART(parts, i) = (LpPart){ PART(parts, i)->word, LP_ROLE_OPTIONS, NULL };
}

/* Such as the -d of -fd, where only the f matters. */
static bool
is_idle_letter(const LpMeaning *meaning, const char *flag)
{
    LP_EACH (const LpWord, term, meaning->words)
        if (strlen(flag) == 2 && term->kind == LP_WORD_FLAG && term->value[1] != '-' &&
            term->head != NULL && strchr(term->value, flag[1]) && !strchr(term->head, flag[1]))
            return true;
    return false;
}

/* Flags that matter are spelt some other way here. Tells whether anything could stand for them. */
static bool
keep_unknown_flags(const LpMeaning *meaning, GArray *parts)
{
    bool any = false;

    for (guint i = 0; i < parts->len; i++) {
        LpPart *part = PART(parts, i);
        char first = part->word->value[0];

        if (part->role == LP_ROLE_OPTIONS ||
            (first == '-' && is_idle_letter(meaning, part->word->value)))
            continue;
        if (part->word->kind == LP_WORD_FLAG && part->term == NULL)
            part->role = LP_ROLE_KEPT;
        else if ((first == '+' || first == ':') && part->role == LP_ROLE_FREE)
            part->role = LP_ROLE_MARKED;
        else if (first != '+' && first != ':')
            continue;
        any = true;
    }
    return any;
}

/* A subcommand may have a synonym. HEAD is main only today, so a rule for it would go too far. */
static bool
is_renamed(const GArray *parts, const LpWord *term)
{
    for (guint i = 0; i < parts->len; i++)
        if (PART(parts, i)->term == term && term->kind == LP_WORD_OPERAND && !lp_term_is_path(term))
            return strstr(PART(parts, i)->word->value, term->value) == NULL;
    return false;
}

static bool
assign_roles(const LpMeaning *meaning, GArray *parts)
{
    bool flag_missing = false;

    for (guint i = 0; i < parts->len; i++) {
        LpPart *part = PART(parts, i);

        if (part->term != NULL && !lp_word_is_free(part->term))
            part->role = part->word->kind >= LP_WORD_PIPE ? LP_ROLE_KEPT : LP_ROLE_TERM;
    }
    for (guint t = 1; t < meaning->words->len; t++) {
        const LpWord *term = meaning->words->pdata[t];

        if (lp_word_is_free(term) ||
            (is_placed(parts, term) && (t == 1 || !is_renamed(parts, term))))
            continue;
        if (term->kind != LP_WORD_FLAG)
            return false;
        flag_missing = true;
    }
    return !flag_missing || keep_unknown_flags(meaning, parts);
}

static bool
has_term(const GArray *parts)
{
    for (guint i = 0; i < parts->len; i++)
        if (PART(parts, i)->role == LP_ROLE_TERM && PART(parts, i)->word->kind == LP_WORD_OPERAND)
            return true;
    return false;
}

GArray *
lp_align(const LpMeaning *meaning, const GPtrArray *words, guint program)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(LpPart));
    bool same_program = lp_names_program(meaning, words->pdata[program]);

    for (guint i = program + 1; i < words->len; i++)
        g_array_append_vals(parts, &(LpPart){ .word = words->pdata[i] }, 1);
    pair(meaning, parts, is_same);
    pair(meaning, parts, holds_name);
    mark_options(meaning, parts);
    if (same_program)
        pair(meaning, parts, is_same_kind);
    /* Another program may be banned only for what the guard protects. */
    if (!assign_roles(meaning, parts) || (!same_program && !has_term(parts)))
        return NULL;
    return g_steal_pointer(&parts);
}

bool
lp_meaning_covers(const LpMeaning *meaning, const char *command)
{
    g_autoptr(LpScript) script = lp_shell_parse(command, NULL);
    if (script == NULL || script->commands->len == 0)
        return false;

    g_autoptr(GPtrArray) words = lp_words_of(script, script->commands->pdata[0]);
    g_autoptr(GArray) parts = meaning->open && lp_names_program(meaning, words->pdata[0])
                                  ? lp_align(meaning, words, 0)
                                  : NULL;

    for (guint i = 0; parts != NULL && i < parts->len; i++) {
        const LpPart *part = PART(parts, i);

        if (part->role == LP_ROLE_KEPT || part->role == LP_ROLE_MARKED ||
            (part->role == LP_ROLE_TERM && !is_same(part->term, part->word)))
            return false;
        /* In `git stash push`, push is no subcommand. */
        if (i > 0 && part->term == meaning->words->pdata[meaning->words->len > 1] &&
            part->role == LP_ROLE_TERM && PART(parts, i - 1)->role != LP_ROLE_OPTIONS)
            return false;
    }
    return parts != NULL;
}
