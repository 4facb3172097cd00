#include "tests/reports/sample.h"

#include "evidence/bundle.h"
#include "evidence/verify.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static const char *const files[] = { "report.json",      "report.html",  "summary.html",
                                     "report.md",        "report.sarif", "junit.xml",
                                     "report.csv",       "oscal.json",   "evidence.json",
                                     "evidence.json.sig" };

static const char *
in_bundle(const char *name)
{
    g_autofree char *path = g_build_filename("out/bundle", name, NULL);

    return fixture_path(path);
}

static GString *
read_file(const char *path)
{
    g_autofree char *text = NULL;

    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_string_new(text);
}

static void
write_file(const char *path, const GString *text)
{
    g_unlink(path);
    assert_true(g_file_set_contents(path, text->str, (gssize)text->len, NULL));
}

static void
make_key(const char *name)
{
    const char *argv[] = { "ssh-keygen",       "-q", "-t", "ed25519", "-N", "", "-f",
                           fixture_path(name), NULL };
    int status = 1;

    assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                             &status, NULL));
    assert_int_equal(status, 0);
}

/* NULL, or the error's message. */
static const char *
write_bundle(const char *key)
{
    g_autoptr(cJSON) report = sample_report();
    g_autoptr(GError) error = NULL;
    LpBundleOptions options = { in_bundle(""), key != NULL ? fixture_path(key) : NULL, LP_ENGLISH };

    return lp_bundle_write(report, &options, &error) ? NULL : g_intern_string(error->message);
}

static int
begin(void **state)
{
    fixture_begin(state);
    make_key("key");

    g_autoptr(GString) signers = read_file(fixture_path("key.pub"));
    write_file(fixture_path("signers"), g_string_prepend(signers, "ci@example.com "));
    return write_bundle("key") != NULL;
}

/* "KIND FILE" of the first problem, or else the state of the signature. */
static const char *
verdict(bool with_signers)
{
    g_autoptr(cJSON) result =
        lp_verify(in_bundle(""), with_signers ? fixture_path("signers") : NULL, NULL, NULL);
    const cJSON *problem = sample_at(result, "problems.0");
    g_autofree char *text =
        g_strjoin(" ", lp_json_string(problem, "kind"), lp_json_string(problem, "file"), NULL);

    assert_non_null(result);
    assert_true(lp_json_true(result, "intact") == (problem == NULL));
    return g_intern_string(problem != NULL ? text : lp_json_string(result, "signature"));
}

static void
test_signed_and_unsigned(G_GNUC_UNUSED void **state)
{
    assert_string_equal(verdict(true), "good");
    assert_string_equal(verdict(false), "unchecked");
    g_unlink(in_bundle("evidence.json.sig"));
    assert_string_equal(verdict(false), "missing evidence.json.sig");
    assert_null(write_bundle(NULL));
    assert_string_equal(verdict(false), "unsigned");
    assert_string_equal(verdict(true), "missing evidence.json.sig");
    make_key("other");
    assert_null(write_bundle("other"));
    assert_string_equal(verdict(true), "signature evidence.json.sig");
}

static void
assert_change_is_seen(const char *name, size_t at, char byte)
{
    g_autoptr(GString) text = read_file(in_bundle(name));
    char was = text->str[at];

    if (was == byte)
        return;
    text->str[at] = byte;
    write_file(in_bundle(name), text);
    if (lp_equal(verdict(true), "good"))
        fail_msg("byte %zu of %s can become %#x", at, name, byte);
    text->str[at] = was;
    write_file(in_bundle(name), text);
}

static void
test_one_byte_of_each_file(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GString) text = read_file(in_bundle(files[i]));

        assert_change_is_seen(files[i], text->len / 2, '\1');
        assert_change_is_seen(files[i], text->len - 1, ' ');
    }
    assert_string_equal(verdict(true), "good");
}

/* Adding one is the least change, and reaches the spare bits of base64. */
static void
test_every_byte_of_the_signature(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = read_file(in_bundle("evidence.json.sig"));

    for (size_t at = 0; at < text->len; at++)
        assert_change_is_seen("evidence.json.sig", at, (char)(text->str[at] + 1));
    /* This makes the version 0, which ssh-keygen takes. */
    assert_change_is_seen("evidence.json.sig", strstr(text->str, "U1NIU0lHAAAAAQ") - text->str + 13,
                          'A');
    write_file(in_bundle("evidence.json.sig"), g_string_append_c(text, '\n'));
    assert_string_equal(verdict(true), "signature evidence.json.sig");
}

static void
test_recomputed_digests(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) page = read_file(in_bundle("summary.html"));
    g_autoptr(GString) statement = read_file(in_bundle("evidence.json"));
    g_autofree char *old = lp_short_digest(page->str, 64);

    g_string_replace(page, "Exception", "Waived", 0);
    write_file(in_bundle("summary.html"), page);
    assert_string_equal(verdict(false), "changed summary.html");

    g_autofree char *new = lp_short_digest(page->str, 64);
    assert_int_equal(g_string_replace(statement, old, new, 0), 1);
    write_file(in_bundle("evidence.json"), statement);
    assert_string_equal(verdict(false), "unchecked");
    assert_string_equal(verdict(true), "signature evidence.json.sig");
}

static void
test_added_and_removed_files(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *missing = g_strconcat("missing ", files[i], NULL);
        g_autofree char *linked = g_strconcat("changed ", files[i], NULL);

        assert_int_equal(g_rename(in_bundle(files[i]), fixture_path("aside")), 0);
        assert_string_equal(verdict(true), missing);
        assert_int_equal(symlink(fixture_path("aside"), in_bundle(files[i])), 0);
        assert_string_equal(verdict(true), linked);
        assert_int_equal(g_rename(fixture_path("aside"), in_bundle(files[i])), 0);
    }
    fixture_write("out/bundle/.hidden", "");
    assert_string_equal(verdict(true), "added .hidden");
    g_unlink(in_bundle(".hidden"));
    g_mkdir(in_bundle("html"), 0700);
    assert_string_equal(verdict(true), "added html");
}

static void
assert_nothing_beside_the_bundle(void)
{
    g_autoptr(GDir) dir = g_dir_open(fixture_path("out"), 0, NULL);

    assert_string_equal(g_dir_read_name(dir), "bundle");
    assert_null(g_dir_read_name(dir));
}

static void
test_other_files_are_never_replaced(G_GNUC_UNUSED void **state)
{
    static const char *const names[] = { "notes.txt", "report.md", "evidence.json" };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GString) mine = g_string_new("mine");

        assert_null(write_bundle(NULL));
        write_file(in_bundle(names[i]), mine);
        assert_non_null(strstr(write_bundle(NULL), names[i]));

        g_autoptr(GString) after = read_file(in_bundle(names[i]));
        assert_string_equal(after->str, "mine");
        assert_nothing_beside_the_bundle();
        g_unlink(in_bundle(names[i]));
    }
}

static void
test_a_failure_leaves_the_old_bundle(G_GNUC_UNUSED void **state)
{
    struct rlimit limit;

    assert_non_null(strstr(write_bundle("no-such-key"), "--sign"));
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 10000, limit.rlim_max });

    const char *failure = write_bundle(NULL);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_non_null(failure);
    assert_string_equal(verdict(true), "good");
    assert_nothing_beside_the_bundle();
}

#define BUNDLE_TEST(test) cmocka_unit_test_setup_teardown(test, begin, fixture_end)

int
main(void)
{
    const struct CMUnitTest tests[] = {
        BUNDLE_TEST(test_signed_and_unsigned),
        BUNDLE_TEST(test_one_byte_of_each_file),
        BUNDLE_TEST(test_every_byte_of_the_signature),
        BUNDLE_TEST(test_recomputed_digests),
        BUNDLE_TEST(test_added_and_removed_files),
        BUNDLE_TEST(test_other_files_are_never_replaced),
        BUNDLE_TEST(test_a_failure_leaves_the_old_bundle),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
