/* The pages, in a real browser. */
#include "tests/e2e/browser.h"
#include "tests/reports/sample.h"

#define TEXT_OF(selector) "document.querySelector('" selector "').innerText"
#define COUNT_OF(selector) "document.querySelectorAll('" selector "').length"

static void
open_page(const cJSON *report, const char *format, LpLanguage language)
{
    g_autofree char *text = sample_write(report, format, language);

    assert_true(g_file_set_contents(fixture_path("page.html"), text, -1, NULL));
    browser_open(fixture_path("page.html"));
}

static void
press_tab(int times)
{
    while (times-- > 0)
        browser_press("Tab", 9, "");
}

static void
search_for(const char *words)
{
    g_autofree char *parameters = g_strdup_printf("{'text':'%s'}", words);

    browser_expect("(search.focus(), search.select(), document.activeElement.id)", "search");
    cJSON_Delete(browser_call("Input.insertText", parameters));
}

static void
test_filter_and_open_by_keyboard(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();

    open_page(report, "html", LP_ENGLISH);
    browser_expect(TEXT_OF("#count"), "Showing 5 of 5 that match, out of 5.");
    search_for("PUSH origin");
    browser_expect(COUNT_OF("#list details"), "4");
    press_tab(2);
    browser_press("ArrowDown", 40, "");
    browser_expect(TEXT_OF("#count"), "Showing 3 of 3 *");
    press_tab(1);
    browser_press("ArrowDown", 40, "");
    browser_expect(TEXT_OF("#list"), "*Blocked*depth 2*git push origin main*");
    browser_expect(TEXT_OF("#list") ".includes('With it removed')", "false");
    press_tab(1);
    browser_press("Enter", 13, "\\r");
    browser_expect(TEXT_OF("#list"),
                   "*With it removed*rules\tBlocks\tBlocked*hook:=1+1|</script>\tBlocks\tBlocked\t"
                   "</script><img src=x onerror=alert(1)>*\\x1b[31m*"
                   "layerproof explain --mode default --branch main 'git push origin main'*");
    search_for("</script><img");
    browser_expect(COUNT_OF("#list details"), "1");
    search_for("summary");
    browser_expect(COUNT_OF("#list details"), "0");
    browser_expect(COUNT_OF("img"), "0");
    browser_assert_quiet();
}

static void
test_twenty_thousand_variants(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();
    cJSON *variants = sample_at(report, "actions.0.variants");

    for (int i = 5; i < 20000; i++)
        cJSON_AddItemToArray(variants, cJSON_Duplicate(variants->child->next, true));
    open_page(report, "html", LP_ENGLISH);
    browser_expect(COUNT_OF("*") " < 5000", "true");
    browser_expect("(more.click(), count.innerText)", "Showing 200 of 20000 *");
    browser_expect("document.activeElement.tagName", "SUMMARY");
    search_for("cat.env");
    browser_expect(TEXT_OF("#count"), "Showing 1 of 1 that match, out of 20000.");
    browser_assert_quiet();
}

static void
test_dark(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();

    open_page(report, "html", LP_JAPANESE);
    browser_expect("getComputedStyle(document.body).backgroundColor", "rgb(255, 255, 255)");
    cJSON_Delete(browser_call("Emulation.setEmulatedMedia",
                              "{'features':[{'name':'prefers-color-scheme','value':'dark'}]}"));
    browser_expect("getComputedStyle(document.body).backgroundColor", "rgb(20, 23, 27)");
    cJSON_Delete(browser_call("Emulation.setEmulatedMedia", "{'features':[]}"));
    browser_assert_quiet();
}

static void
test_scripts_off(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) report = sample_report();

    cJSON_Delete(browser_call("Emulation.setScriptExecutionDisabled", "{'value':true}"));
    open_page(report, "html", LP_ENGLISH);
    browser_expect(COUNT_OF("details[data-tier]"), "5");
    browser_expect("filters.hidden", "true");
    browser_expect(TEXT_OF("main"), "Some forbidden actions*git.push (4)*cat.env (1)*Scope*");
    cJSON_Delete(browser_call("Emulation.setScriptExecutionDisabled", "{'value':false}"));
}

static int
printed_pages(const char *paper)
{
    g_autoptr(cJSON) result = browser_call("Page.printToPDF", paper);
    size_t size = 0;
    g_autofree char *pdf = (char *)g_base64_decode(lp_json_string(result, "data"), &size);
    const char *count = memmem(pdf, size, "/Count ", strlen("/Count "));

    assert_non_null(count);
    return (int)g_ascii_strtoll(count + strlen("/Count "), NULL, 10);
}

/* With more files than the summary lists, and the longest conclusion. */
static void
test_printed_length(G_GNUC_UNUSED void **state)
{
    static const char *const papers[] = { "{'paperWidth':8.27,'paperHeight':11.69}",
                                          "{'paperWidth':8.5,'paperHeight':11}" };
    g_autoptr(cJSON) report = sample_report();
    cJSON *files = sample_at(report, "layers.1.files");

    sample_edit(report, "actions.0.variants.1.then", "'prompt'");
    sample_edit(report, "scope.actions", "['git.*']");
    sample_edit(report, "scope.project_only", "true");
    for (int i = 0; i < 30; i++) {
        g_autofree char *name =
            g_strdup_printf("~/.claude/plugins/cache/marketplace/guards/1.0.0/hooks/part-%d.py", i);

        lp_json_set_text(files, name, files->child->valuestring);
    }
    for (LpLanguage language = LP_ENGLISH; language <= LP_JAPANESE; language++) {
        open_page(report, "summary", language);
        for (size_t i = 0; i < G_N_ELEMENTS(papers); i++)
            assert_int_equal(printed_pages(papers[i]), 2);
        open_page(report, "html", language);
        assert_in_range(printed_pages(papers[0]), 1, 3);
    }
    browser_assert_quiet();
}

static int
begin(void **state)
{
    int failed = e2e_begin(state);

    browser_start();
    return failed;
}

static int
end(void **state)
{
    browser_stop();
    return fixture_end(state);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_filter_and_open_by_keyboard),
        cmocka_unit_test(test_twenty_thousand_variants),
        cmocka_unit_test(test_dark),
        cmocka_unit_test(test_printed_length),
        cmocka_unit_test(test_scripts_off),
    };

    e2e_init(argc, argv);
    g_setenv("LAYERPROOF_SOURCE", e2e_source(""), true);
    return cmocka_run_group_tests(tests, begin, end);
}
