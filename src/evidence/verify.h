/* Checks that a bundle is as it was written. */
#pragma once

#include "base/json.h"

/* Gives an object with these members, or NULL if the check could not be made:
 *
 *   intact     whether there is no problem
 *   signature  "unsigned"; "unchecked", with no `signers`; "good", with a `signer`; or "bad"
 *   problems   {"file", "kind", "message"}, where the kind is "missing", "added", "changed",
 *              "damaged" or "signature", and the message goes on from the file's name
 *
 * `signers` is an allowed-signers file, and may be NULL. So may `report`, which receives the very
 * bytes of report.json that were checked. */
cJSON *lp_verify(const char *folder, const char *signers, GBytes **report, GError **error);
