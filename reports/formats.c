#include "reports/formats.h"

#include "base/document.h"
#include "base/embedded.h"

void
lp_write_json(GString *out, const cJSON *json, bool indented)
{
    g_autofree char *text = indented ? lp_document_print(json) : lp_json_print(json);

    for (const char *at = g_strchomp(text); *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        /* cJSON has escaped those below a space. */
        if (character >= 0x7f && character <= 0xffff && !g_unichar_isprint(character))
            g_string_append_printf(out, "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
    }
    g_string_append_c(out, '\n');
}

cJSON *
lp_skeleton(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    cJSON *json = cJSON_Parse(quoted);

    g_assert(json != NULL);
    return json;
}

static void
write_report(GString *out, const LpView *view)
{
    g_autoptr(cJSON) report = cJSON_Duplicate(view->report, true);

    lp_view_take(lp_json_get(report, "scope"), "limits",
                 lp_phrase(view->language, "statement", "limits", NULL));
    lp_write_json(out, report, false);
}

/* The page's policy lets only the script with this digest run. */
static char *
script_digest(void)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    const LpEmbedded *script = lp_embedded("report.js");
    guint8 digest[32];
    gsize size = sizeof digest;

    g_checksum_update(checksum, (const guchar *)script->data, (gssize)script->size);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

static void
write_html(GString *out, const LpView *view)
{
    lp_view_variants(view);
    lp_view_take(view->json, "script_digest", script_digest());
    lp_template_fill(out, "report.html", view->json, &lp_xml, view->language);
}

static void
write_summary(GString *out, const LpView *view)
{
    lp_template_fill(out, "summary.html", view->json, &lp_xml, view->language);
}

static void
write_markdown(GString *out, const LpView *view)
{
    lp_template_fill(out, "report.md", view->json, &lp_markdown, view->language);
}

const LpFormat lp_formats[] = {
    { "json", "report.json", false, write_report },
    { "html", "report.html", true, write_html },
    { "summary", "summary.html", true, write_summary },
    { "markdown", "report.md", true, write_markdown },
    { "sarif", "report.sarif", false, lp_write_sarif },
    { "junit", "junit.xml", false, lp_write_junit },
    { "csv", "report.csv", false, lp_write_csv },
    { "oscal", "oscal.json", false, lp_write_oscal },
    { 0 },
};

const LpFormat *
lp_format_find(const char *name)
{
    for (const LpFormat *format = lp_formats; format->name != NULL; format++)
        if (lp_equal(format->name, name) || lp_equal(format->file, name))
            return format;
    return NULL;
}

GBytes *
lp_format_write(const LpFormat *format, const cJSON *report, LpLanguage language)
{
    LpView view = lp_view_new(report, format->translated ? language : LP_ENGLISH);
    GString *out = g_string_new(NULL);

    format->write(out, &view);
    cJSON_Delete(view.json);
    return g_string_free_to_bytes(out);
}
