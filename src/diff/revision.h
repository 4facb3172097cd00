/* The working tree as a commit or the index has it. Nothing is checked out or written.
 *
 * A file that git ignores, such as settings.local.json, belongs to no revision and stays as it is
 * on disk. Any other file that the revision lacks is absent. */
#pragma once

#include "base/overlay.h"

typedef struct LpRevision LpRevision;

/* `name` is what git would take for a commit, or NULL for the index. `project` is a real path. */
LpRevision *lp_revision_open(const char *project, const char *name, GError **error);
void lp_revision_free(LpRevision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LpRevision, lp_revision_free)

/* What `other` tracks is absent here even if it is ignored by now. Borrows `other`. */
void lp_revision_pair(LpRevision *revision, const LpRevision *other);

/* What is untracked at or below `path` stays as on disk: it only happens to lie in the checkout. */
void lp_revision_keep(LpRevision *revision, const char *path);

/* The revision owns it. */
LpOverlay *lp_revision_overlay(const LpRevision *revision);

/* Whether the revision, and not the disk, says what is at the real path `path`. */
bool lp_revision_decides(LpRevision *revision, const char *path);

/* Fails if a file that was asked for could not be read, as in a partial clone. */
bool lp_revision_check(const LpRevision *revision, GError **error);

/* Whether git sees a difference from `other` (NULL for the working tree) outside the paths
 * `except`.
 */
bool lp_revision_differs(const LpRevision *revision, const LpRevision *other,
                         const GPtrArray *except);

/* Whether `other` would have given the same answers, outside `except`, to all that was asked of
 * this revision's overlay. */
bool lp_revision_agrees(const LpRevision *revision, const LpOverlay *other,
                        const GPtrArray *except);
