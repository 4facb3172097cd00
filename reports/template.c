#include "reports/template.h"

#include "base/embedded.h"

const char *const lp_languages[] = { "en", "ja", NULL };

typedef struct Frame {
    const cJSON *value;
    const struct Frame *outer;
} Frame;

typedef struct {
    GString *out;
    const LpMarkup *markup;
    LpLanguage language;
} Filler;

typedef struct {
    char sigil; /* 0 for a plain value. */
    char name[48];
    const char *start; /* NULL past the last tag. */
    const char *end;
} Tag;

static void fill(const Filler *filler, const char *text, const char *end, const Frame *frame);

static const char *
find_phrase(LpLanguage language, const char *key)
{
    static cJSON *strings;
    static GHashTable *by_key;

    if (strings == NULL) {
        strings = lp_embedded_json("strings.json");
        by_key = g_hash_table_new(g_str_hash, g_str_equal);
        LP_JSON_EACH (phrase, strings)
            g_hash_table_insert(by_key, phrase->string, phrase);
    }
    return cJSON_GetStringValue(cJSON_GetArrayItem(g_hash_table_lookup(by_key, key), language));
}

static void
append_plain(GString *out, const char *text)
{
    g_string_append(out, text);
}

static char *
fill_phrase(LpLanguage language, const char *key, const Frame *frame)
{
    static const LpMarkup plain = { append_plain, append_plain };
    const char *phrase = find_phrase(language, key);

    if (phrase == NULL)
        return NULL;

    Filler filler = { g_string_new(NULL), &plain, language };
    fill(&filler, phrase, phrase + strlen(phrase), frame);
    return g_string_free(filler.out, FALSE);
}

static Tag
next_tag(const char *text, const char *end)
{
    Tag tag = { .start = memmem(text, end - text, "{{", 2) };

    if (tag.start == NULL)
        return tag;

    const char *name = tag.start + 2;
    if (strchr("=#^/@>&", *name) != NULL)
        tag.sigil = *name++;
    tag.end = strstr(name, "}}") + 2;
    g_assert(tag.end - name - 2 < (int)sizeof tag.name);
    memcpy(tag.name, name, tag.end - name - 2);
    /* No template starts with such a line, so there is a byte before it. */
    if (tag.sigil != 0 && strchr("#^/", tag.sigil) != NULL && *tag.end == '\n' &&
        tag.start[-1] == '\n')
        tag.end++;
    return tag;
}

static Tag
closing_tag(const Tag *opening, const char *end)
{
    Tag tag = *opening;

    for (int open = 1; open > 0;) {
        tag = next_tag(tag.end, end);
        g_assert(tag.start != NULL);
        open += tag.sigil == '#' || tag.sigil == '^' ? 1 : tag.sigil == '/' ? -1 : 0;
    }
    g_assert(lp_equal(tag.name, opening->name));
    return tag;
}

static const cJSON *
look_up(const Frame *frame, const char *name)
{
    if (lp_equal(name, "."))
        return frame->value;
    for (; frame != NULL; frame = frame->outer) {
        const cJSON *value = lp_json_at(frame->value, name);

        if (value != NULL)
            return value;
    }
    return NULL;
}

static bool
is_present(const cJSON *value)
{
    return cJSON_IsTrue(value) || lp_json_first(value) != NULL ||
           (cJSON_IsNumber(value) && value->valuedouble != 0) ||
           (cJSON_IsString(value) && *value->valuestring != '\0');
}

static const char *
fill_section(const Filler *filler, const Tag *tag, const char *end, const Frame *frame)
{
    const cJSON *value = look_up(frame, tag->name);
    Tag closing = closing_tag(tag, end);

    if (is_present(value) == (tag->sigil == '^'))
        return closing.end;
    if (tag->sigil == '#' && cJSON_IsArray(value))
        LP_JSON_EACH (item, value)
            fill(filler, tag->end, closing.start, &(Frame){ item, frame });
    else
        fill(filler, tag->end, closing.start, &(Frame){ value, frame });
    return closing.end;
}

static char *
tag_text(const Filler *filler, const Tag *tag, const Frame *frame)
{
    if (tag->sigil == '@') {
        char *phrase = fill_phrase(filler->language, tag->name, frame);

        g_assert(phrase != NULL);
        return phrase;
    }

    const cJSON *value = look_up(frame, tag->name);
    return cJSON_IsNumber(value) ? lp_json_print(value) : g_strdup(cJSON_GetStringValue(value));
}

/* Less its last newline, so that a file can stand for part of a line. */
static void
fill_file(const Filler *filler, const char *name, const Frame *frame)
{
    const LpEmbedded *file = lp_embedded(name);

    fill(filler, file->data, file->data + file->size - 1, frame);
}

/* Gives the place at which the template goes on. */
static const char *
fill_tag(const Filler *filler, const Tag *tag, const char *end, const Frame *frame)
{
    if (tag->sigil == '#' || tag->sigil == '^')
        return fill_section(filler, tag, end, frame);
    if (tag->sigil == '>') {
        fill_file(filler, tag->name, frame);
    } else if (tag->sigil == '&') {
        g_string_append(filler->out, lp_embedded(tag->name)->data);
    } else {
        g_autofree char *text = tag_text(filler, tag, frame);

        if (text != NULL)
            (tag->sigil == '=' ? filler->markup->code : filler->markup->text)(filler->out, text);
    }
    return tag->end;
}

static void
fill(const Filler *filler, const char *text, const char *end, const Frame *frame)
{
    while (text < end) {
        Tag tag = next_tag(text, end);

        g_string_append_len(filler->out, text, (tag.start != NULL ? tag.start : end) - text);
        text = tag.start != NULL ? fill_tag(filler, &tag, end, frame) : end;
    }
}

void
lp_template_fill(GString *out, const char *file, const cJSON *view, const LpMarkup *markup,
                 LpLanguage language)
{
    fill_file(&(Filler){ out, markup, language }, file, &(Frame){ view, NULL });
    g_string_append_c(out, '\n');
}

char *
lp_phrase(LpLanguage language, const char *group, const char *name, const cJSON *values)
{
    g_autofree char *key = g_strconcat(group, ".", name, NULL);

    return fill_phrase(language, key, &(Frame){ values, NULL });
}
