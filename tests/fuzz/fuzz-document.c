/* For libFuzzer: the loader of JSON that people write. */
#include "base/document.h"

static void
check_spans(const LpDocument *document, const cJSON *node)
{
    LpSpan span = lp_document_span(document, node);

    g_assert(span.start <= span.value && span.value <= span.end && span.end <= document->text->len);
    LP_JSON_EACH (child, node)
        check_spans(document, child);
}

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size) // NOLINT(readability-identifier-naming)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(LpDocument) document = lp_document_parse(bytes, "input", NULL);

    if (document == NULL)
        return 0;
    check_spans(document, document->json);

    /* Whatever was salvaged is written as sound JSON. */
    g_autofree char *text = lp_document_print(document->json);
    g_autoptr(GBytes) printed = g_bytes_new_static(text, strlen(text));
    g_autoptr(LpDocument) again = lp_document_parse(printed, "printed", NULL);

    g_assert(again != NULL && again->syntax_error == NULL);
    return 0;
}
