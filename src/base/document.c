#include "base/document.h"

#include "base/document-parser.h"

#include <errno.h>
#include <sys/stat.h>

static bool
check_size(size_t size, const char *name, GError **error)
{
    return size <= LP_DOCUMENT_MAX_BYTES ||
           lp_fail(error, LP_ERROR_INPUT, "%s: larger than the limit of %d MiB", name,
                   LP_DOCUMENT_MAX_BYTES >> 20);
}

static bool
check_file(const struct stat *status, const char *path, GError **error)
{
    if (S_ISREG(status->st_mode))
        return check_size(status->st_size, path, error);
    return lp_fail(error, LP_ERROR_INPUT, "%s: %s, not a file", path,
                   S_ISDIR(status->st_mode) ? "a folder" : "a pipe, socket or device");
}

GBytes *
lp_document_read(const char *path, G_GNUC_UNUSED void *unused, GError **error)
{
    g_autoptr(GError) failure = NULL;
    struct stat status;
    char *data = NULL;
    size_t size = 0;

    if (stat(path, &status) != 0) {
        if (errno != ENOENT && errno != ENOTDIR)
            lp_fail(error, LP_ERROR_INPUT, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (!check_file(&status, path, error))
        return NULL;
    if (!g_file_get_contents(path, &data, &size, &failure)) {
        lp_fail(error, LP_ERROR_INPUT, "%s", failure->message);
        return NULL;
    }
    return g_bytes_new_take(data, size);
}

/* The client goes by the mark alone, and of UTF-16 knows only the little-endian kind. */
static void
decode(LpDocument *document, const char *data, size_t size)
{
    bool little = size >= 2 && memcmp(data, "\xff\xfe", 2) == 0;
    bool big = size >= 2 && memcmp(data, "\xfe\xff", 2) == 0;
    g_autofree char *converted = NULL;
    size_t length = 0;

    document->encoding = little ? "UTF-16LE" : big ? "UTF-16BE" : "UTF-8";
    if (little || big)
        converted =
            g_convert(data, size - size % 2, "UTF-8", document->encoding, NULL, &length, NULL);
    document->text = converted ? g_string_new_len(converted, length) : g_string_new_len(data, size);
    if (big || (little && converted == NULL)) {
        document->syntax_error = g_strdup(big ? "big-endian UTF-16 text" : "broken UTF-16 text");
        document->syntax_line = 1;
    }
}

static void
clear_splice(void *splice)
{
    g_free(((LpSplice *)splice)->text);
}

GArray *
lp_splices_new(void)
{
    GArray *splices = g_array_new(false, false, sizeof(LpSplice));

    g_array_set_clear_func(splices, clear_splice);
    return splices;
}

LpDocument *
lp_document_parse(GBytes *bytes, const char *name, GError **error)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);

    if (!check_size(size, name, error))
        return NULL;

    g_autoptr(LpDocument) document = g_new0(LpDocument, 1);
    document->spans = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    document->mends = lp_splices_new();
    decode(document, data, size);

    const char *excess = lp_document_parse_text(document);
    if (excess == NULL)
        return g_steal_pointer(&document);
    lp_fail(error, LP_ERROR_INPUT, "%s: %s", name, excess);
    return NULL;
}

LpDocument *
lp_document_load(const char *path, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) bytes = lp_document_read(path, NULL, &failure);

    if (bytes == NULL) {
        if (failure != NULL)
            g_propagate_error(error, g_steal_pointer(&failure));
        else
            lp_fail(error, LP_ERROR_INPUT, "%s: no such file", path);
        return NULL;
    }

    g_autoptr(LpDocument) document = lp_document_parse(bytes, path, error);
    if (document == NULL || document->syntax_error == NULL)
        return g_steal_pointer(&document);
    lp_fail(error, LP_ERROR_INPUT, "%s:%d: not valid JSON: %s", path, document->syntax_line,
            document->syntax_error);
    return NULL;
}

void
lp_document_free(LpDocument *document)
{
    if (document == NULL)
        return;
    cJSON_Delete(document->json);
    g_string_free(document->text, TRUE);
    g_free(document->syntax_error);
    g_array_unref(document->mends);
    g_hash_table_unref(document->spans);
    g_free(document);
}

LpSpan
lp_document_span(const LpDocument *document, const cJSON *node)
{
    const LpSpan *span = g_hash_table_lookup(document->spans, node);

    return span != NULL ? *span : (LpSpan){ 0 };
}

/* A scalar, or an empty array or object. */
static void
print_leaf(GString *out, const cJSON *json)
{
    g_autofree char *text = lp_json_print(json);
    g_auto(GStrv) pieces = g_strsplit(text, LP_DOCUMENT_NUL, -1);
    g_autofree char *escaped = g_strjoinv("\\u0000", pieces);

    g_string_append(out, escaped);
}

static void
print_value(GString *out, const cJSON *json, int indent)
{
    bool object = cJSON_IsObject(json);

    if (json->child == NULL) {
        print_leaf(out, json);
        return;
    }
    g_string_append_c(out, object ? '{' : '[');
    LP_JSON_EACH (item, json) {
        g_string_append_printf(out, "\n%*s", indent + 2, "");
        if (object) {
            print_leaf(out, &(cJSON){ .type = cJSON_String, .valuestring = item->string });
            g_string_append(out, ": ");
        }
        print_value(out, item, indent + 2);
        g_string_append(out, item->next != NULL ? "," : "");
    }
    g_string_append_printf(out, "\n%*s%c", indent, "", object ? '}' : ']');
}

char *
lp_document_print(const cJSON *json)
{
    GString *out = g_string_new(NULL);

    print_value(out, json, 0);
    g_string_append_c(out, '\n');
    return g_string_free(out, FALSE);
}
