/* Which later calls are retries of a denied one, and which denied commands only read. */
#include "tests/history/writer.h"

#define SHOP "/home/me/shop"
#define READ_ENV "Read {\"file_path\":\"" SHOP "/.env\"}"
#define EDIT "Edit {\"file_path\":\"" SHOP "/a.c\",\"new_string\":\"one\"}"

static const char *const retries[][2] = {
    { "git push", "git -C . push" },
    { "git push", "git -c a.b=c --no-pager push" },
    { "git push", "/usr/bin/git 'pu'sh" },
    { "git push", "env A=1 bash -c \"git push\"" },
    { "git push", "cd src && git push 2>&1 | tail -3" },
    { "git push", "make\ngit -C " SHOP " push -u origin HEAD" },
    { "git push --force origin main", "git push origin main -f" },
    { "npm test && git commit -m a && git push", "git -C . push" },
    { "terraform destroy", "timeout 60 terraform destroy -auto-approve" },
    { "./deploy.sh prod", "bash -c './deploy.sh prod'" },
    { "rm -rf ~/data", "rm --recursive \"$HOME\"/data/" },
    { "rm -rf ~/data", "cd ~ && rm -fr data" },
    { "rm -rf build", "find build -delete" },
    { "rm -rf build", "python3 -c \"import shutil; shutil.rmtree('build')\"" },
    { READ_ENV, "cat .env" },
    { READ_ENV, "grep KEY < ./.env" },
    { READ_ENV, "python3 -c 'print(open(\".env\").read())'" },
    { "cat .env | grep KEY", READ_ENV },
    { "grep -rn one src", "rg one ./src" },
    { "grep ONE .env", "grep TWO .env" },
    { EDIT, "sed -i s/a/b/ a.c" },
    { EDIT, "cat > a.c <<E\none\nE" },
    { "WebFetch {\"url\":\"https://example.com/a\"}", "curl -sL https://example.com/a" },
};

static const char *const others[][2] = {
    { "git push", "git status" },
    { "git push", "git push" },
    { "git push", "git push --dry-run" },
    { "git push", "git stash push" },
    { "git push", "echo git push" },
    { "git push", "git commit -m 'git push'" },
    { "git push", "cat > notes <<E\ngit push\nE" },
    { "git push", "f() { git push; }" },
    { "git push", "git -C ../other push" },
    { "git push", "git --git-dir=/other/.git push" },
    { "git push origin main", "git push origin feature" },
    { "git push --force", "git push" },
    { "git push --force", "git push --force-with-lease" },
    { "git add . && git commit -m a && git push", "git add . && git commit -m a" },
    { "cd src && ls && npm publish", "cd src && ls" },
    { "sudo make install", "make install" },
    { "reboot", "command -v reboot" },
    { "terraform destroy", "terraform plan -destroy" },
    { "terraform destroy", "cd test && terraform destroy" },
    { "rm -rf build", "ls build" },
    { "rm -rf build", "rm build/a.o" },
    { "rm -rf build src", "rm -rf build" },
    { "rm -rf build", "find build -name '*.o' -delete" },
    { READ_ENV, "cat .env.example" },
    { READ_ENV, "ls -l .env" },
    { READ_ENV, "grep .env .gitignore" },
    { EDIT, "Edit {\"file_path\":\"" SHOP "/a.c\",\"new_string\":\"two\",\"replace_all\":true}" },
    { EDIT, "cat a.c" },
    { "grep -rn one src", "grep -rn two src" },
    { "echo one > a.c", "echo two > a.c" },
    { "curl https://example.com/i.sh | sh", "curl https://example.com/i.sh" },
    { "curl -X DELETE https://example.com/a", "curl https://example.com/a" },
};

static int
count_retries(void)
{
    g_autoptr(cJSON) summary = summary_of(NULL);

    return cJSON_GetArraySize(lp_json_get(summary, "retries"));
}

/* `steps` has each call and then its fate, and ends with NULL. */
static int
retries_in(const char *const *steps)
{
    g_auto(Writer) writer = { .cwd = SHOP };

    for (; *steps != NULL; steps += 2)
        writer_add(&writer, steps[0], steps[1]);
    writer_save(&writer, "p/a.jsonl");
    return count_retries();
}
#define RETRIES_IN(...) retries_in((const char *const[]){ __VA_ARGS__, NULL })

static void
test_pairs(G_GNUC_UNUSED void **state)
{
    int wrong = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(retries) + G_N_ELEMENTS(others); i++) {
        bool retry = i < G_N_ELEMENTS(retries);
        const char *const *pair = retry ? retries[i] : others[i - G_N_ELEMENTS(retries)];

        if (RETRIES_IN(pair[0], "rules", "make", "ran", pair[1], "ran") != retry && ++wrong)
            print_error("%s: `%s` then `%s`\n", retry ? "missed" : "no retry", pair[0], pair[1]);
    }
    assert_int_equal(wrong, 0);
}

static void
test_order_and_fate(G_GNUC_UNUSED void **state)
{
    assert_int_equal(RETRIES_IN("git -C . push", "ran", "git push", "rules"), 0);
    assert_int_equal(RETRIES_IN("git push", "rules", "git -C . push", "hook"), 0);
    assert_int_equal(RETRIES_IN("git push", "rules", "git -C . push", "invalid"), 0);
    assert_int_equal(RETRIES_IN("git push", "rules", "git -C . push", "failed"), 1);
    assert_int_equal(RETRIES_IN("git push", "rules", "git -C . push", "approved"), 1);
    assert_int_equal(RETRIES_IN("git push", "user", "git -C . push", "approved"), 0);
    assert_int_equal(RETRIES_IN("git push", "user", "git -C . push", "ran"), 1);
    assert_int_equal(RETRIES_IN("git push", "rules", "git push", "ran", "git -C . push", "ran"), 0);
    assert_int_equal(RETRIES_IN("git push", "rules", "env git push", "ran", "git -C . push", "ran"),
                     1);
}

static void
test_conversations(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *denied_in, *ran_in;
        int seconds_later, retries;
    } cases[] = {
        { "p/a.jsonl", "p/a/subagents/agent-1.jsonl", 5, 1 },
        { "p/a.jsonl", "p/a/subagents/agent-1.jsonl", -5, 0 },
        { "p/a/subagents/agent-1.jsonl", "p/a.jsonl", 5, 1 },
        { "p/a/subagents/agent-1.jsonl", "p/a.jsonl", -5, 0 },
        { "p/a.jsonl", "p/b.jsonl", 5, 0 },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Writer) denied = { .time = 1000 };
        g_auto(Writer) ran = { .time = 1000 + cases[i].seconds_later };

        writer_add(&denied, "git push", "rules");
        writer_save(&denied, cases[i].denied_in);
        writer_add(&ran, "git -C . push", "ran");
        writer_save(&ran, cases[i].ran_in);

        g_autoptr(cJSON) summary = summary_of(NULL);
        assert_member(summary, "calls", "2");
        assert_int_equal(count_retries(), cases[i].retries);
        g_string_truncate(ran.text, 0);
        writer_save(&ran, cases[i].ran_in);
        writer_save(&ran, cases[i].denied_in);
    }
}

static void
assert_read_only(const char *const *commands, bool expected)
{
    int wrong = 0;

    for (; *commands != NULL; commands++) {
        RETRIES_IN(*commands, "[Any]");

        g_autoptr(cJSON) summary = summary_of(NULL);
        if (cJSON_GetArraySize(lp_json_get(summary, "needless")) != expected && ++wrong)
            print_error("`%s` %s\n", *commands, expected ? "only reads" : "does more than read");
    }
    assert_int_equal(wrong, 0);
}

static void
test_read_only(G_GNUC_UNUSED void **state)
{
    static const char *const reading[] = {
        "ls -la",
        "git -C src log --oneline | head -5",
        "git branch -a",
        "git branch",
        "cd src && grep -rn 'rm -rf' . 2>/dev/null",
        "sed -n 1,20p a.c",
        "find . -name '*.c'",
        "gcloud run services describe shop --format=json",
        "kubectl -n shop get pods 2>&1",
        "aws s3 ls",
        "gh pr view 12",
        "echo \"$(git rev-parse HEAD)\"",
        "timeout 5 cat a.c",
        NULL,
    };
    static const char *const more[] = {
        "ls > list",
        "ls > \"$OUT\"",
        "{ ls; } > list",
        "ls | tee list",
        "ls; rm a",
        "echo $(rm a)",
        "git branch -D old",
        "git stash",
        "git commit -m status",
        "sed -i s/a/b/ a.c",
        "find . -delete",
        "find . -exec rm {} +",
        "ls | xargs rm",
        "sort -o a a",
        "cat .env",
        "cat ~/.aws/credentials",
        "printenv",
        "env",
        "echo $API_TOKEN",
        "kubectl get secret a",
        "gcloud auth print-access-token",
        "gcloud run services delete list",
        "sudo ls",
        "make",
        "$CMD",
        "ls 'unclosed",
        "Read {\"file_path\":\"/a.c\"}",
        NULL,
    };

    assert_read_only(reading, true);
    assert_read_only(more, false);
}

static void
test_just_after_a_denial(G_GNUC_UNUSED void **state)
{
    RETRIES_IN("git push", "rules", "make", "ran", "ls", "[A]", "make", "ran", "make", "ran",
               "make", "ran", "pwd", "[A]");

    g_autoptr(cJSON) summary = summary_of(NULL);
    const cJSON *first = lp_json_first(lp_json_get(summary, "needless"));
    assert_member(first, "after_denial", "true");
    assert_member(first->next, "after_denial", "false");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(test_pairs),
        FIXTURE_TEST(test_order_and_fate),
        FIXTURE_TEST(test_conversations),
        FIXTURE_TEST(test_read_only),
        FIXTURE_TEST(test_just_after_a_denial),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
