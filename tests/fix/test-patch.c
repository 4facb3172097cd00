#include "fix/patch.h"

#include "tests/setup/fixture.h"

#include <unistd.h>

static LpFile *
change(GPtrArray *patch, const char *name, const char *json)
{
    LpFile *file = lp_patch_file(patch, fixture_path(name), NULL);

    g_bytes_unref(file->bytes);
    file->bytes = g_bytes_new(fixture_json(json), strlen(fixture_json(json)));
    return file;
}

static void
assert_holds(const char *name, const char *json)
{
    g_autofree char *text = NULL;

    assert_true(g_file_get_contents(fixture_path(name), &text, NULL, NULL));
    assert_string_equal(text, fixture_json(json));
}

static LpPatchText
print(const GPtrArray *patch, const char *secret)
{
    g_autoptr(GPtrArray) secrets = lp_strings_new();

    lp_strings_add(secrets, secret);
    return lp_patch_print(patch, fixture_path("project"), secrets);
}

static void
prints_text_and_modes(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) patch = lp_patch_new();

    fixture_write(PROJECT, "[\n1\n]");
    fixture_write("project/my hook.sh", "exit 2\n");
    change(patch, PROJECT, "[\n2\n]");
    lp_patch_file(patch, fixture_path("project/my hook.sh"), NULL)->mode |= 0111;

    LpPatchText result = print(patch, "unused");
    assert_string_equal(result.text, "diff --git a/.claude/settings.json b/.claude/settings.json\n"
                                     "--- a/.claude/settings.json\n+++ b/.claude/settings.json\n"
                                     "@@ -1,3 +1,3 @@\n [\n-1\n+2\n ]\n"
                                     "\\ No newline at end of file\n"
                                     "diff --git \"a/my hook.sh\" \"b/my hook.sh\"\n"
                                     "old mode 100644\nnew mode 100755\n");
    assert_true(result.applies);
    g_free(result.text);
}

static void
shows_no_credential(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *old, *new;
        bool applies;
    } cases[] = {
        { "{'A': 'hunter2/hunter2',\n'b': 1,\n'c': 1}\n",
          "{'A': 'hunter2/hunter2',\n'b': 1,\n'c': 2}\n", true },
        { "{'A': 'hunter2/hunter2', 'c': 1}\n", "{'A': 'hunter2/hunter2', 'c': 2}\n", false },
        { "{'A': 'hunter2\\/hunter\\u0032', 'c': 1}\n",
          "{'A': 'hunter2\\/hunter\\u0032', 'c': 2}\n", false },
        { "{\n// 'API_TOKEN': 'hunter3'\n}\n", "{\n}\n", false },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) patch = lp_patch_new();

        fixture_write(USER, cases[i].old);
        change(patch, USER, cases[i].new);

        LpPatchText result = print(patch, "hunter2/hunter2");
        assert_non_null(strstr(result.text, "\n-"));
        assert_null(strstr(result.text, "hunter"));
        assert_string_equal(result.folder, "/");
        assert_int_equal(result.applies, cases[i].applies);
        g_free(result.text);
    }
}

static void
writes_through_a_link_keeping_mode_and_owner(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) patch = lp_patch_new();
    const char *real = fixture_path("home/dotfiles/claude.json");
    uid_t owner = getuid() == 0 ? 1234 : getuid();
    struct stat status;

    fixture_write("home/dotfiles/claude.json", "{}");
    assert_int_equal(
        chmod(real, 0640) | chown(real, owner, -1) | symlink(real, fixture_path("home/link")), 0);
    change(patch, "home/link", "{'a':1}");
    assert_true(lp_patch_write(patch, NULL));

    g_autoptr(GPtrArray) names = lp_overlay_list(NULL, fixture_path("home/dotfiles"));
    assert_holds("home/dotfiles/claude.json", "{'a':1}");
    assert_true(g_file_test(fixture_path("home/link"), G_FILE_TEST_IS_SYMLINK));
    assert_int_equal(stat(real, &status), 0);
    assert_int_equal(status.st_mode & 07777, 0640);
    assert_int_equal(status.st_uid, owner);
    assert_int_equal(names->len, 1);
}

static void
edit_text(void)
{
    fixture_write(PROJECT, "{'mine':1}");
}

static void
edit_mode(void)
{
    assert_int_equal(chmod(fixture_path(PROJECT), 0400), 0);
}

static void
delete_file(void)
{
    assert_int_equal(unlink(fixture_path(PROJECT)), 0);
}

static void
link_file(void)
{
    assert_int_equal(link(fixture_path(PROJECT), fixture_path("project/copy")), 0);
}

static void
writes_nothing_after_a_change(G_GNUC_UNUSED void **state)
{
    void (*const meddlers[])(void) = { edit_text, edit_mode, delete_file, link_file };

    for (size_t i = 0; i < G_N_ELEMENTS(meddlers); i++) {
        g_autoptr(GPtrArray) patch = lp_patch_new();
        g_autoptr(GError) error = NULL;

        unlink(fixture_path(PROJECT));
        fixture_write(USER, "{}");
        fixture_write(PROJECT, "{}");
        change(patch, USER, "{'a':1}");
        change(patch, PROJECT, "{'b':1}");
        meddlers[i]();
        assert_false(lp_patch_write(patch, &error));

        g_autoptr(GPtrArray) names = lp_overlay_list(NULL, fixture_path("home/.claude"));
        assert_non_null(strstr(error->message, PROJECT));
        assert_holds(USER, "{}");
        assert_int_equal(names->len, 1);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(prints_text_and_modes),
        FIXTURE_TEST(shows_no_credential),
        FIXTURE_TEST(writes_through_a_link_keeping_mode_and_owner),
        FIXTURE_TEST(writes_nothing_after_a_change),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
