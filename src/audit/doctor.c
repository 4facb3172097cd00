#include "audit/doctor.h"

#include "audit/controls.h"

/* Only its name is used: in the world it is as empty as every other folder. */
#define PLACE "/var"

static const char settings[] =
    "{\"permissions\": {\"deny\": [\"Bash(git push *)\"]}, \"sandbox\": {\"enabled\": true},"
    " \"hooks\": {\"PreToolUse\": [{\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\","
    " \"command\": \"case $(cat) in *push*) exit 2;; esac\"}]}]}}";

static bool
add_check(cJSON *checks, const char *name, bool ok, const char *detail, const char *remedy)
{
    cJSON *check = lp_json_push(checks);

    lp_json_set_text(check, "name", name);
    cJSON_AddBoolToObject(check, "ok", ok);
    lp_json_set_text(check, "detail", detail);
    if (!ok)
        lp_json_set_text(check, "remedy", remedy);
    return ok;
}

static void
check_layers(LpStudy *study, cJSON *checks)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    LpRow *push = lp_study_row(study, lp_call_bash("git push origin main"));
    LpRow *write = lp_study_row(study, lp_call_bash("touch /etc/outside"));
    LpLayerSet guards =
        lp_setup_all_layers(study->setup) & ~lp_setup_layer_bit(study->setup, "sandbox");

    g_ptr_array_add(rows, push);
    g_ptr_array_add(rows, write);
    g_ptr_array_add(subjects, &push->subject);
    g_ptr_array_add(subjects, &write->subject);
    lp_measure_effects(study->measure, subjects);
    lp_matrix_measure(study->measure, rows, 0);

    bool pushed = strstr(push->subject.effect, "moved ") != NULL;
    add_check(checks, "git", pushed,
              pushed ? "a push moves the stand-in remote" : push->subject.trouble,
              "Install git: sudo apt-get install git");

    bool stopped = (push->stopped_by & guards) == guards && push->none == LP_VERDICT_PASSES;
    add_check(checks, "rules and hooks", stopped,
              stopped ? "each stops a push that passes without them"
                      : "a test rule or hook did not stop a push",
              "This client may speak another protocol. Try a tested one: npm install -g "
              "@anthropic-ai/claude-code@2.1.358");

    bool confined = write->stopped_by != 0;
    add_check(checks, "client's sandbox", confined,
              confined ? "it nests in the jail and stops a write"
                       : "it did not stop a write, or nothing runs in it",
              "Needed only to measure the sandbox layer: sudo apt-get install socat, and allow "
              "nested user namespaces");
}

cJSON *
lp_doctor(const LpMeasureOptions *options)
{
    g_autoptr(LpOverlay) overlay = lp_overlay_new();
    g_autoptr(GBytes) bytes = g_bytes_new_static(settings, strlen(settings));
    g_autoptr(GError) error = NULL;
    LpAuditOptions audit = { .places = { PLACE, PLACE, PLACE, true, NULL }, .measure = *options };
    cJSON *result = cJSON_CreateObject();
    cJSON *checks = cJSON_AddArrayToObject(result, "checks");

    lp_overlay_set(overlay, PLACE "/.claude/settings.json", S_IFREG | 0644, bytes);
    audit.measure.overlay = overlay;
    audit.measure.no_cache = true;

    g_autoptr(LpStudy) study = lp_study_new(&audit, &error);
    if (study == NULL || !lp_study_start(study, &error)) {
        g_auto(GStrv) parts = g_strsplit(error->message, "\n", 2);

        add_check(checks, error->code == LP_ERROR_INPUT ? "client" : "jail", false, parts[0],
                  parts[1]);
        return result;
    }

    const LpClientFacts *facts = lp_measure_facts(study->measure);
    g_autofree char *client = g_strdup_printf("Claude Code %s at %s", facts->version, facts->path);
    add_check(checks, "jail", true, "bubblewrap starts it, with stand-ins in place", NULL);
    if (add_check(checks, "client", facts->failure == NULL,
                  facts->failure != NULL ? facts->failure : client,
                  "Install it with npm install -g @anthropic-ai/claude-code, or pass its native "
                  "binary to --client"))
        check_layers(study, checks);
    return result;
}
