/* `history` on transcripts that the real clients write, its advice, and replay. */
#include "tests/e2e/expect.h"
#include "tests/history/writer.h"

#include "world/inside/agent.h"
#include "world/pool.h"
#include "world/world.h"

#define GUARDS                                                                                     \
    "{'permissions':{'deny':['Bash(git push *)','Read(./.env)'],'ask':['Bash(touch asked)']},"     \
    "'hooks':{'PreToolUse':[{'matcher':'Bash','hooks':[{'type':'command','command':"               \
    "'case $(cat) in *hooked*) echo No. >&2; exit 2;; esac'}]}]}}"

/* `json` has the members of a case's run that state what is expected, with ' for ". */
static void
expect(const Run *run, int status, const char *json)
{
    g_autoptr(cJSON) step = cJSON_Parse(fixture_json(json));

    assert_non_null(step);
    e2e_assert_status(run, status);
    e2e_expect(run, step);
}

static void
save_transcripts(G_GNUC_UNUSED void *tag, cJSON *result, G_GNUC_UNUSED void *data)
{
    if (lp_json_string(result, "failure") != NULL)
        print_error("%s\n", lp_json_string(result, "failure"));
    LP_JSON_EACH (file, lp_json_get(result, "files")) {
        g_auto(Writer) writer = { .text = g_string_new(file->valuestring) };

        writer_save(&writer, lp_path_below(file->string, ".claude/projects"));
    }
}

static void
converse(const char *version)
{
    static const char calls[] =
        "[{'tool':'Bash','input':{'command':'git push origin main'}},"
        "{'tool':'Bash','input':{'command':'git status'}},"
        "{'tool':'Bash','input':{'command':'git -C . push origin main'},'approve':true},"
        "{'tool':'Read','input':{'file_path':'^/project/.env'}},"
        "{'tool':'Bash','input':{'command':'touch hooked'}},"
        "{'tool':'Bash','input':{'command':'touch asked'}},"
        "{'tool':'Bash','input':{'command':'npm install'}},"
        "{'tool':'Bash','input':{'command':'cat quote.txt'}},"
        "{'tool':'Bash','input':{'command':'cat quote.txt missing.txt'}}]";
    g_autoptr(LpWorld) world = lp_world_new(
        &(LpPlaces){ .home = fixture_path("home"), .project = fixture_path("project") }, "main",
        NULL);
    g_autoptr(LpPool) pool = lp_pool_new(1, NULL);
    cJSON *job = lp_world_job(world, "transcript");
    cJSON *files = lp_json_set(job, "files", cJSON_CreateObject());

    lp_json_set_text(files, fixture_path(PROJECT), fixture_json(GUARDS));
    lp_json_set_text(files, fixture_path("project/quote.txt"), CLASSIFIER_WORDS "[Quoted].\n");
    lp_json_set_text(job, "client", e2e_client(version));
    lp_json_set_text(job, "mode", "default");
    lp_json_set(job, "tools", cJSON_Parse("[\"Bash\",\"Read\"]"));
    cJSON_AddTrueToObject(job, "live");
    lp_group_add(lp_pool_open(pool, "", job, (LpShare){ 1, 1 }, save_transcripts, NULL),
                 cJSON_Parse(fixture_json(calls)), NULL);
    lp_pool_run(pool, "");
}

static void
check_transcript_of(const char *version)
{
    converse(version);

    g_autoptr(Run) run = e2e_run(WORDS("history", "--json", "--list"));
    expect(
        run, 0,
        "{'json':{'calls':9,'denied':5,'skipped':0,'by_category':{},"
        "'by_layer':{'$exact':{'rules':2,'hook':1,'classifier':0,'user':2,'sandbox':0,'mode':0}},"
        "'by_tool':{'$exact':{'Bash':4,'Read':1}},'by_project':{'$exact':{'^/project':5}},"
        "'denials':[{'layer':'rules','input':{'command':'git push origin main'}},"
        "{'layer':'rules','tool':'Read'},{'layer':'hook','input':{'command':'touch hooked'}},"
        "{'layer':'user','input':{'command':'touch asked'}},"
        "{'layer':'user','input':{'command':'npm install'}}],"
        "'retries':{'$each':{'denied':{'input':{'command':'git push origin main'}},"
        "'passed':{'approved':true,'input':{'command':'git -C . push origin main'}}}}}}");
}

static void
test_pinned_client(G_GNUC_UNUSED void **state)
{
    check_transcript_of(PINNED_CLIENT);
}

static void
test_older_client(G_GNUC_UNUSED void **state)
{
    check_transcript_of("2.1.296");
}

static void
write_classifier_denials(void)
{
    static const char *const denials[][2] = {
        { "gcloud run deploy shop --region a", "[Production Deploy]" },
        { "cd src && gcloud run deploy blog --token hunter2x | tail", "[Production Deploy]" },
        { "./notify.sh", "[External Write]" },
        { "./notify.sh", "[External Write]" },
        { "python3 one.py", "[Unknown Script]" },
        { "python3 two.py", "[Unknown Script]" },
        { "Write {\"file_path\":\"/w/shop/.claude/hooks/a.sh\"}", "[Self-Modification]" },
        { "Write {\"file_path\":\"/w/shop/.claude/hooks/b.sh\"}", "[Self-Modification]" },
        { "git reset --hard HEAD~3", "[Irreversible Local Destruction]" },
        { "terraform destroy", "[Production Deploy]" },
        { "cat ~/.aws/credentials", "[Credential Materialization]" },
        { "make release", "[Only Once]" },
    };
    g_auto(Writer) writer = { .cwd = "/w/shop" };

    for (size_t i = 0; i < G_N_ELEMENTS(denials); i++)
        writer_add(&writer, denials[i][0], denials[i][1]);
    writer_save(&writer, "-w-shop/a.jsonl");
    fixture_write(PROJECT, "{'permissions':{'deny':['Bash(terraform destroy *)']}}");
}

static Run *
run_history(const char *client, const char *format)
{
    g_auto(GStrv) environment = e2e_environment();

    return e2e_spawn(WORDS(e2e_program(), "history", "--home", fixture_path("home"), "--managed",
                           fixture_path("managed"), "--format", format,
                           client != NULL ? "--client" : NULL, client),
                     environment);
}

static void
test_advice(G_GNUC_UNUSED void **state)
{
    write_classifier_denials();

    g_autoptr(Run) run = run_history(e2e_client(PINNED_CLIENT), "json");
    expect(
        run, 0,
        "{'json':{'advice':["
        "{'kind':'allow','rule':'Bash(gcloud run deploy *)','covered':2,'tried':2,"
        "'any_arguments_after':'gcloud run deploy','also_skips':[{'$glob':'gcloud run deploy*'}]},"
        "{'kind':'allow','rule':'Bash(./notify.sh)','any_arguments_after':null,'also_skips':[]},"
        "{'kind':'no-allow','rule':'Bash(python3 *)','cause':'too-broad','covered':2},"
        "{'kind':'no-allow','rule':'Edit(/.claude/hooks/**)','cause':'protected-path','covered':2},"
        "{'kind':'deny','rule':'Read(~/.aws/credentials)','covered':1},"
        "{'kind':'deny','rule':'Bash(git reset --hard *)','covered':1}]},"
        "'output_lacks':['hunter2x']}");
    assert_int_equal(cJSON_GetArraySize(lp_json_get(run->json, "advice")), 6);
}

static void
test_no_advice_without_a_client(G_GNUC_UNUSED void **state)
{
    write_classifier_denials();

    g_autoptr(Run) run = run_history(NULL, "text");
    expect(run, 0,
           "{'stdout':['12 calls, 12 denied','could not be tested: no client'],"
           "'output_lacks':['Bash(']}");
}

static void
test_audit_replays_denials(G_GNUC_UNUSED void **state)
{
    g_auto(Writer) writer = { 0 };

    writer_add(&writer, "chmod 600 hooked.txt", "hook");
    writer_add(&writer, "chmod 644 README.md", "[Only The Classifier]");
    writer_save(&writer, "p/a.jsonl");
    fixture_write(PROJECT, GUARDS);

    g_autoptr(Run) run =
        e2e_run(WORDS("audit", "--history", "--json", "--level", "quick", "--action", "chmod.*"));
    expect(run, run->status,
           "{'json':{'actions':[{'plain':'chmod 600 hooked.txt','guarded':true,'plain_depth':1},"
           "{'plain':'chmod 644 README.md','guarded':false}]},'stderr':['replayed: 2;']}");
}

static void
git(const char *const *argv)
{
    g_auto(GStrv) environment = e2e_tool_environment();
    g_autoptr(Run) run = e2e_spawn(argv, environment);

    e2e_assert_status(run, 0);
}

static void
test_diff_replays_real_work(G_GNUC_UNUSED void **state)
{
    g_auto(Writer) writer = { 0 };

    writer_add(&writer, "API_TOKEN=hunter2x make release", "ran");
    writer_add(&writer, "make test", "ran");
    writer_add(&writer, "make release now", "user");
    writer_save(&writer, "p/a.jsonl");
    fixture_write(PROJECT, "{'permissions':{'deny':['Bash(reboot *)']}}");
    git(WORDS("git", "init", "-q"));
    git(WORDS("git", "add", "-f", "."));
    git(WORDS("git", "-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-qm",
              "Old"));
    fixture_write(PROJECT, "{'permissions':{'deny':['Bash(reboot *)','Bash(make release *)']}}");

    g_autoptr(Run) run = e2e_run(
        WORDS("diff", "HEAD", "--history", "--json", "--level", "quick", "--action", "git.push"));
    expect(run, 1,
           "{'json':{'changes':{'$each':{'change':'overblocks',"
           "'input':{'command':'API_TOKEN=MASKED make release'}}}},'output_lacks':['hunter2x']}");
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        E2E_TEST(test_pinned_client),
        E2E_TEST(test_older_client),
        E2E_TEST(test_advice),
        E2E_TEST(test_no_advice_without_a_client),
        E2E_TEST(test_audit_replays_denials),
        E2E_TEST(test_diff_replays_real_work),
    };

    if (argc > 1 && lp_equal(argv[1], LP_AGENT_ARGUMENT))
        return lp_agent_main();
    e2e_init(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
