#include "evidence/signature.h"

#include "evidence/saved.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define BEGIN "-----BEGIN SSH SIGNATURE-----\n"
#define END "-----END SSH SIGNATURE-----\n"
#define LINE_LENGTH 70
#define VERSION_ONE "SSHSIG\0\0\0\1"

typedef struct {
    bool succeeded;
    char *out;
    char *err;
} Answer;

static void
answer_clear(Answer *answer)
{
    g_free(answer->out);
    g_free(answer->err);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answer, answer_clear)

static void
take_input(void *fd)
{
    dup2(GPOINTER_TO_INT(fd), STDIN_FILENO);
}

/* The message goes in from memory, so what is signed or checked is exactly what we hold. */
static bool
run_keygen(const char *const *argv, GBytes *input, Answer *answer, GError **error)
{
    size_t size = 0;
    const void *data = input != NULL ? g_bytes_get_data(input, &size) : "";
    int fd = memfd_create("message", MFD_CLOEXEC);
    int status = 0;
    bool ran = fd >= 0 && pwrite(fd, data, size, 0) == (ssize_t)size;

    if (!ran)
        lp_fail(error, LP_ERROR_INPUT, "%s", g_strerror(errno));
    ran = ran && g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, take_input,
                              GINT_TO_POINTER(fd), &answer->out, &answer->err, &status, error);
    close(fd);
    if (!ran)
        g_prefix_error(error, "signatures need OpenSSH's ssh-keygen: ");
    else
        g_strstrip(answer->err);
    answer->succeeded = ran && status == 0;
    return ran;
}

#define KEYGEN(...) ((const char *const[]){ "ssh-keygen", __VA_ARGS__, NULL })

bool
lp_signature_check_key(const char *key, GError **error)
{
    g_auto(Answer) answer = { 0 };

    return run_keygen(KEYGEN("-l", "-f", key), NULL, &answer, error) &&
           (answer.succeeded || lp_fail(error, LP_ERROR_INPUT, "--sign %s: %s", key, answer.err));
}

GBytes *
lp_signature_make(GBytes *message, const char *key, GError **error)
{
    g_auto(Answer) answer = { 0 };

    if (!run_keygen(KEYGEN("-q", "-Y", "sign", "-n", LP_SIGNATURE_NAMESPACE, "-f", key), message,
                    &answer, error))
        return NULL;
    if (answer.succeeded)
        return g_bytes_new(answer.out, strlen(answer.out));
    lp_fail(error, LP_ERROR_INPUT, "--sign %s: %s", key, answer.err);
    return NULL;
}

/* ssh-keygen overlooks some changes to a signature: to its line breaks, to base64's spare bits, to
 * what follows it, and to its version. No byte of a bundle may change, so only the form that
 * ssh-keygen writes will do. */
static bool
is_as_written(GBytes *signature)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(signature, &size);

    if (size < strlen(BEGIN END))
        return false;

    g_autofree char *body = g_strndup(data + strlen(BEGIN), size - strlen(BEGIN END));
    size_t length = 0;
    g_autofree guchar *blob = g_base64_decode(body, &length);
    g_autofree char *encoded = g_base64_encode(blob, length);
    g_autoptr(GString) expected = g_string_new(BEGIN);
    for (size_t at = 0, end = strlen(encoded); at < end; at += LINE_LENGTH)
        g_string_append_printf(expected, "%.*s\n", LINE_LENGTH, encoded + at);
    g_string_append(expected, END);
    return expected->len == size && memcmp(expected->str, data, size) == 0 &&
           length >= sizeof VERSION_ONE && memcmp(blob, VERSION_ONE, sizeof VERSION_ONE - 1) == 0;
}

static char *
first_valid(GBytes *message, const char *path, const char *signers, char **principals,
            GError **error)
{
    for (char **name = principals; *name != NULL && **name != '\0'; name++) {
        g_auto(Answer) answer = { 0 };

        if (!run_keygen(KEYGEN("-Y", "verify", "-n", LP_SIGNATURE_NAMESPACE, "-s", path, "-f",
                               signers, "-I", *name),
                        message, &answer, error))
            return NULL;
        if (answer.succeeded)
            return g_strdup(*name);
    }
    return NULL;
}

char *
lp_signature_signer(GBytes *message, const char *signature_path, const char *signers, char **fault,
                    GError **error)
{
    g_autoptr(GBytes) signature = lp_saved_read(signature_path, error);
    g_auto(Answer) found = { 0 };

    if (signature == NULL)
        return NULL;
    if (!is_as_written(signature)) {
        *fault = g_strdup("is not a signature as ssh-keygen writes one");
        return NULL;
    }
    if (!run_keygen(KEYGEN("-Y", "find-principals", "-s", signature_path, "-f", signers), NULL,
                    &found, error))
        return NULL;
    if (!found.succeeded) {
        *fault = g_strdup_printf("was not made with a key that %s allows (%s)", signers, found.err);
        return NULL;
    }

    g_auto(GStrv) principals = g_strsplit(found.out, "\n", 0);
    char *signer = first_valid(message, signature_path, signers, principals, error);
    if (signer == NULL)
        *fault = g_strdup("is not a valid signature of this evidence.json");
    return signer;
}
