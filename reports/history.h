/* The writers of what `history` found. Each reads only the document that --json prints. */
#pragma once

#include "reports/screen.h"

/* Without `all`, long lists are cut short. */
void lp_show_history(LpScreen *screen, const cJSON *summary, bool all);
void lp_write_history_markdown(GString *out, const cJSON *summary);

/* The denied calls, if the summary lists them; otherwise the tables. */
void lp_write_history_csv(GString *out, const cJSON *summary);
