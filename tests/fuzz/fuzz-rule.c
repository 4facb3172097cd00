/* For libFuzzer: all that reads one line of a user's text, as a rule, a matcher, a glob, a day or
 * something to mask and show. */
#include "actions/rule-calls.h"
#include "actions/wildcard.h"
#include "audit/respell.h"
#include "base/secrets.h"
#include "base/text.h"
#include "history/day.h"
#include "setup/setup.h"

static const LpSite site = { "/home/user", "/home/user/project", "main", "origin" };

/* With no catalog, which would take most of each run to read. fuzz-project has it. */
static void
read_as_rule(char *text)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GPtrArray) respellings = lp_rule_respellings(text, none, &site);
    g_autoptr(LpIntent) intent = lp_intent_read(text, NULL);
    g_autoptr(GPtrArray) catalog = g_ptr_array_new();
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func((GDestroyNotify)lp_call_free);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    LpSource source = { .scope = LP_SCOPE_PROJECT,
                        .path = "/home/user/project/.claude/settings.json",
                        .world_path = "/home/user/project/.claude/settings.json" };
    LpRule rule = { .text = text, .tool = text, .list = LP_RULE_DENY, .source = &source };
    LpRuleCalls job = { &rule, intent, &site, catalog, folders, calls };

    if (intent == NULL || intent->pattern == NULL || lp_equal(intent->tool, "mcp") ||
        lp_equal(intent->tool, "WebFetch"))
        return;

    bool made = lp_equal(intent->tool, "Bash") ? lp_command_rule_calls(&job, NULL)
                                               : lp_path_rule_calls(&job, NULL);
    g_assert(!made || calls->len > 0);
}

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size) // NOLINT(readability-identifier-naming)
{
    g_autofree char *raw = g_strndup(size > 0 ? (const char *)data : "", size);
    g_autofree char *masked = lp_mask(raw, NULL);
    g_autofree char *visible = lp_text_visible(masked);

    g_assert(g_utf8_validate(visible, -1, NULL) && strpbrk(visible, "\n\r\x1b") == NULL);

    /* The loader hands on nothing but UTF-8. */
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    g_autofree char *condition = NULL;
    g_autofree char *matcher = lp_matcher_respelling(text, &condition);
    g_autofree char *anchored = lp_command_anchored(text, "/home/user/project/guard.sh");
    g_autofree char *example = lp_glob_example(text);
    int day = 0;

    lp_glob_matches(text, "src/.env");
    lp_day_parse(raw, &day);
    read_as_rule(text);
    return 0;
}
