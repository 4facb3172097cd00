/* Revisions of repositories that git itself made. */
#include "diff/revision.h"

#include "tests/setup/fixture.h"

#define COMMIT "git add -A; git commit -qm c; "
#define WITH_FILE "echo old >a; " COMMIT
#define WITH_SUBMODULE                                                                             \
    "git init -q ../lib; (cd ../lib; " WITH_FILE "); "                                             \
    "git -c protocol.file.allow=always submodule -q add ../lib sub; " COMMIT
#define INDEX NULL

/* Runs in a new repository, which is the project. */
static void
prepare(const char *script)
{
    g_autofree char *whole =
        g_strconcat("set -e; export GIT_CONFIG_NOSYSTEM=1; git config --global user.name a; "
                    "git config --global user.email a@example.com; git config --global "
                    "init.defaultBranch main; "
                    "git init -q; ",
                    script, NULL);
    g_auto(GStrv) environment = g_environ_setenv(NULL, "HOME", fixture_path("home"), true);
    int status = 0;

    environment = g_environ_setenv(environment, "PATH", g_getenv("PATH"), true);
    assert_true(g_spawn_sync(fixture_path("project"), (char *[]){ "/bin/sh", "-c", whole, NULL },
                             environment, 0, NULL, NULL, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
}

typedef struct {
    const char *about;
    const char *script;
    const char *revision;
    const char *path; /* The revision is opened from its folder, if that is on disk. */
    const char *seen; /* Its text, after "+x " if it may be run; a folder's names; or an error. */
} Case;

static const Case cases[] = {
    { "edited", WITH_FILE "echo new >a", "HEAD", "a", "old\n" },
    { "deleted", "mkdir d; echo old >d/a; " COMMIT "rm -r d", "HEAD", "d/a", "old\n" },
    { "an earlier commit", WITH_FILE "echo new >a; " COMMIT, "main~1", "a", "old\n" },
    { "a tag", WITH_FILE "git tag -am t v1; echo new >a; " COMMIT, "v1", "a", "old\n" },
    { "staged", WITH_FILE "echo staged >a; git add a; echo new >a", INDEX, "a", "staged\n" },
    { "untracked", WITH_FILE "echo new >b", INDEX, "b", "absent" },
    { "only meant to be added", WITH_FILE "echo new >b; git add -N b", INDEX, "b", "absent" },
    { "ignored", "echo b >.gitignore; " COMMIT "echo mine >b", "HEAD", "b", "mine\n" },
    { "ignored but added", "echo b >.gitignore; " COMMIT "echo new >b; git add -f b", "HEAD", "b",
      "absent" },
    { "no commit yet", "echo new >a; git add a", "HEAD", "a", "absent" },
    { "run bit", "echo old >a; chmod +x a; " COMMIT "chmod -x a", "HEAD", "a", "+x old\n" },
    { "line ends",
      "echo 'a eol=crlf' >.gitattributes; echo old >a; git config core.safecrlf false; " COMMIT,
      "HEAD", "a", "old\r\n" },
    { "a link", "echo old >a; ln -s a l; " COMMIT "echo new >b; ln -sf b l", "HEAD", "l", "old\n" },
    { "a folder that became a link",
      "mkdir d; echo old >d/a; " COMMIT "mv d e; echo new >e/a; ln -s e d", "HEAD", "d/a",
      "old\n" },
    { "a listing", "mkdir -p d/e; touch d/a d/e/f d/e.g d.x; " COMMIT "rm -r d/*; touch d/b",
      "HEAD", "d", "a e e.g" },
    { "below the top", "mkdir d; echo old >d/a; " COMMIT "echo new >d/a", "HEAD", "d/a", "old\n" },
    { "a worktree", WITH_FILE "git worktree add -q w; cd w; echo own >a; git add a; echo new >a",
      INDEX, "w/a", "own\n" },
    { "a submodule", "mkdir d; " WITH_SUBMODULE "cd sub; echo new >a; " COMMIT, "HEAD",
      "d/../sub/a", "old\n" },
    { "a submodule that is not there",
      "mkdir d; " WITH_SUBMODULE "(cd sub; echo new >a; " COMMIT "); " COMMIT
      "git submodule -q deinit -f sub",
      "HEAD~1", "d/../sub/a", "*sub can't be read*" },
    { "a missing blob", WITH_FILE "rm -f .git/objects/$(git rev-parse HEAD:a | sed 's|..|&/|')",
      "HEAD", "a", "HEAD: a can't be read*" },
    { "an unknown revision", WITH_FILE, "nope", "a", "*has no such revision*" },
    { "a shallow clone", WITH_FILE "echo new >a; " COMMIT "git clone -q --depth 1 file://$PWD s",
      "HEAD~1", "s/a", "*is a shallow clone*" },
    { "a conflict",
      WITH_FILE "echo b >a; git stash -q; echo c >a; " COMMIT "! git stash pop >/dev/null", INDEX,
      "a", "the index has conflicts*" },
};

static char *
describe(const LpOverlay *overlay, const char *path)
{
    g_autoptr(GBytes) bytes = lp_overlay_read(path, (void *)overlay, NULL);
    g_autoptr(GPtrArray) names = lp_overlay_list(overlay, path);
    mode_t mode = lp_overlay_mode(overlay, path, NULL);

    if (S_ISDIR(mode))
        return lp_strings_join(names, " ");
    if (bytes == NULL)
        return g_strdup("absent");
    return g_strdup_printf("%s%.*s", S_ISREG(mode) && (mode & S_IXUSR) ? "+x " : "",
                           (int)g_bytes_get_size(bytes),
                           (const char *)g_bytes_get_data(bytes, NULL));
}

static void
test_case(void **state)
{
    const Case *c = *state;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_canonicalize_filename(c->path, fixture_path("project"));
    g_autofree char *first = g_strndup(c->path, strcspn(c->path, "/"));
    g_autofree char *folder = g_build_filename(fixture_path("project"), first, NULL);

    prepare(c->script);

    bool below = S_ISDIR(lp_overlay_mode(NULL, folder, NULL));
    g_autoptr(LpRevision) revision =
        lp_revision_open(below ? folder : fixture_path("project"), c->revision, &error);
    g_autofree char *seen = revision != NULL ? describe(lp_revision_overlay(revision), path) : NULL;
    const char *outcome =
        revision != NULL && lp_revision_check(revision, &error) ? seen : error->message;
    if (!g_pattern_match_simple(c->seen, outcome))
        fail_msg("got \"%s\"", outcome);
}

static void
test_only_what_was_asked_for_has_to_agree(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) except = lp_strings_new();

    prepare("touch a b; " COMMIT "echo new >b; touch c");

    g_autoptr(LpRevision) head = lp_revision_open(fixture_path("project"), "HEAD", NULL);
    assert_true(lp_revision_decides(head, fixture_path("project/a")));
    assert_true(lp_revision_differs(head, NULL, except));
    assert_true(lp_revision_agrees(head, NULL, except));
    for (const char *const *name = (const char *[]){ "project/b", "project/c", NULL }; *name;
         name++) {
        assert_true(lp_revision_decides(head, fixture_path(*name)));
        assert_false(lp_revision_agrees(head, NULL, except));
        lp_strings_add(except, fixture_path(*name));
        assert_true(lp_revision_agrees(head, NULL, except));
    }
    assert_false(lp_revision_differs(head, NULL, except));
}

int
main(void)
{
    struct CMUnitTest tests[G_N_ELEMENTS(cases) + 1] = { FIXTURE_TEST(
        test_only_what_was_asked_for_has_to_agree) };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tests[i + 1] = (struct CMUnitTest){ cases[i].about, test_case, fixture_begin, fixture_end,
                                            (void *)&cases[i] };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
