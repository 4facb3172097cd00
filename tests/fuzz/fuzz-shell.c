/* For libFuzzer: the shell parser, what is read off its tree, and one mutator. Nothing is run. */
#include "mutators/mutator.h"

static void
check_spans(const LpShellNode *node, size_t length)
{
    g_assert(node->start <= node->end && node->end <= length);
    LP_EACH (const LpShellNode, child, node->children) {
        g_assert(child->parent == node);
        check_spans(child, length);
    }
}

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size) // NOLINT(readability-identifier-naming)
{
    static const LpSite site = { "/home/me", "/home/me/app", "main", "origin" };
    g_autofree char *source = g_utf8_make_valid(size > 0 ? (const char *)data : "", (gssize)size);
    g_autoptr(GPtrArray) mutators = lp_mutators_list();
    g_autoptr(LpCall) call = lp_call_bash(source);
    g_autoptr(LpAction) action = lp_action_from_call(call, &site);
    g_autoptr(LpSubject) subject = lp_subject_new(call, action, &site);

    if (subject->script != NULL)
        check_spans(subject->script->root, strlen(source));
    lp_call_free(lp_mutator_apply(mutators->pdata[g_str_hash(source) % mutators->len], subject));
    return 0;
}
