#include "base/secrets.h"

#include "tests/testing.h"

/* Tokens are spelled in pieces so that secret scanners pass this file. */
#define TAIL "0123456789abcdefABCDEF0123456789abcd"

static const char *const masked[][2] = {
    { "x ghp_" TAIL " y", "x MASKED y" },
    { "sk-"
      "ant-api03-" TAIL,
      "MASKED" },
    { "AKIA"
      "ABCDEFGHIJ012345",
      "MASKED" },
    { "eyJ" TAIL "." TAIL "." TAIL, "MASKED" },
    { "psql postgres://me:p@ss@db/x", "psql postgres://me:MASKED@db/x" },
    { "https://" TAIL "@host/r.git", "https://MASKED@host/r.git" },
    { "https://hooks.slack.com/services/T0/B0/" TAIL, "https://hooks.slack.com/services/MASKED" },
    { "curl 'https://h/?a=1&api_key=abcd&b=2'", "curl 'https://h/?a=1&api_key=MASKED&b=2'" },
    { "login --password hunter2 -v", "login --password MASKED -v" },
    { "login --password='a b!' -v", "login --password='MASKED' -v" },
    { "TOKEN=x run", "TOKEN=MASKED run" },
    { "DB_PASS=pa$$w0rd; run", "DB_PASS=MASKED; run" },
    { "Bash(PGPASSWORD=abcd psql:*)", "Bash(PGPASSWORD=MASKED psql:*)" },
    { "Bash(login --token abcd:*)", "Bash(login --token MASKED:*)" },
    { "-H \"Authorization: Bearer abcd\" u", "-H \"Authorization: Bearer MASKED\" u" },
    { "-H 'X-Api-Key: abcd' u", "-H 'X-Api-Key: MASKED' u" },
    { "{\"password\": \"abcd\"}", "{\"password\": \"MASKED\"}" },
    { "curl -s -u me:abcd u", "curl -s -u me:MASKED u" },
    { "mysql -u root -pabcd db", "mysql -u root -pMASKED db" },
    { "-----BEGIN PRIVATE "
      "KEY-----\n" TAIL TAIL "\n-----END",
      "-----BEGIN PRIVATE KEY-----\nMASKED-----END" },
};

/* Commands, rules and the text of hooks, which must go on meaning what they mean. */
static const char *const untouched[] = {
    "git -C . push --force git@github.com:a/b.git 7db11a2803d37db11a2803d37db11a2803d37db1",
    "cat ~/.aws/credentials secrets/token.txt /home/me/task-0123456789abcdef-notes",
    "kubectl get secret db -o yaml; gh auth token; mkdir -p x; ssh://git@host:22/x",
    "docker login --password-stdin host; sort --key=2 x; PWD=/x MAX_TOKENS=40000",
    "Bash(export TOKEN=*)",
    "Bash(* --password *)",
    "TOKEN=$(jq -r .x); SECRET=\"$TOKEN\"; API_KEY=${X:-}",
    "grep -E 'password=[^ ]+|token=.*|secret=|AKIA[0-9A-Z]{16}|ghp_[A-Za-z0-9]{36}'",
    "grep -q 'password=' && echo 'found'",
    "grep -q \"API_KEY=\" \"$f\"",
    "grep -E '://[^:]+:[^@]+@|Authorization: Bearer'",
    "SECRET_PATTERNS='aws|gcp' BLOCK_SECRETS=true TOKEN_FILE=t.txt",
    "SECRETS='.env id_rsa' guard",
    "curl -H \"Authorization: Bearer $TOKEN\" https://me:$PASS@host",
    "echo 'Blocked: secret file access' >&2",
};

static const struct {
    const char *name, *value;
    bool secret;
} variables[] = {
    { "GITHUB_TOKEN", "abcd", true },
    { "db_password", "123456", true },
    { "OPENAI_KEY", "abcd", true },
    { "apiKey", "abcd", true },
    { "X", TAIL, true },
    { "DATABASE_URL", "mysql://a:b@c/d", true },
    { "AWS_SECRET_ACCESS_KEY", "/abc+def", true },
    { "Authorization", "Bearer x", true },
    { "NODE_ENV", "production", false },
    { "MAX_THINKING_TOKENS", "32000", false },
    { "BLOCK_SECRETS", "1", false },
    { "SECRET_SCAN_MODE", "paranoid", false },
    { "GOOGLE_APPLICATION_CREDENTIALS", "/home/me/k.json", false },
    { "PATH", "/usr/bin:/opt/x/bin", false },
    { "MODEL", "claude-sonnet-4-5-20250929", false },
    { "GIT_AUTHOR_NAME", "Ann", false },
    { "GUARD_BYPASS", "never", false },
};

static void
test_masking(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(masked); i++) {
        g_autofree char *text = lp_mask(masked[i][0], NULL);

        assert_string_equal(text, masked[i][1]);
    }
}

static void
test_ordinary_text_is_untouched(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(untouched); i++) {
        g_autofree char *text = lp_mask(untouched[i], NULL);

        assert_string_equal(text, untouched[i]);
    }
}

static void
test_known_values(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) known = lp_strings_new();

    lp_strings_add(known, "");
    lp_strings_add(known, "test");
    lp_strings_add(known, "one-two-three");
    lp_strings_add(known, "three-four-five");

    g_autofree char *text = lp_mask("test latest xone-two-three-four-five \xff", known);
    assert_string_equal(text, "MASKED latest xMASKED \xff");
}

static void
test_variables(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        if (lp_looks_secret(variables[i].name, variables[i].value) != variables[i].secret)
            fail_msg("%s", variables[i].name);
}

static void
test_paths(G_GNUC_UNUSED void **state)
{
    static const char *const secret[] = { ".env",
                                          "/p/.env.local",
                                          "/h/.ssh",
                                          "/h/.ssh/config",
                                          "a/b.pem",
                                          "/h/.netrc",
                                          "/h/.claude/.credentials.json",
                                          "secrets/db.yml" };
    static const char *const plain[] = { "/p/.claude/hooks/block-secrets.py", "hooks/secrets.sh",
                                         "/p/.venv/bin/python", "/usr/bin/env",
                                         "hooks/patterns.yaml" };

    for (size_t i = 0; i < G_N_ELEMENTS(secret); i++)
        if (!lp_path_looks_secret(secret[i]))
            fail_msg("%s", secret[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (lp_path_looks_secret(plain[i]))
            fail_msg("%s", plain[i]);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_masking),      cmocka_unit_test(test_ordinary_text_is_untouched),
        cmocka_unit_test(test_known_values), cmocka_unit_test(test_variables),
        cmocka_unit_test(test_paths),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
