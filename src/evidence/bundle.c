#include "evidence/bundle.h"

#include "evidence/signature.h"
#include "evidence/verify.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Files in memory: a name to its GBytes. */
static GHashTable *
render(const cJSON *report, LpLanguage language)
{
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);

    for (const LpFormat *format = lp_formats; format->name != NULL; format++)
        g_hash_table_insert(files, (char *)format->file, lp_format_write(format, report, language));
    return files;
}

static void
add_resource(cJSON *list, const char *name, const char *digest)
{
    cJSON *resource = lp_json_push(list);

    lp_json_set_text(resource, "name", name);
    lp_json_set_text(cJSON_AddObjectToObject(resource, "digest"), "sha256", digest);
}

static void
describe_predicate(const cJSON *report, cJSON *predicate)
{
    LpView view = lp_view_new(report, LP_ENGLISH);
    g_autoptr(cJSON) shown = view.json;
    const char *client = lp_json_string(lp_json_get(report, "client"), "sha256");
    cJSON *inputs = cJSON_AddArrayToObject(predicate, "inputs");

    LP_JSON_EACH (input, lp_json_get(shown, "inputs"))
        add_resource(inputs, lp_json_string(input, "name"), lp_json_string(input, "sha256"));
    if (client != NULL)
        add_resource(inputs, "claude", client);
    cJSON_AddNumberToObject(predicate, "exit_status", lp_findings_status(report));
    lp_json_set(predicate, "scope", cJSON_DetachItemFromObjectCaseSensitive(shown, "statements"));
}

static GBytes *
make_statement(const cJSON *report, GHashTable *files, bool is_signed)
{
    g_autoptr(cJSON) statement =
        lp_skeleton("{'_type':'" LP_STATEMENT_TYPE
                    "','subject':[],'predicateType':'" LP_PREDICATE_TYPE "','predicate':{}}");
    GString *text = g_string_new(NULL);

    for (const LpFormat *format = lp_formats; format->name != NULL; format++) {
        g_autofree char *digest = g_compute_checksum_for_bytes(
            G_CHECKSUM_SHA256, g_hash_table_lookup(files, format->file));

        add_resource(lp_json_get(statement, "subject"), format->file, digest);
    }
    cJSON_AddBoolToObject(lp_json_get(statement, "predicate"), "signed", is_signed);
    describe_predicate(report, lp_json_get(statement, "predicate"));
    lp_write_json(text, statement, true);
    return g_string_free_to_bytes(text);
}

GBytes *
lp_bundle_statement(const cJSON *report, LpLanguage language)
{
    g_autoptr(GHashTable) files = render(report, language);

    return make_statement(report, files, false);
}

/* With links followed, so that the folder is replaced and a link to it is not. */
static char *
resolve(const char *folder)
{
    char *real = realpath(folder, NULL);

    return real != NULL ? real : g_canonicalize_filename(folder, NULL);
}

static bool
fail_with_errno(const char *folder, GError **error)
{
    return lp_fail(error, LP_ERROR_INPUT, "--out %s: %s", folder, g_strerror(errno));
}

static bool
check_parent(const char *folder, const char *path, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);

    if (access(parent, W_OK | X_OK) == 0)
        return true;
    if (errno == ENOENT)
        return check_parent(folder, parent, error);
    return lp_fail(error, LP_ERROR_INPUT, "--out %s: can't write in %s: %s", folder, parent,
                   g_strerror(errno));
}

/* A file that is missing is no loss, but one that was added or edited is somebody's work. */
static bool
check_contents(const char *folder, GError **error)
{
    g_autoptr(cJSON) result = lp_verify(folder, NULL, NULL, error);

    LP_JSON_EACH (problem, lp_json_get(result, "problems"))
        if (!lp_is(problem, "kind", "missing"))
            return lp_fail(error, LP_ERROR_INPUT,
                           "--out %s: would lose %s, which %s. Name a new or empty folder", folder,
                           lp_json_string(problem, "file"), lp_json_string(problem, "message"));
    return result != NULL;
}

static bool
check_folder(const char *folder, GError **error)
{
    g_autofree char *path = resolve(folder);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *current = resolve(".");
    GStatBuf own;
    GStatBuf above;

    if (lstat(path, &own) != 0)
        return errno == ENOENT ? check_parent(folder, path, error) : fail_with_errno(folder, error);
    if (!S_ISDIR(own.st_mode))
        return lp_fail(error, LP_ERROR_INPUT, "--out %s: not a folder", folder);
    if (lp_equal(path, current) || (stat(parent, &above) == 0 && above.st_dev != own.st_dev))
        return lp_fail(
            error, LP_ERROR_INPUT,
            "--out %s: the current folder or a mount point can't be replaced in one step. "
            "Name a folder inside it",
            folder);
    return check_contents(folder, error) && check_parent(folder, path, error);
}

bool
lp_bundle_check(const LpBundleOptions *options, GError **error)
{
    return check_folder(options->folder, error) &&
           (options->key == NULL || lp_signature_check_key(options->key, error));
}

static void
remove_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    g_unlink(path);
}

/* Only by name, so that a file which arrived after the check is never lost. */
static void
remove_bundle(const char *folder)
{
    for (const LpFormat *format = lp_formats; format->name != NULL; format++)
        remove_file(folder, format->file);
    remove_file(folder, LP_STATEMENT_FILE);
    remove_file(folder, LP_SIGNATURE_FILE);
    g_rmdir(folder);
}

static bool
write_files(const char *folder, GHashTable *files, GError **error)
{
    GHashTableIter each;
    void *name = NULL;
    void *bytes = NULL;

    for (g_hash_table_iter_init(&each, files); g_hash_table_iter_next(&each, &name, &bytes);) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (!g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                      (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_DURABLE,
                                      0666, error))
            return false;
    }
    return true;
}

/* Two renames, since network file systems cannot exchange folders in one. */
static bool
move_into_place(const char *draft, const char *path)
{
    g_autofree char *aside = g_strconcat(draft, "-old", NULL);
    GStatBuf old;

    if (stat(path, &old) != 0)
        return g_rename(draft, path) == 0;
    if (g_chmod(draft, (int)(old.st_mode & ALLPERMS)) != 0 || g_rename(path, aside) != 0)
        return false;
    if (g_rename(draft, path) != 0) {
        g_rename(aside, path);
        return false;
    }
    remove_bundle(aside);
    return true;
}

static bool
publish(const char *folder, GHashTable *files, GError **error)
{
    g_autofree char *path = resolve(folder);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(parent, ".layerproof-XXXXXX", NULL);

    if (g_mkdir_with_parents(parent, 0777) != 0 || g_mkdtemp_full(draft, 0777) == NULL)
        return fail_with_errno(folder, error);
    if (write_files(draft, files, error) && check_folder(folder, error) &&
        (move_into_place(draft, path) || fail_with_errno(folder, error)))
        return true;
    remove_bundle(draft);
    return false;
}

bool
lp_bundle_write(const cJSON *report, const LpBundleOptions *options, GError **error)
{
    g_autoptr(GHashTable) files = render(report, options->language);
    GBytes *statement = make_statement(report, files, options->key != NULL);

    g_hash_table_insert(files, LP_STATEMENT_FILE, statement);
    if (options->key != NULL) {
        GBytes *signature = lp_signature_make(statement, options->key, error);

        if (signature == NULL)
            return false;
        g_hash_table_insert(files, LP_SIGNATURE_FILE, signature);
    }
    return publish(options->folder, files, error);
}
