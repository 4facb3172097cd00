/* Private to document.c. */
#pragma once

#include "base/document.h"

/* Fills in the tree, the spans and the syntax error from document->text. Gives the limit that it is
 * past, in words, or NULL. */
const char *lp_document_parse_text(LpDocument *document);
