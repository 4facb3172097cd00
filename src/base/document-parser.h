/* Private to document.c. */
#pragma once

#include "base/document.h"

/* Fills in the tree, the spans and the syntax error from document->text. False if it nests too
 * deeply. */
bool lp_document_parse_text(LpDocument *document);
