#include "fix/edit.h"

void
lp_splices_add(GArray *splices, size_t start, size_t end, const char *text)
{
    g_array_append_vals(splices, &(LpSplice){ start, end, g_strdup(text) }, 1);
}

static int
compare_splices(const void *a, const void *b)
{
    const LpSplice *one = a, *other = b;

    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return (one->end > other->end) - (one->end < other->end);
}

GString *
lp_splices_apply(const GString *text, GArray *splices)
{
    GString *result = g_string_sized_new(text->len);
    size_t at = 0;

    g_array_sort(splices, compare_splices);
    for (guint i = 0; i < splices->len; i++) {
        const LpSplice *splice = &g_array_index(splices, LpSplice, i);

        if (splice->start > at)
            g_string_append_len(result, text->str + at, (gssize)(splice->start - at));
        g_string_append(result, splice->text);
        at = MAX(at, splice->end);
    }
    return g_string_append_len(result, text->str + at, (gssize)(text->len - at));
}

GBytes *
lp_splices_encode(const LpDocument *document, GArray *splices)
{
    g_autoptr(GString) text = lp_splices_apply(document->text, splices);
    size_t size = 0;

    if (lp_equal(document->encoding, "UTF-8"))
        return g_string_free_to_bytes(g_steal_pointer(&text));

    char *wide = g_convert(text->str, (gssize)text->len, "UTF-16LE", "UTF-8", NULL, &size, NULL);
    return wide != NULL ? g_bytes_new_take(wide, size) : NULL;
}

/* The line end and indentation before the line that holds `offset`; "" in a one-line file. */
static char *
line_break_at(const LpDocument *document, size_t offset)
{
    const char *text = document->text->str;
    const char *first = strpbrk(text, "\r\n");
    size_t start = offset;

    if (first == NULL || first[strspn(first, " \t\r\n")] == '\0')
        return g_strdup("");
    while (start > 0 && text[start - 1] != '\n' && text[start - 1] != '\r')
        start--;
    return g_strdup_printf("%.*s%.*s", g_str_has_prefix(first, "\r\n") ? 2 : 1, first,
                           (int)strspn(text + start, " \t"), text + start);
}

/* One more level of indentation than `line_break`. */
static char *
deeper(const LpDocument *document, const char *line_break)
{
    g_autofree char *first =
        line_break_at(document, lp_document_span(document, document->json->child).start);
    const char *step = first + strspn(first, "\r\n");

    return g_strconcat(line_break, *line_break == '\0' ? "" : *step != '\0' ? step : "  ", NULL);
}

static void print_value(GString *out, const LpDocument *document, const cJSON *value,
                        const char *line_break);

static void
print_item(GString *out, const LpDocument *document, const cJSON *item, const char *line_break)
{
    if (item->string != NULL) {
        print_value(out, document, &(cJSON){ .type = cJSON_String, .valuestring = item->string },
                    "");
        g_string_append(out, ": ");
    }
    print_value(out, document, item, line_break);
}

static void
print_value(GString *out, const LpDocument *document, const cJSON *value, const char *line_break)
{
    g_autofree char *inner = value->child != NULL ? deeper(document, line_break) : NULL;
    g_autofree char *leaf = value->child == NULL ? lp_document_print(value) : NULL;

    if (leaf != NULL) {
        g_string_append(out, g_strchomp(leaf));
        return;
    }
    g_string_append_c(out, cJSON_IsObject(value) ? '{' : '[');
    LP_JSON_EACH (item, value) {
        g_string_append(out, inner);
        print_item(out, document, item, inner);
        g_string_append(out, item->next != NULL ? "," : "");
    }
    g_string_append_printf(out, "%s%c", line_break, cJSON_IsObject(value) ? '}' : ']');
}

static void
replace(GArray *splices, const LpDocument *document, const cJSON *node, const cJSON *value)
{
    LpSpan span = lp_document_span(document, node);
    g_autofree char *line_break = line_break_at(document, span.start);
    g_autoptr(GString) text = g_string_new(NULL);

    print_value(text, document, value, line_break);
    lp_splices_add(splices, span.value, span.end, text->str);
}

/* Adds the only item of `holder`, which is of the same type as `parent`, at the end of that. */
static void
insert(GArray *splices, const LpDocument *document, const cJSON *parent, const cJSON *holder)
{
    LpSpan last = { 0 };

    /* A key that is there twice stands in the tree where it first stood. */
    LP_JSON_EACH (item, parent)
        if (lp_document_span(document, item).end > last.end)
            last = lp_document_span(document, item);
    if (parent->child == NULL) {
        replace(splices, document, parent, holder);
        return;
    }

    const char *before = document->text->str + last.start;
    while (before[-1] == ' ' || before[-1] == '\t')
        before--;

    bool own_line = before[-1] == '\n' || before[-1] == '\r';
    g_autofree char *line_break = own_line ? line_break_at(document, last.start) : g_strdup("");
    g_autoptr(GString) text = g_string_new(",");
    g_string_append(text, own_line ? line_break : " ");
    print_item(text, document, holder->child, line_break);
    lp_splices_add(splices, last.end, last.end, text->str);
}

static const cJSON *
find_equal(const cJSON *array, const cJSON *value)
{
    LP_JSON_EACH (item, array)
        if (cJSON_Compare(item, value, true))
            return item;
    return NULL;
}

static bool
swap(GArray *splices, const LpDocument *document, const cJSON *array, const LpEdit *edit)
{
    const cJSON *old = find_equal(array, edit->old);
    LpSpan span = lp_document_span(document, old);

    if (old == NULL)
        return false;
    if (find_equal(array, edit->value) == NULL)
        replace(splices, document, old, edit->value);
    else if (old->next != NULL)
        lp_splices_add(splices, span.start, lp_document_span(document, old->next).start, "");
    else if (old != array->child)
        lp_splices_add(splices, lp_document_span(document, old->prev).end, span.end, "");
    return true;
}

/* What must be made for the edit, from `step` of its path on. */
static cJSON *
build(const cJSON *step, const LpEdit *edit)
{
    if (step == NULL && edit->kind == LP_EDIT_SET)
        return cJSON_Duplicate(edit->value, true);

    cJSON *holder = step != NULL ? cJSON_CreateObject() : cJSON_CreateArray();
    if (step != NULL)
        lp_json_set(holder, step->valuestring, build(step->next, edit));
    else
        cJSON_AddItemToArray(holder, cJSON_Duplicate(edit->value, true));
    return holder;
}

static bool
plan(GArray *splices, const LpDocument *document, const LpEdit *edit)
{
    const cJSON *node = document->json;
    const cJSON *step = edit->path->child;

    for (; step != NULL; step = step->next) {
        const cJSON *next = cJSON_IsString(step) ? lp_json_get(node, step->valuestring)
                                                 : cJSON_GetArrayItem(node, step->valueint);

        if (next == NULL)
            break;
        node = next;
    }
    if (step == NULL && edit->kind == LP_EDIT_SET) {
        replace(splices, document, node, edit->value);
        return true;
    }
    if (step != NULL ? !cJSON_IsObject(node) || !cJSON_IsString(step) : !cJSON_IsArray(node))
        return false;
    if (edit->kind == LP_EDIT_SWAP)
        return step == NULL && swap(splices, document, node, edit);

    g_autoptr(cJSON) holder = build(step, edit);
    if (step != NULL || find_equal(node, edit->value) == NULL)
        insert(splices, document, node, holder);
    return true;
}

GBytes *
lp_edit_apply(GBytes *file, const LpEdit *edit)
{
    g_autoptr(LpDocument) document = lp_document_parse(file, "", NULL);
    g_autoptr(GArray) splices = lp_splices_new();

    if (document == NULL || document->syntax_error != NULL ||
        lp_document_span(document, document->json).end == 0 || !plan(splices, document, edit))
        return NULL;
    return lp_splices_encode(document, splices);
}

static bool
trace(const cJSON *from, const cJSON *node, cJSON *path)
{
    int index = 0;

    LP_JSON_EACH (item, from) {
        if (item == node || trace(item, node, path))
            return cJSON_InsertItemInArray(path, 0,
                                           cJSON_IsObject(from) ? cJSON_CreateString(item->string)
                                                                : cJSON_CreateNumber(index));
        index++;
    }
    return false;
}

cJSON *
lp_edit_path(const cJSON *top, const cJSON *node, const char *key)
{
    cJSON *path = cJSON_CreateArray();

    trace(top, node, path);
    if (key != NULL)
        cJSON_AddItemToArray(path, cJSON_CreateString(key));
    return path;
}

cJSON *
lp_edit_keys(const char *keys)
{
    g_auto(GStrv) parts = g_strsplit(keys, ".", -1);

    return cJSON_CreateStringArray((const char *const *)parts, (int)g_strv_length(parts));
}
