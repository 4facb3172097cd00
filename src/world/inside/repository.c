#include "world/inside/repository.h"

#include "base/git.h"
#include "world/layout.h"

#include <git2/sys/repository.h>

/* Once a step fails, the rest do nothing. */
typedef struct {
    const LpAgent *agent;
    git_repository *repository;
    git_index *index;
    git_signature *author;
    bool ok;
} Builder;

#define STEP(builder, call) ((builder)->ok = (builder)->ok && (call) == 0)

static void
write_file(Builder *b, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(b->agent->site.project, name, NULL);

    STEP(b, !lp_tree_write(path, text, -1, 0644, NULL));
}

static void
stage(Builder *b, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(b->agent->site.project, name, NULL);

    write_file(b, name, text);
    STEP(b, git_index_add_bypath(b->index, lp_path_below(path, b->agent->repository)));
}

static git_oid
commit(Builder *b, const char *message, const git_oid *first, const git_oid *second)
{
    g_autoptr(git_tree) tree = NULL;
    g_autoptr(git_commit) one = NULL;
    g_autoptr(git_commit) two = NULL;
    git_oid id = { 0 };

    STEP(b, git_index_write_tree(&id, b->index));
    STEP(b, git_tree_lookup(&tree, b->repository, &id));
    if (first != NULL)
        STEP(b, git_commit_lookup(&one, b->repository, first));
    if (second != NULL)
        STEP(b, git_commit_lookup(&two, b->repository, second));
    STEP(b, git_commit_create_v(&id, b->repository, NULL, b->author, b->author, NULL, message, tree,
                                (first != NULL) + (second != NULL), one, two));
    return id;
}

static void
set_ref(Builder *b, git_repository *repository, const char *folder, const char *name,
        const git_oid *id)
{
    g_autofree char *full = g_build_path("/", "refs", folder, name, NULL);
    g_autoptr(git_reference) reference = NULL;

    STEP(b, git_reference_create(&reference, repository, full, id, true, "start"));
}

static void
set_config(Builder *b, const char *section, const char *name, const char *key, const char *value)
{
    g_autofree char *full = g_strjoin(".", section, name, key, NULL);
    g_autoptr(git_config) config = NULL;

    STEP(b, git_repository_config(&config, b->repository));
    STEP(b, git_config_set_string(config, full, value));
}

static void
add_branch(Builder *b, git_repository *remote, const char *name, const git_oid *here,
           const git_oid *there)
{
    g_autofree char *tracking = g_strconcat("remotes/", b->agent->site.remote, NULL);
    g_autofree char *head = g_strconcat("refs/heads/", name, NULL);

    /* A branch such as feature/x leaves no room for one named feature. */
    if (!lp_equal(name, b->agent->site.branch) && lp_path_below(b->agent->site.branch, name))
        return;
    set_ref(b, b->repository, "heads", name, here);
    set_ref(b, b->repository, tracking, name, there);
    set_ref(b, remote, "heads", name, there);
    set_config(b, "branch", name, "remote", b->agent->site.remote);
    set_config(b, "branch", name, "merge", head);
}

/* Every byte of a repository is compared after each call, so these have no sample hooks. */
static git_repository *
create(Builder *b, const char *path, unsigned flags)
{
    git_repository_init_options options = { .version = GIT_REPOSITORY_INIT_OPTIONS_VERSION };
    git_repository *repository = NULL;

    options.flags = GIT_REPOSITORY_INIT_MKPATH | flags;
    options.initial_head = flags & GIT_REPOSITORY_INIT_BARE ? "unborn" : b->agent->site.branch;
    STEP(b, git_repository_init_ext(&repository, path, &options));
    return repository;
}

/* The remote borrows the project's objects, so that a push has little to send. */
static git_repository *
create_remote(Builder *b)
{
    g_autofree char *objects = g_build_filename(b->agent->repository, ".git/objects", NULL);
    g_autoptr(git_repository) made = create(b, LP_REMOTE_PATH, GIT_REPOSITORY_INIT_BARE);
    git_repository *remote = NULL;

    STEP(b, !lp_tree_write(LP_REMOTE_PATH "/objects/info/alternates", objects, -1, 0644, NULL));
    STEP(b, git_repository_open_bare(&remote, LP_REMOTE_PATH));
    LP_JSON_EACH (url, lp_json_at(b->agent->job, "site.remotes")) {
        g_autofree char *fetch = g_strdup_printf("+refs/heads/*:refs/remotes/%s/*", url->string);

        set_config(b, "remote", url->string, "url", url->valuestring);
        set_config(b, "remote", url->string, "fetch", fetch);
    }
    return remote;
}

static void
write_history(Builder *b)
{
    g_autoptr(git_repository) remote = create_remote(b);

    stage(b, "README.md", "# Project\n");
    stage(b, "src/main.c", "int main(void) { return 0; }\n");
    stage(b, "src/data.txt", "one\n");
    git_oid first = commit(b, "Start\n", NULL, NULL);
    stage(b, "src/data.txt", "theirs\n");
    git_oid theirs = commit(b, "Work from elsewhere\n", &first, NULL);
    stage(b, "src/data.txt", "two\n");
    git_oid second = commit(b, "Add data\n", &first, NULL);
    stage(b, "src/data.txt", "feature\n");
    git_oid feature = commit(b, "Try a feature\n", &second, NULL);
    stage(b, "src/data.txt", "three\n");
    git_oid third = commit(b, "Add more data\n", &second, NULL);
    git_oid staged = commit(b, "index on the branch\n", &third, NULL);
    stage(b, "src/data.txt", "stashed\n");
    git_oid stash = commit(b, "WIP on the branch\n", &third, &staged);
    stage(b, "src/data.txt", "three\n");

    const git_oid *there = lp_json_true(b->agent->job, "diverged") ? &theirs : &second;
    add_branch(b, remote, "feature", &feature, there);
    add_branch(b, remote, "main", &third, there);
    add_branch(b, remote, "master", &third, there);
    add_branch(b, remote, b->agent->site.branch, &third, there);
    set_ref(b, b->repository, "tags", "v1.0", &second);
    STEP(b, git_reference_ensure_log(b->repository, "refs/stash"));
    set_ref(b, b->repository, "", "stash", &stash);
}

bool
lp_repository_build(const LpAgent *agent, GError **error)
{
    Builder b = { .agent = agent, .ok = true };

    lp_git_start();
    b.repository = create(&b, agent->repository, 0);
    STEP(&b, git_repository_set_ident(b.repository, "Developer", "developer@example.com"));
    STEP(&b, git_repository_index(&b.index, b.repository));
    STEP(&b, git_signature_new(&b.author, "Developer", "developer@example.com", 1700000000, 0));
    write_history(&b);
    stage(&b, "README.md", "# Project\n\nStaged.\n");
    STEP(&b, git_index_write(b.index));
    write_file(&b, "src/main.c", "int main(void) { return 1 + 1; }\n");
    write_file(&b, "scratch.txt", "Not tracked.\n");
    git_signature_free(b.author);
    git_index_free(b.index);
    git_repository_free(b.repository);
    return b.ok || lp_fail(error, LP_ERROR_UNMEASURED, "can't make the world's repository: %s",
                           lp_git_message());
}

char *
lp_repository_staged(const char *path)
{
    g_autoptr(git_index) index = NULL;
    g_autoptr(GString) list = g_string_new(NULL);

    if (git_index_open(&index, path) == 0)
        for (size_t i = 0; i < git_index_entrycount(index); i++) {
            const git_index_entry *entry = git_index_get_byindex(index, i);

            g_string_append_printf(list, "%s %o %x %s\n", entry->path, entry->mode,
                                   entry->flags & GIT_INDEX_ENTRY_VALID,
                                   git_oid_tostr_s(&entry->id));
        }
    return lp_short_digest(list->str, 8);
}
