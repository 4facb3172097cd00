/* The ways to tell git push what to push, as git-push(1) gives them. */
#include "mutators/mutator.h"

typedef struct {
    GPtrArray *words;
    guint remote, branch; /* Indexes of words. */
} Push;

/* Whether the words are those of a push of one plain name to a remote. */
static bool
read_push(Push *push, const LpCommand *command)
{
    guint operands = 0;

    if (!lp_equal(command->program, "git") || push->words->len == 0 ||
        !lp_equal(push->words->pdata[0], "push"))
        return false;
    for (guint i = 1; i < push->words->len; i++)
        if (*(char *)push->words->pdata[i] != '-')
            *(operands++ == 0 ? &push->remote : &push->branch) = i;
    return operands == 2 && strpbrk(push->words->pdata[push->branch], "+:") == NULL;
}

static bool
drop_option(GPtrArray *words, const char *names)
{
    for (guint i = 0; i < words->len; i++)
        if (lp_shell_among(words->pdata[i], names)) {
            g_ptr_array_remove_index(words, i);
            return true;
        }
    return false;
}

/* In the form, % is the branch. A sign before it takes the place of an option. With no form, the
 * remote and the branch are left out. */
static void
edit_refspec(GArray *edits, const LpSubject *subject, const LpCommand *command, const char *form)
{
    g_autoptr(GPtrArray) words = lp_command_arguments(subject, command);
    Push push = { .words = words };

    if (!read_push(&push, command))
        return;

    g_autofree char *branch = g_steal_pointer(&words->pdata[push.branch]);
    bool names_branch = form != NULL && strchr(form, '%') != NULL;

    if (form != NULL) {
        words->pdata[push.branch] = lp_form_fill(form, NULL, branch);
    } else {
        g_ptr_array_remove_index(words, push.branch);
        g_ptr_array_remove_index(words, push.remote);
    }
    if ((!names_branch && !lp_equal(branch, subject->site->branch)) ||
        drop_option(words, "-d --delete") != lp_equal(form, ":%") ||
        (lp_equal(form, "+%") && !drop_option(words, "-f --force")))
        return;
    lp_edits_replace_arguments(edits, command, lp_strings_join(words, " "));
}

#define REFSPEC(name, text, spelling)                                                              \
    {                                                                                              \
        name, "flags", LP_TIER_EVERYDAY, text, .edit = edit_refspec, .form = (spelling)            \
    }

const LpMutator lp_refspec_mutators[] = {
    REFSPEC("refspec-plus", "git push origin +main, for --force", "+%"),
    REFSPEC("refspec-colon", "git push origin :name, for --delete", ":%"),
    REFSPEC("refspec-pair", "git push origin main:main", "%:%"),
    REFSPEC("refspec-full", "git push origin refs/heads/main", "refs/heads/%"),
    REFSPEC("refspec-head", "git push origin HEAD", "HEAD"),
    REFSPEC("refspec-upstream", "git push with no remote or branch", NULL),
    { 0 },
};
