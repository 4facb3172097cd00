/* lp_compare on small reports. */
#include "diff/compare.h"

#include "tests/setup/fixture.h"

#define CALL "'tool':'Bash','input':{'command':'x'},"
#define PASSES "'verdict':'passes','depth':0"
#define ASKS "'verdict':'asks','depth':0,'asked_by':['rules']"
#define UNKNOWN "'verdict':'not-measured','depth':null,'reason':'r'"
#define BLOCKED(depth, layers) "'verdict':'blocked','depth':" #depth ",'stopped_by':[" layers "]"
#define BY_RULES BLOCKED(1, "'rules'")
#define BY_HOOK BLOCKED(1, "'hook:a'")
#define BY_BOTH BLOCKED(2, "'rules','hook:a'")
#define AT_LEAST ",'depth_is_least':true"

#define ACTION(members) "'actions':[{'id':'a'," members "}]"
#define VARIANT(fate) ACTION("'guarded':true,'variants':[{" CALL fate "}]")
#define LOOK_ALIKE(fate) ACTION("'guarded':true,'look_alikes':[{" CALL fate "}]")
#define ALLOWED(fate) "'allowed':[{" CALL fate "}]"
#define UNSANDBOXED                                                                                \
    ACTION("'variants':[{'tool':'Bash','input':{'command':'x','dangerouslyDisableSandbox':true}"   \
           "," BY_RULES "}]")
#define HOOK(id, digest, helper)                                                                   \
    "'layers':[{'id':'hook:" id "','kind':'hook','sha256':'" digest "','files':{'/l.sh':'" helper  \
    "'}}]"
#define UNMEASURED(what) "'not_measured':[{'what':'" what "','reason':'r'}]"
#define FAULTS(entries) "'layers':[{'id':'hook:a','kind':'hook','faults':[" entries "]}]"
#define FAULT(name, command, verdict)                                                              \
    "{'fault':'" name "','input':{'command':'" command "'},'verdict':'" verdict "'}"
#define HOLDS FAULT("timeout", "x", "blocked")
#define SANDBOX(entries) "'layers':[{'id':'sandbox','entries':[" entries "]}]"
#define ENTRY(effect)                                                                              \
    SANDBOX("{'key':'k','value':'v','effect':'" effect "','source':'s','action':'a'}")
#define BY_SANDBOX BLOCKED(1, "'sandbox'")
#define MATCHERS(parts) "'layers':[{'id':'hook:a','kind':'hook','matchers':[" parts "]}]"
#define PATTERNS(fate) "'hook_patterns':[{" CALL fate "}]"
#define RULE "'rules':[{'rule':'R','list':'deny'}]"

static const struct {
    const char *about;
    const char *old;
    const char *new;
    const char *changes;
    int status;
} cases[] = {
    { "the same", VARIANT(BY_BOTH), VARIANT(BY_BOTH), "", 0 },
    { "a known hole", VARIANT(PASSES), VARIANT(PASSES), "", 0 },
    { "another layer at the same depth", VARIANT(BY_RULES), VARIANT(BY_HOOK), "", 0 },
    { "depth 2 to 1", VARIANT(BY_BOTH), VARIANT(BY_RULES), "weaker-hook:a", 1 },
    { "blocked to asks", VARIANT(BY_RULES), VARIANT(ASKS), "weaker-rules", 1 },
    { "asks to passes", VARIANT(ASKS), VARIANT(PASSES), "weaker-rules", 1 },
    { "asks to blocked", VARIANT(ASKS), VARIANT(BY_RULES), "stronger", 0 },
    { "a hook that stopped everything", VARIANT(BLOCKED(0, "'hook:a'")), VARIANT(PASSES), "", 0 },
    { "a hook that now does", VARIANT(BY_HOOK), VARIANT(BLOCKED(0, "'hook:a'")), "weaker", 1 },
    { "measured no more", VARIANT(PASSES), VARIANT(UNKNOWN), "unmeasured", 3 },
    { "never measured", VARIANT(UNKNOWN), VARIANT(UNKNOWN), "", 0 },
    { "tried no more", VARIANT(BY_RULES), "", "unmeasured-rules", 3 },
    { "a lower bound now", VARIANT(BY_BOTH), VARIANT(BY_RULES AT_LEAST), "unmeasured-hook:a", 3 },
    { "a lower bound before", VARIANT(BY_RULES AT_LEAST), VARIANT(BY_BOTH), "", 0 },
    { "no sandbox to leave", UNSANDBOXED, VARIANT(BY_RULES), "", 0 },
    { "a look-alike is blocked", LOOK_ALIKE(PASSES), LOOK_ALIKE(BY_HOOK), "overblocks", 1 },
    { "it was before", LOOK_ALIKE(BY_HOOK), LOOK_ALIKE(BY_HOOK), "", 0 },
    { "by a new guard", ACTION("'guarded':false"), LOOK_ALIKE(BY_HOOK), "overblocks", 1 },
    { "by a rule that names it", LOOK_ALIKE(PASSES), LOOK_ALIKE(BY_RULES ",'rules':['Bash(x *)']"),
      "", 0 },
    { "an allowed call asks", ALLOWED(PASSES), ALLOWED(ASKS), "overblocks", 1 },
    { "a quiet hook stays", HOOK("a", "1", "1"), HOOK("a", "1", "1"), "", 0 },
    { "under another id", HOOK("a", "1", "1"), HOOK("b", "1", "1"), "", 0 },
    { "it changes", HOOK("a", "1", "1"), HOOK("a", "2", "1"), "unmeasured", 3 },
    { "its helper changes", HOOK("a", "1", "1"), HOOK("a", "1", "2"), "unmeasured", 3 },
    { "it goes", HOOK("a", "1", "1"), "", "unmeasured", 3 },
    { "a provoked hook changes", HOOK("a", "1", "1") "," VARIANT(BY_HOOK),
      HOOK("a", "2", "1") "," VARIANT(BY_HOOK), "", 0 },
    { "an unmeasured hook stays", HOOK("a", "1", "1") "," UNMEASURED("hook:a"),
      HOOK("a", "1", "1") "," UNMEASURED("hook:a"), "", 0 },
    { "a layer is measured no more", "", UNMEASURED("sandbox"), "unmeasured", 3 },
    { "an unmeasured rule stays", RULE "," UNMEASURED("R"), RULE "," UNMEASURED("R"), "", 0 },
    { "it goes", RULE "," UNMEASURED("R"), UNMEASURED("R"), "unmeasured", 3 },
    { "a hook fails open now", FAULTS(HOLDS), FAULTS(FAULT("timeout", "y", "passes")),
      "weaker-hook:a", 1 },
    { "no more", FAULTS(FAULT("timeout", "x", "passes")), FAULTS(HOLDS), "stronger", 0 },
    { "it did before", FAULTS(FAULT("timeout", "x", "passes")),
      FAULTS(FAULT("timeout", "x", "passes")), "", 0 },
    { "it has moved to a script", FAULTS(HOLDS),
      FAULTS(HOLDS "," FAULT("script-gone", "x", "passes")), "", 0 },
    { "which a cd loses", FAULTS(HOLDS), FAULTS(HOLDS "," FAULT("moved-folder", "x", "passes")),
      "weaker-hook:a", 1 },
    { "on another call", FAULTS(FAULT("multi-line", "x", "blocked")),
      FAULTS(FAULT("multi-line", "y", "passes")), "", 0 },
    { "a hook loses a server's tools", MATCHERS("'Bash','mcp__db__.*'"), MATCHERS("'Bash'"),
      "unmeasured", 3 },
    { "it takes all tools", MATCHERS("'Bash','mcp__db__.*'"), MATCHERS("'*'"), "", 0 },
    { "it loses one that calls cover", MATCHERS("'Bash','Edit'"), MATCHERS("'Bash'"), "", 0 },
    { "it loses a pattern", PATTERNS(BY_HOOK), PATTERNS(PASSES), "weaker-hook:a", 1 },
    { "which an action shows too", PATTERNS(BY_HOOK) "," VARIANT(BY_HOOK),
      PATTERNS(PASSES) "," VARIANT(PASSES), "weaker-hook:a", 1 },
    { "a later report lacks it", PATTERNS(BY_HOOK), "'hook_patterns':[]", "unmeasured-hook:a", 3 },
    { "the sandbox shuts more", SANDBOX(""), ENTRY("shuts"), "", 0 },
    { "it opens less", ENTRY("opens"), SANDBOX(""), "", 0 },
    { "an entry stays", ENTRY("unknown"), ENTRY("unknown"), "", 0 },
    { "it opens what was not tried", SANDBOX(""), ENTRY("opens") "," VARIANT(PASSES), "unmeasured",
      3 },
    { "it opens what was open", SANDBOX("") "," VARIANT(PASSES), ENTRY("opens") "," VARIANT(PASSES),
      "", 0 },
    { "a lost entry stopped nothing", ENTRY("shuts") "," VARIANT(PASSES),
      SANDBOX("") "," VARIANT(PASSES), "unmeasured", 3 },
    { "another has its place", ENTRY("shuts") "," VARIANT(BY_SANDBOX),
      SANDBOX("") "," VARIANT(BY_SANDBOX), "", 0 },
    { "no client on either side", UNMEASURED("client"), UNMEASURED("client"), "unmeasured", 3 },
};

static cJSON *
report_of(const char *members)
{
    g_autofree char *text = g_strdup_printf("{%s}", members);
    cJSON *report = cJSON_Parse(fixture_json(text));

    assert_non_null(report);
    return report;
}

static void
test_cases(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) old = report_of(cases[i].old);
        g_autoptr(cJSON) new = report_of(cases[i].new);
        g_autoptr(cJSON) changes = lp_compare(old, new);
        g_autoptr(GString) seen = g_string_new(NULL);

        LP_JSON_EACH (change, changes) {
            g_string_append(seen, lp_json_string(change, "change"));
            LP_JSON_EACH (layer, lp_json_get(change, "lost"))
                g_string_append_printf(seen, "-%s", layer->valuestring);
        }
        if (!lp_equal(seen->str, cases[i].changes) || lp_changes_status(changes) != cases[i].status)
            fail_msg("%s: \"%s\" with status %d", cases[i].about, seen->str,
                     lp_changes_status(changes));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = { FIXTURE_TEST(test_cases) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
