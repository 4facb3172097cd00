/* Signatures in OpenSSH's format, made and checked by ssh-keygen. */
#pragma once

#include "base/base.h"

#define LP_SIGNATURE_NAMESPACE "layerproof"

/* Fails if `key` is no key, so that a slip is found before an audit and not after it. */
bool lp_signature_check_key(const char *key, GError **error);

/* `key` is a private key, or a public one whose private half an agent holds. */
GBytes *lp_signature_make(GBytes *message, const char *key, GError **error);

/* Who, of those in the allowed-signers file, signed `message`. If nobody did, NULL with `fault`
 * set; if the check itself could not be made, NULL with `error` set. */
char *lp_signature_signer(GBytes *message, const char *signature_path, const char *signers,
                          char **fault, GError **error);
