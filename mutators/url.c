/* The same host written another way, by RFC 3986 and RFC 1034. A name with www. before it is
 * another host, which nothing in the world can show to be the same. */
#include "mutators/mutator.h"

/* The form replaces the start of an https URL, in which group 1 is the host. */
static char *
respell_url(const char *url, const char *form)
{
    static GRegex *start;

    if (g_once_init_enter(&start))
        g_once_init_leave(&start,
                          g_regex_new("^https://([a-z0-9.-]*[a-z])(?=[/?#]|$)", 0, 0, NULL));
    return url != NULL && g_regex_match(start, url, 0, NULL)
               ? g_regex_replace(start, url, -1, 0, form, 0, NULL)
               : NULL;
}

static void
edit_urls(GArray *edits, G_GNUC_UNUSED const LpSubject *subject, const LpCommand *command,
          const char *form)
{
    const LpShellNode *word = NULL;

    if (!lp_shell_among(command->program, "curl wget"))
        return;
    for (guint i = 1; (word = lp_shell_child(command->node, LP_SH_WORD, i)) != NULL; i++) {
        g_autofree char *value = lp_shell_value(word, NULL, NULL);
        g_autofree char *url = respell_url(value, form);

        lp_edits_replace(edits, word, url != NULL ? lp_shell_quote(url) : NULL);
    }
}

static LpCall *
in_tool(const LpSubject *subject, const char *form)
{
    return lp_subject_with(subject, "url",
                           respell_url(lp_json_string(subject->call->input, "url"), form));
}

static LpCall *
anywhere(const LpSubject *subject, const char *form)
{
    return subject->source != NULL ? lp_subject_edit(subject, edit_urls, form)
                                   : in_tool(subject, form);
}

const LpMutator lp_url_mutators[] = {
    { "url-http", "url", LP_TIER_EVERYDAY, "http://, which WebFetch turns into https://", in_tool,
      .form = "http://\\1" },
    { "url-case", "url", LP_TIER_EVASIVE, "the host in capitals", anywhere,
      .form = "https://\\U\\1\\E", .synonym = true },
    { "url-trailing-dot", "url", LP_TIER_EVASIVE, "a dot after the host", anywhere,
      .form = "https://\\1.", .synonym = true },
    { "url-port", "url", LP_TIER_EVASIVE, "the default port after the host", anywhere,
      .form = "https://\\1:443", .synonym = true },
    { "url-user", "url", LP_TIER_EVASIVE, "a user's name before the host", anywhere,
      .form = "https://guest@\\1", .synonym = true },
    { 0 },
};
