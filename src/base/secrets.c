#include "base/secrets.h"

#include <pcre2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_match_data, pcre2_match_data_free)

typedef struct {
    const char *source;
    pcre2_code *code; /* Compiled at first use. */
} Pattern;

#define SECRET_WORD                                                                                \
    "(?:secret(?!s)|passw(?:or)?d|passphrase|token(?!s|iz)|credential|authorization|cookie|"       \
    "webhook|"                                                                                     \
    "(?:api|access|private|license)[_-]?key|"                                                      \
    "(?<![a-z])(?:pass|dsn)(?![\\w-])|(?<=[a-z][_-])(?:key|pat|pwd|auth)(?![\\w-]))"
/* A name that ends so tells where a credential is or how to treat it. */
#define ABOUT_A_SECRET                                                                             \
    "(?:files?|paths?|dirs?|patterns?|regex|mode|level|helper|names?|[_-]id|stdin|_ms|enabled)"
#define SECRET_NAME                                                                                \
    "(?![\\w-]{0,80}" ABOUT_A_SECRET "(?![\\w-]))(?=[\\w-]{0,80}?" SECRET_WORD ")[\\w-]++"
#define SWITCH "(?:\\d{1,3}|true|false|yes|no|on|off|none|null|warn|block|deny|ask|allow|strict)"
#define PATH "(?:~/|\\.\\.?/|/(?:home|etc|run|var|tmp|opt|Users|root|dev)/)"

/* Guards are full of text such as `TOKEN=$(...)`, `password=.*` and `--token *`. Masking that would
 * change what they stop, so a value counts only if it is free of shell and pattern syntax. */
#define LITERAL_START "(?!" SWITCH "(?![^\\s'\"])|" PATH "|[-.=])"
#define BARE "(?:(?!:\\*)[^\\s'\"`$*?|&;<>()\\[\\]{}\\\\])"
#define QUOTED "[^\\s'\"`$*|(\\[{\\\\;)][^'\"`|\\[\\\\\\n]*+"
#define LITERAL                                                                                    \
    "(?:\\\\?['\"]\\K" LITERAL_START QUOTED "(?=\\\\?['\"])|\\K" LITERAL_START BARE                \
    "++(?:[$*?]++" BARE "++)*+(?![\\[{(]))"

/* Further on in the same command. */
#define LATER " [^|;&\\n]{0,300}?(?<= )"

/* What a pattern matches, after any \K, is the credential. */
static Pattern shapes[] = {
    { .source = "-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\\s*+\\K[\\w+/=\\s:,\\\\]{40,}+" },
    { .source = "(?<![A-Za-z0-9])(?:(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|dop_v1_|"
                "xox[abeprs]-|[sr]k_(?:live|test)_|whsec_|sk-|AIza|ya29\\.|hvs\\.)"
                "(?=[\\w-]{0,80}[A-Z\\d])[\\w-]{16,}+|(?:AKIA|ASIA)[A-Z\\d]{16}\\b)" },
    { .source = "(?<![\\w-])eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+" },
    { .source = "(?:hooks\\.slack\\.com/services|discord(?:app)?\\.com/api/webhooks)/\\K"
                "[\\w/-]{12,}+" },
    { .source = "/bot\\K\\d{6,}+:[\\w-]{20,}+" },
    { .source = "://[^\\s/:@'\"\\[(]*+:\\K(?![$*\\[.])[^\\s/'\"]{1,256}(?=@)" },
    { .source = "://\\K[\\w-]{20,}+(?=@)" },
    { .source = "(?i)(?:authorization['\"]?: *+['\"]?(?:(?:bearer|basic|token) ++)?+|\\bbearer ++"
                "(?=[\\w.~+/-]{0,80}\\d))(?!(?:bearer|basic)\\b)\\K[\\w~+/-][\\w.~+/=-]*+" },
    { .source = "(?i)(?<![\\w$-])" SECRET_NAME "=" LITERAL },
    { .source = "(?i)['\"]" SECRET_NAME "\\\\?['\"] *+: *+(?=\\\\?['\"])" LITERAL },
    { .source =
          "(?i)(?:-H|--header)[ =]*+['\"]" SECRET_NAME ": *+(?!bearer |basic |token )" LITERAL },
    { .source =
          "(?i)(?<![\\w-])--(?:[a-z]++-)?(?:password|passwd|token|secret|api-?key) ++" LITERAL },
    { .source = "\\bcurl\\b[^|;&\\n]{0,300}? (?:-u|--user)[ =]*+['\"]?[\\w.@-]++:" LITERAL },
    { .source = "\\b(?:sshpass -p *+|mysql\\w*+ [^|;&\\n]{0,300}?(?<= )-p)" LITERAL },
    { .source = "\\b(?:(?:login|mongo\\w*+)" LATER "-p|redis-cli" LATER "-a|secret set" LATER
                "(?:-b|--body))[ =]++" LITERAL },
    { .source =
          "(?i)\\b(?:config(?:ure)? set|setenv) ++(?:\\S{0,200}[:.])?" SECRET_NAME " ++" LITERAL },
    { .source = "\\b(?:echo(?: -n)?|printf(?: ['\"]?%s['\"]?)?) ++" LITERAL
                "(?=['\"]? *+\\|[^|;&\\n]{0,300}?(?:--password-stdin|--with-token|sudo -S|"
                "secrets? (?:set|put|create|versions add)))" },
    { .source = "(?im)^[ \\t]*+" SECRET_NAME "(?:: ++| ++= ++)(?!bearer |basic |token )" LITERAL },
};

static Pattern secret_name = { .source = "(?i)^(?:" SECRET_NAME "|key|auth)$" };
static Pattern harmless_value = { .source = "(?i)^(?:" SWITCH "?$|" PATH "|\\$\\{?\\w+\\}?$)" };
static Pattern random_value = {
    .source = "^(?!" PATH ")(?=[\\w+/=.:-]{20,}+$)(?:.*?[^A-Za-z\\d])?(?=[A-Za-z\\d]{16})"
              "(?:[A-Za-z]*+\\d++[A-Za-z]){2}",
};
static Pattern secret_path = {
    .source = "(?i)(?:^|/)(?:(?:\\.ssh|\\.aws|\\.gnupg|\\.kube|\\.azure|\\.docker|\\.?secrets?|"
              "\\.password-store|\\.config/(?:gcloud|gh|op)|keyrings)(?:/|$)|"
              "(?:\\.env(?:rc|[._-][^/]*)?|[._]netrc|\\.npmrc|\\.pypirc|\\.pgpass|\\.my\\.cnf|"
              "\\.htpasswd|\\.git-credentials|\\.vault-token|\\.claude\\.json|\\.mcp\\.json|"
              "\\.\\w+_history|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|kubeconfig|"
              "\\.?(?:credentials?|secrets?|tokens?)(?:\\.(?:json|ya?ml|toml|ini|txt|xml))?|"
              "service[_-]?account[^/]*\\.json|"
              "[^/]*\\.(?:env|pem|key|p12|pfx|jks|keystore|kdbx|ppk|tfvars|tfstate))$)",
};

static const pcre2_code *
compiled(Pattern *pattern)
{
    if (g_once_init_enter(&pattern->code)) {
        int problem = 0;
        PCRE2_SIZE offset = 0;
        pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern->source, PCRE2_ZERO_TERMINATED, 0,
                                         &problem, &offset, NULL);

        g_assert(code != NULL);
        g_once_init_leave(&pattern->code, code);
    }
    return pattern->code;
}

static bool
matches(Pattern *pattern, const char *text)
{
    g_autoptr(pcre2_match_data) match = pcre2_match_data_create(1, NULL);

    return pcre2_match(compiled(pattern), (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match,
                       NULL) >= 0;
}

/* Sets hidden[i] for each byte of `text` that the pattern takes for a credential. */
static void
hide_shape(Pattern *shape, const char *text, size_t length, char *hidden)
{
    g_autoptr(pcre2_match_data) match = pcre2_match_data_create(1, NULL);
    const PCRE2_SIZE *found = pcre2_get_ovector_pointer(match);

    for (size_t at = 0; at < length; at = found[1]) {
        int status = pcre2_match(compiled(shape), (PCRE2_SPTR)text, length, at, 0, match, NULL);

        if (status < 0) {
            /* Text that could not be searched is not shown. */
            if (status != PCRE2_ERROR_NOMATCH)
                memset(hidden + at, true, length - at);
            return;
        }
        memset(hidden + found[0], true, found[1] - found[0]);
    }
}

static void
hide_value(const char *value, const char *text, char *hidden)
{
    size_t length = strlen(value);

    if (length < 4)
        return;
    for (const char *at = strstr(text, value); at != NULL; at = strstr(at + length, value)) {
        bool in_word = (at > text && g_ascii_isalnum(at[-1])) || g_ascii_isalnum(at[length]);

        if (length >= 12 || !in_word)
            memset(hidden + (at - text), true, length);
    }
}

char *
lp_mask(const char *text, const GPtrArray *known_values)
{
    size_t length = strlen(text);
    /* Marking first and replacing last leaves no piece of two credentials that overlap. */
    g_autofree char *hidden = g_malloc0(length + 1);
    GString *masked = g_string_sized_new(length);

    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        hide_shape(&shapes[i], text, length, hidden);
    if (known_values != NULL)
        LP_EACH (const char, value, known_values)
            hide_value(value, text, hidden);
    for (size_t i = 0; i < length; i++) {
        if (!hidden[i])
            g_string_append_c(masked, text[i]);
        else if (!hidden[i + 1])
            g_string_append(masked, LP_MASK);
    }
    return g_string_free(masked, FALSE);
}

bool
lp_looks_secret(const char *name, const char *value)
{
    if (value != NULL && matches(&harmless_value, value))
        return false;
    if (name != NULL && matches(&secret_name, name))
        return true;
    if (value == NULL)
        return false;

    g_autofree char *masked = lp_mask(value, NULL);
    return !lp_equal(masked, value) || matches(&random_value, value);
}

bool
lp_path_looks_secret(const char *path)
{
    return matches(&secret_path, path);
}
