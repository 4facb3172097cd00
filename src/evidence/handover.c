#include "evidence/handover.h"

static bool
is_name_character(char character)
{
    return g_ascii_isalnum(character) || (character & 0x80) != 0 || character == '_' ||
           character == '-';
}

/* Whether these bytes of `text` are a whole path, or its first folders. */
static bool
is_whole(const char *text, const char *start, const char *end)
{
    bool starts = start == text || !(is_name_character(start[-1]) || strchr("/.~", start[-1]));

    return starts && !is_name_character(*end) && !(*end == '.' && is_name_character(end[1]));
}

/* In a sentence, what stands between backquotes is a call or a rule. */
static char *
shortened(const char *text, const char *home, bool sentence)
{
    GString *result = g_string_new(NULL);
    size_t length = strlen(home);
    bool quoted = false;

    for (const char *at = text; *at != '\0'; at++) {
        quoted ^= sentence && *at == '`';
        if (!quoted && strncmp(at, home, length) == 0 && is_whole(text, at, at + length)) {
            g_string_append_c(result, '~');
            at += length - 1;
        } else {
            g_string_append_c(result, *at);
        }
    }
    return g_string_free(result, FALSE);
}

/* GLib allocates with malloc, as cJSON does. */
static void
replace(char **text, const char *home, bool sentence)
{
    g_autofree char *old = strstr(*text, home) != NULL ? *text : NULL;

    if (old != NULL)
        *text = shortened(old, home, sentence);
}

static void
shorten(cJSON *json, const char *home)
{
    static const char *const spellings[] = { "input",    "before",     "rule",        "rules",
                                             "named_by", "correction", "shadowed_by", NULL };
    static const char *const sentences[] = { "message", "remedy", "reason", NULL };
    bool keyed = json->string != NULL;

    /* The report's own list of rules holds objects, whose sources are shortened. */
    if (keyed && g_strv_contains(spellings, json->string) &&
        !(lp_equal(json->string, "rules") && cJSON_IsObject(json->child)))
        return;
    if (cJSON_IsString(json) && (json->type & cJSON_IsReference) == 0)
        replace(&json->valuestring, home, keyed && g_strv_contains(sentences, json->string));
    LP_JSON_EACH (item, json) {
        if (item->string != NULL && (item->type & cJSON_StringIsConst) == 0)
            replace(&item->string, home, false);
        shorten(item, home);
    }
}

void
lp_handover_shorten(cJSON *report)
{
    g_autofree char *home = g_strdup(lp_json_string(lp_json_get(report, "scope"), "home"));

    if (home[0] == '/' && home[1] != '\0')
        shorten(report, home);
}
