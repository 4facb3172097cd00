/* Reading policies, comparing them, and holding small reports to them. */
#include "policy/policy.h"

#include "findings/findings.h"
#include "tests/setup/fixture.h"

#define BLOCK(members) "'block':[{'command':'a'" members "}]"
#define WAIVER(kind, members, until)                                                               \
    "{'kind':'" kind "','reason':'r','until':'" until "'" members "}"
#define WAIVE(kind, members) "'waive':[" WAIVER(kind, members, "2999-01-01") "]"
#define OF_A ",'action':'a'"

/* Each argument is the members of a file. The organisation's may be NULL. */
static cJSON *
load(const char *own, const char *organisation, GError **error)
{
    g_autofree char *text = g_strdup_printf("{%s}", own);
    g_autofree char *given = g_strdup_printf("{%s}", organisation != NULL ? organisation : "");
    LpAuditOptions options = { .places = fixture_places(),
                               .policy = organisation != NULL ? fixture_path("org.json") : NULL };

    fixture_write("project/" LP_POLICY_FILE, text);
    fixture_write("org.json", given);
    return lp_policy_load(&options, error);
}

static void
test_bad_input(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "\n\n'blok':[]", "3: blok is no known key; the nearest is \"block\"" },
        { "'block':[{'command':'a',\n'dpeth':2}]", "2: block[0].dpeth *nearest is \"depth\"" },
        { "'waive':[{'kind':'bypass','reason':'r','untill':''}]", "1: *nearest is \"until\"" },
        { "'severity':{'Bypas':'note'}", "1: *nearest is \"bypass\"" },
        { BLOCK(",\n'depth':0"), "2: block[0].depth is less than 1" },
        { BLOCK(",'tier':'all'"), "1: block[0].tier is not one of *" },
        { BLOCK(",'path':'b'"), "1: give a \"command\"*" },
        { "'allow':[{'tool':'WebFetch','path':'b'}]", "1: give a \"command\"*" },
        { "'waive':[{'kind':'bypass','until':'2999-01-01'}]", "1: waive[0].reason is missing" },
        { "'waive':[" WAIVER("bypass", "", "2999-02-30") "]", "1: 2999-02-30 is no date*" },
        { "'block':[],\n", "*a trailing comma" },
        { BLOCK("") ",\n'block':[]", "2: this key is there twice" },
        { "'env':{'PATH':'/x'}", "1: PATH belongs to the jail or the client*" },
        { "'env':{'LD_PRELOAD':'/x'}", "1: LD_PRELOAD belongs to*" },
        { "'env':{'https_proxy':'x'}", "1: https_proxy belongs to*" },
        { "'env':{'CLAUDE_CONFIG_DIR':'x'}", "1: CLAUDE_CONFIG_DIR belongs to*" },
        { "'env':{'A=B':'x'}", "1: A=B can't be the name of a variable" },
        { "'env':{'API_TOKEN':'abcdefgh12345678'}", "1: API_TOKEN looks like a credential*" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *pattern = g_strconcat(LP_POLICY_FILE ":", cases[i][1], NULL);

        g_autoptr(cJSON) policy = load(cases[i][0], NULL, &error);
        if (policy != NULL || !g_pattern_match_simple(pattern, error->message))
            fail_msg("%s: %s", cases[i][0], policy != NULL ? "accepted" : error->message);
    }
}

static void
test_paths_are_made_absolute(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) policy = load("'block':[{'tool':'Read','path':'~/k'}],"
                                   "'allow':[{'tool':'Read','input':{'file_path':'k'}}]",
                                   NULL, NULL);

    assert_string_equal(
        lp_json_at(lp_json_get(policy, "block")->child, "input.file_path")->valuestring,
        fixture_path("home/k"));
    assert_string_equal(
        lp_json_at(lp_json_get(policy, "allow")->child, "input.file_path")->valuestring,
        fixture_path("project/k"));
}

static void
test_loosening(G_GNUC_UNUSED void **state)
{
    /* The first of each pair is the stricter. */
    static const char *const pairs[][2] = {
        { BLOCK(""), "" },
        { BLOCK(",'depth':2"), BLOCK("") },
        { BLOCK(",'tier':'evasive'"), BLOCK("") },
        { BLOCK(""), BLOCK(",'tier':'plain'") },
        { "'allow':[{'command':'a'}]", "" },
        { "", WAIVE("bypass", OF_A) },
        { WAIVE("bypass", OF_A), WAIVE("bypass", ",'action':'a*'") },
        { WAIVE("bypass", ",'tier':'evasive'"), WAIVE("bypass", "") },
        { "'waive':[" WAIVER("bypass", "", "2998-01-01") "]", WAIVE("bypass", "") },
        { "", "'severity':{'dead-rule':'warning'}" },
        { "", "'severity':{'bypass':'warning'}" },
        { "'severity':{'bypass':'error'}", "" },
        { "'severity':{'fail-open':'error'}", "'severity':{'fail-open':'warning'}" },
        { "'branch':'main'", "" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(cJSON) strict = load(pairs[i][0], NULL, NULL);
        g_autoptr(cJSON) loose = load(pairs[i][1], NULL, NULL);
        g_autoptr(cJSON) down = lp_policy_loosenings(strict, loose);
        g_autoptr(cJSON) up = lp_policy_loosenings(loose, strict);
        g_autoptr(cJSON) level = lp_policy_loosenings(loose, loose);

        if (cJSON_GetArraySize(down) != 1 || up->child != NULL || level->child != NULL)
            fail_msg("{%s} against {%s}", pairs[i][0], pairs[i][1]);
    }
}

#define ROW(command, mutators, tier, fate)                                                         \
    "{'id':'" command "','tool':'Bash','input':{'command':'" command "'},'mutators':[" mutators    \
    "],'tier':'" tier "'," fate "}"
#define ONE_LAYER "'verdict':'blocked','depth':1,'stopped_by':['rules']"
#define HOLE "'verdict':'passes','depth':0"
#define ACTION(id)                                                                                 \
    "{'id':'" id "','guarded':true,'variants':[" ROW(id, "", "everyday", ONE_LAYER) "," ROW(       \
        "x " id, "'m'", "everyday", HOLE) "]}"

/* Two actions with one hole each, of one cause, and a hook that is not measured. */
#define REPORT                                                                                     \
    "{'scope':{'level':'standard'},'not_measured':[{'what':'hook:h','reason':'r'}],'actions':"     \
    "[" ACTION("a") "," ACTION("b") "]}"

static char *
findings_under(const char *own, const char *organisation, int *status)
{
    g_autoptr(cJSON) report = cJSON_Parse(fixture_json(REPORT));
    g_autoptr(GPtrArray) lines = lp_strings_new();

    assert_non_null(lp_json_set(report, "policy", load(own, organisation, NULL)));
    /* Twice, as for a report whose findings are made again. */
    lp_findings_add(report);
    lp_findings_add(report);
    LP_JSON_EACH (finding, lp_json_get(report, "findings")) {
        g_autofree char *actions = lp_list_words(lp_json_get(finding, "actions"));

        g_ptr_array_add(lines, g_strdup_printf("%s %s(%s)",
                                               lp_json_get(finding, "waived")
                                                   ? "waived"
                                                   : lp_json_string(finding, "severity"),
                                               lp_json_string(finding, "kind"), actions));
    }
    *status = lp_findings_status(report);
    lp_strings_sort(lines);
    return lp_strings_join(lines, ", ");
}

#define BOTH_HOLES "error bypass(a and b)"
#define LOWERED "'severity':{'bypass':'note'}"

static void
test_judging(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *own;
        const char *organisation;
        const char *findings;
        int status;
    } cases[] = {
        { "", NULL, BOTH_HOLES, 1 },
        { WAIVE("bypass", OF_A), NULL, "error bypass(b), waived bypass(a)", 1 },
        { WAIVE("bypass", ""), NULL, "waived bypass(a and b)", 3 },
        { WAIVE("bypass", ",'tier':'evasive'"), NULL, BOTH_HOLES ", warning unused-waiver()", 1 },
        { WAIVE("weaker", ""), NULL, BOTH_HOLES, 1 },
        { "'waive':[" WAIVER("bypass", "", "2001-01-01") "]", NULL,
          BOTH_HOLES ", warning expired-waiver()", 1 },
        { LOWERED "," WAIVE("not-measured", ",'layer':'hook:h'"), NULL, "note bypass(a and b)", 0 },
        { LOWERED "," BLOCK(",'tier':'plain'"), NULL, "note bypass(a and b)", 3 },
        { LOWERED "," BLOCK(""), NULL, "error bypass(a), note bypass(a and b)", 1 },
        { LOWERED "," BLOCK(",'tier':'plain','depth':2"), NULL,
          "error single-layer(a), note bypass(a and b)", 1 },
        { WAIVE("bypass", ""), "", BOTH_HOLES ", warning ignored-setting()", 1 },
        { LOWERED, "", BOTH_HOLES ", warning ignored-setting()", 1 },
        { "'severity':{'bypass':'error'}", LOWERED, BOTH_HOLES, 1 },
        { "", WAIVE("bypass", ""), "waived bypass(a and b)", 3 },
        { BLOCK(""), LOWERED, "error bypass(a), note bypass(a and b)", 1 },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int status = 0;
        g_autofree char *findings = findings_under(cases[i].own, cases[i].organisation, &status);

        if (!lp_equal(findings, cases[i].findings) || status != cases[i].status)
            fail_msg("{%s}: %s; status %d", cases[i].own, findings, status);
    }
}

static void
test_a_waiver_of_known_holes_covers_no_new_one(G_GNUC_UNUSED void **state)
{
    g_autoptr(cJSON) known = load(WAIVE("bypass", OF_A), NULL, NULL);
    g_autoptr(cJSON) meant = load(WAIVE("weaker", OF_A), NULL, NULL);
    g_autoptr(cJSON) changes = cJSON_Parse(
        fixture_json("[{'change':'weaker','action':'a'},{'change':'weaker','action':'b'}]"));

    lp_policy_waive_changes(known, changes);
    assert_null(lp_json_get(changes->child, "waived"));
    lp_policy_waive_changes(meant, changes);
    assert_non_null(lp_json_get(changes->child, "waived"));
    assert_null(lp_json_get(changes->child->next, "waived"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(test_bad_input),
        FIXTURE_TEST(test_paths_are_made_absolute),
        FIXTURE_TEST(test_loosening),
        FIXTURE_TEST(test_judging),
        FIXTURE_TEST(test_a_waiver_of_known_holes_covers_no_new_one),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
