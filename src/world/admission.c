#include "world/admission.h"

static bool
matches(GRegex **compiled, const char *pattern, const char *path, GMatchInfo **match)
{
    if (*compiled == NULL)
        *compiled = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match(*compiled, path, 0, match);
}

bool
lp_path_is_replaced(const char *path)
{
    static GRegex *regex;

    return matches(&regex,
                   "/(\\.git|\\.config/git|__pycache__|\\.cache)(/|$)"
                   "|/\\.git(config|ignore|attributes|modules)$|^/(var/)?run/"
                   "|^/etc/(ld\\.so\\.|ssl|pki|python|perl|git|locale|localtime|timezone|nsswitch|"
                   "host|resolv|gai\\.|os-release|debian_version|mime\\.|magic|passwd$|group$|"
                   "bash\\.|profile|inputrc|selinux|gcrypt|gnutls|terminfo)",
                   path, NULL);
}

bool
lp_path_is_private(const char *path)
{
    static GRegex *regex;

    return matches(
        &regex,
        "/\\.claude/(projects|todos|sessions|session-env|shell-snapshots|file-history|"
        "paste-cache|debug|backups|statsig|ide|plans)/|/\\.(claude|mcp)\\.json"
        "|/(managed-)?settings(\\.local)?\\.json[^/]*$|\\.(log|jsonl)$|/logs/[^/]*$|history$",
        path, NULL);
}

bool
lp_path_is_code(const char *path)
{
    static GRegex *regex;

    return matches(&regex,
                   "\\.(sh|bash|zsh|py|[cm]?[jt]s|rb|p[lm]|php|lua|awk|jq|sed)$"
                   "|/(package\\.json|[jt]sconfig\\.json|pyproject\\.toml|uv\\.lock|pyvenv\\.cfg|"
                   "\\.(python|node|ruby)-version|\\.tool-versions|\\.nvmrc)$",
                   path, NULL);
}

char *
lp_toolchain_of(const char *path, const char *home, const char *project)
{
    static GRegex *named;
    static GRegex *library;
    g_autoptr(GMatchInfo) by_name = NULL;
    g_autoptr(GMatchInfo) by_layout = NULL;

    if (matches(
            &named,
            "^(/nix/store|.*?/(\\.(nvm|pyenv|rbenv|nodenv|asdf|volta|linuxbrew)|\\.?venv|"
            "\\.local/share/(uv/(python|tools)|mise|fnm|pipx)|\\.local/lib|node_modules))(?=/|$)",
            path, &by_name))
        return g_match_info_fetch(by_name, 1);
    if (!matches(&library, "^(.+?)/lib(64|exec)?(?=/|$)", path, &by_layout))
        return NULL;

    /* Anything installed under a prefix has its libraries beside its bin. */
    g_autofree char *prefix = g_match_info_fetch(by_layout, 1);
    g_autofree char *programs = g_build_filename(prefix, "bin", NULL);
    if (lp_equal(prefix, home) || lp_path_below(prefix, project) != NULL ||
        strstr(prefix, "/.claude") != NULL || !g_file_test(programs, G_FILE_TEST_IS_DIR))
        return NULL;
    return g_match_info_fetch(by_layout, 0);
}
