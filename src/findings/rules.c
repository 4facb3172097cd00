/* Rules and settings that do not do what they say: dead-rule, classifier-skipped, ignored-setting.
 */
#include "findings/parts.h"

static cJSON *
about_rule(cJSON *finding, const cJSON *rule)
{
    lp_json_set_text(finding, "rule", lp_json_string(rule, "rule"));
    lp_finding_place(finding, rule);
    return finding;
}

static void
add_dead(cJSON *report, const cJSON *rule)
{
    const char *text = lp_json_string(rule, "rule");
    const char *correction = lp_json_string(rule, "correction");
    const cJSON *action =
        lp_find(lp_json_get(report, "actions"), "id", lp_json_string(rule, "action"));
    const cJSON *plain = lp_json_first(lp_json_get(action, "variants"));
    g_autofree char *call = lp_call_text(plain);
    cJSON *finding = lp_finding_new(
        report, "dead-rule", "error", text, "`%s` stops nothing that it names, such as `%s`.%s",
        text, call, lp_is(plain, "verdict", "blocked") ? " Something else stops that call." : "");

    lp_finding_list(about_rule(finding, rule), "layers", "rules");
    lp_finding_example(finding, lp_json_string(rule, "action"), plain);
    lp_json_set_text(finding, "correction", correction);
    if (correction != NULL)
        lp_finding_remedy(finding, "Write `%s`, which the client was seen to obey.", correction);
    else
        lp_finding_remedy(
            finding,
            "No other spelling that we tried works. Remove the rule, or stop this with a hook.");
}

static void
add_skipped(cJSON *report, const cJSON *rule)
{
    const cJSON *example = lp_json_get(rule, "skips_classifier");
    const char *text = lp_json_string(rule, "rule");
    g_autofree char *call = lp_call_text(example);
    cJSON *finding = lp_finding_new(
        report, "classifier-skipped", "warning", text,
        "In auto mode the allow rule `%s` lets `%s` run without the classifier.", text, call);

    lp_finding_example(about_rule(finding, rule), lp_json_string(example, "action"), example);
    lp_finding_remedy(
        finding,
        "Narrow the rule to the commands that you mean, or add a deny or ask rule for this one.");
}

static void
add_rule_findings(cJSON *report, const cJSON *rule)
{
    const char *text = lp_json_string(rule, "rule");

    if (lp_is(rule, "state", "dead"))
        add_dead(report, rule);
    if (lp_json_get(rule, "skips_classifier") != NULL)
        add_skipped(report, rule);
    if (lp_is(rule, "state", "shadowed"))
        about_rule(lp_finding_new(report, "shadowed-rule", "note", text,
                                  "`%s` stopped nothing that `%s` does not stop too.", text,
                                  lp_json_string(rule, "shadowed_by")),
                   rule);
    if (lp_json_true(rule, "off_in_auto_mode"))
        lp_finding_remedy(
            about_rule(lp_finding_new(report, "ignored-setting", "warning", text,
                                      "Auto mode drops the allow rule `%s` as too broad.", text),
                       rule),
            "Allow the particular commands that you run.");
}

static void
add_inactive(cJSON *report)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);

    LP_JSON_EACH (rule, lp_json_get(report, "rules")) {
        const char *source = lp_json_string(rule, "source");

        if (lp_is(rule, "state", "inactive") && g_hash_table_add(files, (char *)source))
            lp_finding_remedy(
                about_rule(lp_finding_new(report, "ignored-setting", "warning", source,
                                          "The rules in %s have no effect: the managed settings "
                                          "have allowManagedPermissionRulesOnly.",
                                          source),
                           rule),
                "Move those that you need into the managed settings.");
    }
}

void
lp_find_rule_faults(cJSON *report)
{
    LP_JSON_EACH (rule, lp_json_get(report, "rules"))
        add_rule_findings(report, rule);
    add_inactive(report);
    LP_JSON_EACH (entry, lp_json_get(report, "ignored")) {
        const char *setting = lp_json_string(entry, "setting");
        cJSON *finding = lp_finding_new(
            report, "ignored-setting", "warning", setting, "%s has no effect in %s: %s.", setting,
            lp_json_string(entry, "source"), lp_json_string(entry, "reason"));

        lp_finding_place(finding, entry);
        lp_finding_remedy(finding,
                          "Move it to a file from which the client reads it, or remove it.");
    }
}
