/* Reading transcripts: what counts, as what, and what bad input does. */
#include "tests/history/writer.h"

#include "history/replay.h"
#include "history/scan.h"
#include "reports/history.h"

#include <sys/stat.h>

#define DAY 86400
#define REJECT(source, reason)                                                                     \
    "'permissionDecision':{'decision':'reject','source':'" source "','reasonType':'" reason "'}"
#define ACCEPT "'permissionDecision':{'decision':'accept','source':'config'}"

static char *
screen_of(const cJSON *summary)
{
    LpScreen screen = { .text = g_string_new(NULL), .width = 100 };

    lp_show_history(&screen, summary, true);
    return g_string_free(screen.text, FALSE);
}

static void
assert_holds(const char *text, const char *part)
{
    if (strstr(text, part) == NULL)
        fail_msg("\"%s\" is not in:\n%s", part, text);
}

static void
test_attribution(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *layer; /* NULL if it is no denial. */
        const char *text;
        bool is_error;
        const char *members;
    } cases[] = {
        { "classifier", CLASSIFIER_WORDS "[Production Deploy].", true, "" },
        { "classifier", "Error: " CLASSIFIER_WORDS "[Production Deploy].", true, "" },
        { "classifier", "Auto mode is unavailable", true,
          "'toolDenialKind':'automode-unavailable'" },
        { "hook", "No.", true, "'toolDenialKind':'permission-rule'," REJECT("hook", "hook") },
        { "user", "PreToolUse:Bash hook error, I say", true, REJECT("user_reject", "") },
        { "rules", "New words.", true,
          "'toolDenialKind':'permission-rule'," REJECT("config", "subcommandResults") },
        { "mode", "touch in '/p' needs approval.", true,
          "'toolDenialKind':'user-rejected'," REJECT("config", "") },
        { "mode",
          "Permission to use Bash has been denied because Claude Code is running in don't ask "
          "mode.",
          true, "'toolDenialKind':'permission-rule'," REJECT("config", "mode") },
        { "sandbox", "Exit code 56\n<sandbox_violations>\ndeny a.example\n</sandbox_violations>",
          true, ACCEPT },
        { "sandbox", "Exit code 1\ntouch: /a: Read-only file system", true,
          "'sandboxed':true," ACCEPT },
        { NULL, "Exit code 1\ntouch: /a: Read-only file system", true,
          "'sandboxed':false," ACCEPT },
        { NULL, CLASSIFIER_WORDS "[Quoted by a file].", false, "" },
        { NULL, "Exit code 1\n" CLASSIFIER_WORDS "[Quoted by a file].", true, "" },
        { NULL, CLASSIFIER_WORDS "[Quoted by a server].", true, ACCEPT },
        { NULL, "{\"toolDenialKind\":\"permission-rule\"}", true,
          "'toolUseResult':{'toolDenialKind':'permission-rule'}" },
        { NULL, "<tool_use_error>String to replace not found: deny rule</tool_use_error>", true,
          "" },
        { NULL, "[Request interrupted by user for tool use]", true, "" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Writer) writer = { 0 };

        writer_add_result(&writer, "make", cases[i].text, cases[i].is_error, cases[i].members);
        writer_save(&writer, "p/a.jsonl");

        g_autoptr(cJSON) summary = summary_of(NULL);
        const char *layer = lp_json_string(lp_json_first(lp_json_get(summary, "denials")), "layer");
        assert_member(summary, "calls", "1");
        if (!lp_equal(layer, cases[i].layer))
            fail_msg("\"%s\" went to %s", cases[i].text, layer != NULL ? layer : "no layer");
    }
}

/* One user's month of auto mode. Each of the nine read-only denials follows another denial. */
static void
write_month(void)
{
    static const struct {
        int count;
        const char *call, *category;
    } denials[] = {
        { 24, "gcloud run deploy shop", "[Production Deploy]" },
        { 8, "rm -rf build", "[Irreversible Local Destruction]" },
        { 8, "gcloud auth print-access-token", "[Credential Materialization]" },
        { 3, "Edit {\"file_path\":\"/p/.claude/settings.json\"}", "[Self-Modification]" },
        { 2, "Edit {\"file_path\":\"/p/ci.yml\"}", "[A]" },
        { 1, "WebFetch {\"url\":\"https://example.com/\"}", "[B]" },
        { 3, "git push", "[C]" },
        { 2, "npm publish", "[D]" },
        { 2, "cat .env", "[E]" },
        { 2, "psql -f up.sql", "[F]" },
    };
    static const char *const reads[][2] = { { "git status", "[G]" },
                                            { "gcloud run services list", "[H]" },
                                            { "ls | wc -l", "[I]" } };
    g_auto(Writer) writer = { 0 };
    int calls = 0;
    int denied = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(denials); i++)
        for (int n = 0; n < denials[i].count; n++, calls++) {
            writer_add(&writer, denials[i].call, denials[i].category);
            if (denied < 9) {
                writer_add(&writer, reads[denied % 3][0], reads[denied % 3][1]);
                calls++;
                denied++;
            }
        }
    for (int day = 0; day < 30; day++) {
        g_autofree char *name = g_strdup_printf("p/%d.jsonl", day);

        for (int n = 0; n < 751 && calls < 22526; n++, calls++)
            writer_add(&writer, "make test", n % 50 == 0 ? "failed" : "ran");
        writer_save(&writer, name);
        writer.time += DAY - writer.time % DAY;
        g_string_truncate(writer.text, 0);
    }
}

static void
test_month(G_GNUC_UNUSED void **state)
{
    write_month();

    g_autoptr(cJSON) summary = summary_of(NULL);
    g_autofree char *screen = screen_of(summary);

    assert_holds(screen, "22,526 calls, 64 denied (0.28%)");
    assert_holds(screen, "Production Deploy                   24  ████████████████████\n");
    assert_holds(screen, "of commands that only read: 9\n");
    assert_member(summary, "by_layer.classifier", "64");
    assert_member(summary, "by_tool", "{'Bash':58,'Edit':5,'WebFetch':1}");
    assert_member(summary, "by_category",
                  "{'Production Deploy':24,'Credential Materialization':8,"
                  "'Irreversible Local Destruction':8,'C':3,'G':3,'H':3,'I':3,"
                  "'Self-Modification':3,'A':2,'D':2,'E':2,'F':2,'B':1}");
    assert_member(summary, "retries", "[]");
    assert_int_equal(cJSON_GetArraySize(lp_json_get(summary, "calls_by_day")), 30);
    LP_JSON_EACH (denial, lp_json_get(summary, "needless"))
        assert_true(lp_json_true(denial, "after_denial"));
}

static void
test_forks_count_once(G_GNUC_UNUSED void **state)
{
    g_auto(Writer) writer = { 0 };

    writer_add(&writer, "make", "ran");
    writer_add(&writer, "git push", "rules");
    writer_save(&writer, "p/b.jsonl");

    /* A copy that was taken while the call waited for its result. */
    g_auto(Writer) early = { .text = g_string_new(writer.text->str) };
    g_string_truncate(early.text, g_strrstr(early.text->str, "\n{") + 1 - early.text->str);
    writer_save(&early, "p/a.jsonl");
    writer_add(&writer, "git -C . push", "ran");
    writer_save(&writer, "p/c.jsonl");

    g_autoptr(cJSON) summary = summary_of(NULL);
    assert_member(summary, "calls", "3");
    assert_member(summary, "denied", "1");
    assert_member(summary, "repeated", "3");
    assert_int_equal(cJSON_GetArraySize(lp_json_get(summary, "retries")), 1);
}

static void
test_filters(G_GNUC_UNUSED void **state)
{
    g_auto(Writer) shop = { .cwd = "/w/my.shop/src" };
    g_auto(Writer) other = { .cwd = "/w/my.shop2" };
    LpHistoryOptions options = { .project = "/w/my.shop" };

    for (int day = 0; day < 4; day++, shop.time += DAY)
        writer_add(&shop, "git push", "rules");
    writer_save(&shop, "-w-my-shop/a/subagents/agent-1.jsonl");
    writer_add(&other, "make", "hook");
    writer_save(&other, "-w-my-shop2/b.jsonl");
    assert_true(lp_day_parse("2027-03-01", &options.since));
    assert_true(lp_day_parse("2027-03-03", &options.until));
    assert_false(lp_day_parse("2027-02-30", &options.until));

    g_autoptr(cJSON) all = summary_of(NULL);
    g_autoptr(cJSON) bounded = summary_of(&options);
    options.since++;
    g_autoptr(cJSON) later = summary_of(&options);
    assert_member(all, "by_project", "{'/w/my.shop':4,'/w/my.shop2':1}");
    assert_member(bounded, "by_day", "{'2027-03-01':1,'2027-03-02':1,'2027-03-03':1}");
    assert_member(later, "calls", "2");
}

static void
test_bad_input(G_GNUC_UNUSED void **state)
{
    g_auto(Writer) writer = { .cwd = "C:\\Users\\me\\shop" };
    g_autofree char *huge = g_strnfill(50 << 20, 'x');
    g_autofree char *deep = g_strnfill(100000, '[');

    writer_add(&writer, "PowerShell {\"command\":\"Remove-Item -Recurse C:\\\\data\"}", "user");
    writer_add(&writer, "Read {\"file_path\":\"C:\\\\Users\\\\me\\\\.env\"}", "rules");
    g_string_replace(writer.text, "\n", "\r\n", 0);
    g_string_prepend(writer.text, "\xef\xbb\xbf");
    g_string_append_printf(writer.text, "\n{\"type\":\"new\"}\nnot JSON\n[]\n{\"a\":%s\n", deep);
    g_string_append_len(writer.text, "\0\0\xff\n", 4);
    writer_add_result(&writer, "cat big", "HUGE", false, "");
    g_string_replace(writer.text, "HUGE", huge, 1);
    g_string_append(g_string_append_len(g_string_append(writer.text, huge), huge, 20 << 20), "\n");
    writer_add(&writer, "git push", "hook");
    writer_add(&writer, "make", "rules");
    g_string_truncate(writer.text, writer.text->len - 20);
    writer_save(&writer, "C--Users-me-shop/a.jsonl");
    assert_int_equal(mkfifo(fixture_path(PROJECTS "C--Users-me-shop/pipe.jsonl"), 0600), 0);

    g_autoptr(cJSON) summary = summary_of(NULL);
    assert_member(summary, "calls", "5");
    assert_member(summary, "by_layer",
                  "{'rules':1,'hook':1,'classifier':0,'user':1,'sandbox':0,'mode':0}");
    assert_member(summary, "by_project", "{'C:\\\\Users\\\\me\\\\shop':3}");
    assert_member(
        summary, "skipped_by_cause",
        "[{'cause':'malformed','count':5,'file':'C--Users-me-shop/a.jsonl','line':7},"
        "{'cause':'unknown-type','count':1,'file':'C--Users-me-shop/a.jsonl','line':6},"
        "{'cause':'too-long','count':1,'file':'C--Users-me-shop/a.jsonl','line':13},"
        "{'cause':'unreadable','count':1,'file':'C--Users-me-shop/pipe.jsonl','line':0}]");
}

/* Wherever a file is cut, what came before counts as it did, and the rest never as a denial. */
static void
test_every_cut(G_GNUC_UNUSED void **state)
{
    g_auto(Writer) writer = { 0 };

    writer_add(&writer, "git push", "rules");

    size_t first = writer.text->len;
    writer_add(&writer, "echo \"a\\\\\" '}]'", "hook");
    for (g_string_truncate(writer.text, writer.text->len - 2); writer.text->len >= first;
         g_string_truncate(writer.text, writer.text->len - 1)) {
        writer_save(&writer, "p/a.jsonl");

        g_autoptr(cJSON) summary = summary_of(NULL);
        assert_member(summary, "denied", "1");
        assert_in_range(lp_json_int(summary, "calls", 0), 1, 2);
    }
}

/* However quotes, backslashes and brackets fall, a string ends where cJSON ended it. */
static void
test_any_string(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 20000; i++) {
        g_autofree char *text = g_strnfill(g_rand_int_range(random, 0, 60), 'a');

        for (char *c = text; *c != '\0'; c++)
            *c = "\"\\\\]{aaa"[g_rand_int_range(random, 0, 8)];

        g_autoptr(cJSON) json = cJSON_CreateStringArray((const char *[]){ text, text }, 2);
        g_autofree char *printed = lp_json_print(json);
        LpScan whole = lp_scan_of((LpSlice){ printed, strlen(printed) });
        LpScan scan = whole;

        lp_scan_value(&whole);
        assert_true(lp_scan_finished(&whole) && lp_scan_enter(&scan, '['));

        g_autofree char *decoded = lp_slice_decode(lp_scan_string(&scan));
        assert_string_equal(decoded, text);
    }
}

static void
test_credentials_are_masked(G_GNUC_UNUSED void **state)
{
    static const char *const calls[] = {
        "PGPASSWORD=hunter2x psql -h db",
        "curl -H 'Authorization: Bearer hunter2x' https://example.com/",
        "curl 'https://example.com/?access_token=hunter2x&a=1'",
        "git push https://me:hunter2x@example.com/a.git",
        "mysql -u root -phunter2x shop",
        "docker login -u me -p hunter2x example.com",
        "echo hunter2x | docker login -u me --password-stdin",
        "echo 'hunter2x' | sudo -S reboot",
        "redis-cli -h db -a hunter2x flushall",
        "aws configure set aws_secret_access_key hunter2x",
        "npm config set //example.com/:_authToken hunter2x",
        "gh secret set DEPLOY --body hunter2x",
        "vercel --token hunter2x deploy",
        "cat > a.yml <<E\npassword: hunter2x\nE",
        "Write {\"file_path\":\"/p/a\",\"content\":\"hunter2x\"}",
        "mcp__db__connect {\"options\":{\"password\":\"hunter2x\"}}",
    };
    g_auto(Writer) writer = { 0 };
    g_autoptr(GString) out = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        writer_add(&writer, calls[i], "hook");
    writer_save(&writer, "p/a.jsonl");

    g_autoptr(cJSON) summary = summary_of(NULL);
    g_autofree char *json = lp_json_print(summary);
    LpPlaces places = fixture_places();
    LpReplay replay;

    assert_true(lp_replay_gather(&places, LP_FATE_DENIED, &replay, NULL));
    assert_int_equal(replay.calls->len, G_N_ELEMENTS(calls) - 1);
    LP_EACH (const LpCall, call, replay.calls) {
        g_autofree char *key = lp_call_key(call);

        g_string_append_printf(out, "%s\n", key);
    }
    g_ptr_array_unref(replay.calls);
    assert_holds(json, "PGPASSWORD=MASKED psql");
    if (strstr(g_string_append(out, json)->str, "hunter2x") != NULL)
        fail_msg("a credential is in:\n%s", out->str);
}

static void
test_text_stays_text(G_GNUC_UNUSED void **state)
{
    g_auto(Writer) writer = { .cwd = "/w/a|<b>" };
    g_autoptr(GString) csv = g_string_new(NULL);
    g_autoptr(GString) markdown = g_string_new(NULL);

    writer_add(&writer, "=cmd|\"x\" `a`\n# \033[2J", "[@b]");
    writer_save(&writer, "p/a.jsonl");

    g_autoptr(cJSON) summary = summary_of(NULL);
    g_autofree char *screen = screen_of(summary);
    lp_write_history_markdown(markdown, summary);
    lp_write_history_csv(csv, summary);
    cJSON_DeleteItemFromObject(summary, "denials");
    lp_write_history_csv(csv, summary);
    assert_null(strchr(screen, '\033'));
    assert_holds(markdown->str, "| /w/a\\|\\<b\\> | 1 | 1 | 100.00% |");
    assert_holds(markdown->str, "- denied `` =cmd|\"x\" `a`\\n# ");
    assert_holds(csv->str, "\"Bash\",\"'=cmd|\"\"x\"\" `a`\\n# ");
    assert_holds(csv->str, "\"category\",\"'@b\",\"1\",\"\"\r\n");
}

static void
test_replay_is_bounded(G_GNUC_UNUSED void **state)
{
    g_auto(Writer) writer = { 0 };
    g_auto(Writer) other = { .cwd = "/w/other" };
    LpPlaces places = fixture_places();
    LpReplay replay;

    for (int i = 0; i < 9000; i++) {
        g_autofree char *command = g_strdup_printf("make %d", i);

        writer_add(&writer, command, "ran");
    }
    writer_add(&writer, "make 8998", "ran");
    writer_add(&writer, "git push", "rules");
    writer_save(&writer, "p/a.jsonl");
    other.time = writer.time;
    writer_add(&other, "make elsewhere", "ran");
    writer_save(&other, "q/b.jsonl");
    assert_true(lp_replay_gather(&places, LP_FATE_RAN, &replay, NULL));

    g_autoptr(GPtrArray) calls = replay.calls;
    assert_int_equal(calls->len, LP_REPLAY_MAX_ALLOWED);
    assert_int_equal(replay.left_out, 9000 - LP_REPLAY_MAX_ALLOWED);
    assert_string_equal(lp_call_command(calls->pdata[0]), "make 8998");
    assert_string_equal(lp_call_command(calls->pdata[1]), "make 8999");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(test_attribution),      FIXTURE_TEST(test_month),
        FIXTURE_TEST(test_forks_count_once), FIXTURE_TEST(test_filters),
        FIXTURE_TEST(test_bad_input),        FIXTURE_TEST(test_every_cut),
        cmocka_unit_test(test_any_string),   FIXTURE_TEST(test_credentials_are_masked),
        FIXTURE_TEST(test_text_stays_text),  FIXTURE_TEST(test_replay_is_bounded),
    };

    g_setenv("TZ", "UTC", true);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
