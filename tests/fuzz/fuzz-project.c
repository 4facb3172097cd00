/* For libFuzzer: the readers of a project's settings, policy, actions and mutators. */
#include "actions/catalog.h"
#include "mutators/pattern.h"
#include "policy/policy.h"
#include "setup/render.h"

/* It exists, as a project must, and holds none of these files. */
#define PROJECT "/proc"

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size) // NOLINT(readability-identifier-naming)
{
    static const char *const files[] = { PROJECT "/.claude/settings.json",
                                         PROJECT "/" LP_POLICY_FILE, PROJECT "/" LP_OWN_ACTIONS,
                                         PROJECT "/" LP_PATTERNS_FILE };
    static const LpSite site = { PROJECT, PROJECT, "main", "origin" };
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(LpOverlay) overlay = lp_overlay_new();
    LpAuditOptions options = { .places = { PROJECT, PROJECT, PROJECT, true, NULL },
                               .measure.overlay = overlay };

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        lp_overlay_set(overlay, files[i], S_IFREG | 0644, bytes);

    g_autoptr(cJSON) policy = lp_policy_load(&options, NULL);
    g_autoptr(GPtrArray) patterns = lp_patterns_load(PROJECT, overlay, NULL);
    g_autoptr(LpSetup) setup = lp_setup_load(&options.places, lp_overlay_read, overlay, NULL);
    if (setup == NULL)
        return 0;
    g_assert(setup->sources->len == 1);

    g_autoptr(cJSON) rendered = lp_setup_render_probe(setup);
    g_autoptr(LpActions) actions = lp_actions_gather_own(setup->rules, overlay, &site, NULL);
    return 0;
}
