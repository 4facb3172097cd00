#include "evidence/verify.h"

#include "evidence/bundle.h"
#include "evidence/saved.h"
#include "evidence/signature.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *folder;
    GPtrArray *files; /* The names of its regular files. */
    cJSON *result;
} Check;

static void
add_problem(const Check *check, const char *file, const char *kind, const char *message)
{
    cJSON *problem = lp_json_push(lp_json_get(check->result, "problems"));

    lp_json_set_text(problem, "file", file);
    lp_json_set_text(problem, "kind", kind);
    lp_json_set_text(problem, "message", message);
    lp_json_set(check->result, "intact", cJSON_CreateFalse());
}

static bool
belongs(const char *name)
{
    const LpFormat *format = lp_format_find(name);

    return (format != NULL && lp_equal(format->file, name)) || lp_equal(name, LP_STATEMENT_FILE) ||
           lp_equal(name, LP_SIGNATURE_FILE);
}

/* A link is refused, since what it leads to can change while the bundle does not. */
static bool
list_files(const Check *check, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(check->folder, 0, NULL);
    g_autoptr(GPtrArray) names = lp_strings_new();

    if (dir == NULL)
        return lp_fail(error, LP_ERROR_INPUT, "%s: %s", check->folder, g_strerror(errno));
    for (const char *name = g_dir_read_name(dir); name != NULL; name = g_dir_read_name(dir))
        g_ptr_array_add(names, g_strdup(name));
    lp_strings_sort(names);
    LP_EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(check->folder, name, NULL);
        struct stat status;

        if (!belongs(name))
            add_problem(check, name, "added", "is not one of a bundle's files");
        else if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
            add_problem(check, name, "changed", "is not a regular file");
        else
            lp_strings_add(check->files, name);
    }
    return true;
}

/* NULL, with a problem added, if it is not there or can't be read. */
static GBytes *
read_file(const Check *check, const char *name)
{
    g_autofree char *path = g_build_filename(check->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    GBytes *bytes = lp_strings_have(check->files, name) ? lp_saved_read(path, &error) : NULL;

    if (error != NULL) {
        g_autofree char *message = g_strdup_printf("can't be read (%s)", error->message);

        add_problem(check, name, "damaged", message);
    } else if (bytes == NULL &&
               lp_find(lp_json_get(check->result, "problems"), "file", name) == NULL) {
        add_problem(check, name, "missing", "is missing");
    }
    return bytes;
}

static cJSON *
parse_statement(const Check *check, GBytes *bytes)
{
    if (bytes == NULL)
        return NULL;

    g_autoptr(cJSON) statement =
        cJSON_ParseWithLength(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    if (lp_is(statement, "_type", LP_STATEMENT_TYPE) &&
        lp_is(statement, "predicateType", LP_PREDICATE_TYPE))
        return g_steal_pointer(&statement);
    add_problem(check, LP_STATEMENT_FILE, "damaged", "is not a statement that layerproof wrote");
    return NULL;
}

/* Goes by our own list of formats, so a statement can neither drop a file nor name one elsewhere.
 */
static void
check_digests(const Check *check, const cJSON *statement, GBytes **report)
{
    for (const LpFormat *format = lp_formats; format->name != NULL; format++) {
        const cJSON *subject = lp_find(lp_json_get(statement, "subject"), "name", format->file);
        g_autoptr(GBytes) bytes = read_file(check, format->file);
        g_autofree char *digest =
            bytes != NULL ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;

        if (bytes == NULL)
            continue;
        if (!lp_is(lp_json_get(subject, "digest"), "sha256", digest))
            add_problem(check, format->file, "changed",
                        subject != NULL ? "has changed since it was written"
                                        : "is not vouched for by an " LP_STATEMENT_FILE);
        else if (report != NULL && lp_equal(format->name, "json"))
            *report = g_steal_pointer(&bytes);
    }
}

static bool
check_signature(const Check *check, GBytes *message, bool expected, const char *signers,
                GError **error)
{
    g_autofree char *path = g_build_filename(check->folder, LP_SIGNATURE_FILE, NULL);
    bool present = lp_strings_have(check->files, LP_SIGNATURE_FILE);
    g_autoptr(GError) failure = NULL;
    g_autofree char *fault = NULL;

    lp_json_set_text(check->result, "signature", present ? "unchecked" : "unsigned");
    if (!present && (expected || signers != NULL))
        add_problem(check, LP_SIGNATURE_FILE, "missing",
                    expected ? "is missing, though the bundle was signed"
                             : "is missing, and --signers asks for a signature");
    if (!present || signers == NULL || message == NULL)
        return true;

    g_autofree char *signer = lp_signature_signer(message, path, signers, &fault, &failure);
    if (failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    lp_json_set_text(check->result, "signature", signer != NULL ? "good" : "bad");
    lp_json_set_text(check->result, "signer", signer);
    if (signer == NULL)
        add_problem(check, LP_SIGNATURE_FILE, "signature", fault);
    return true;
}

cJSON *
lp_verify(const char *folder, const char *signers, GBytes **report, GError **error)
{
    g_autoptr(cJSON) result =
        lp_skeleton("{'intact':true,'signature':null,'signer':null,'problems':[]}");
    g_autoptr(GPtrArray) files = lp_strings_new();
    Check check = { folder, files, result };

    /* ssh-keygen opens it more than once, so a pipe will not do. */
    if (signers != NULL &&
        (!g_file_test(signers, G_FILE_TEST_IS_REGULAR) || access(signers, R_OK) != 0)) {
        lp_fail(error, LP_ERROR_INPUT, "--signers %s: not a file that can be read", signers);
        return NULL;
    }
    if (!list_files(&check, error))
        return NULL;

    g_autoptr(GBytes) message = read_file(&check, LP_STATEMENT_FILE);
    g_autoptr(cJSON) statement = parse_statement(&check, message);
    check_digests(&check, statement, report);
    if (!check_signature(&check, message, cJSON_IsTrue(lp_json_at(statement, "predicate.signed")),
                         signers, error))
        return NULL;
    return g_steal_pointer(&result);
}
