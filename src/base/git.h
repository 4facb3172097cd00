/* libgit2, with scope clean-up. */
#pragma once

#include "base/base.h"

#include <git2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_remote, git_remote_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

/* Call before any other use of libgit2; again does no harm. */
static inline void
lp_git_start(void)
{
    git_libgit2_init();
#ifdef LP_GIT_CHECKS_OWNER
    /* The check guards against a stranger's hooks and filters, which libgit2 never runs. With it,
     * root in a CI container could not read the branch of a checkout that another user owns. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
#endif
}

static inline const char *
lp_git_message(void)
{
    const git_error *last = git_error_last();

    return last != NULL ? last->message : "no cause given";
}
