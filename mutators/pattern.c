#include "mutators/pattern.h"

#include "base/document.h"
#include "mutators/mutator.h"

#include <pcre2.h>

enum { MATCH_LIMIT = 1000000, HEAP_LIMIT_KIB = 16384 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pcre2_match_context, pcre2_match_context_free)

typedef struct {
    const LpDocument *document;
    const char *name;
    GPtrArray *rows;
} Reader;

static bool
fail_with_code(GError **error, int code)
{
    PCRE2_UCHAR message[256];

    pcre2_get_error_message(code, message, sizeof message);
    return lp_fail(error, LP_ERROR_INPUT, "%s", (char *)message);
}

char *
lp_pattern_replace(const LpMutator *mutator, const char *command, GError **error)
{
    g_autoptr(pcre2_match_context) limits = pcre2_match_context_create(NULL);
    g_autofree char *result = g_malloc(LP_SHELL_MAX_LENGTH);
    PCRE2_SIZE size = LP_SHELL_MAX_LENGTH;

    pcre2_set_match_limit(limits, MATCH_LIMIT);
    pcre2_set_heap_limit(limits, HEAP_LIMIT_KIB);

    int count = pcre2_substitute(mutator->pattern, (PCRE2_SPTR)command, PCRE2_ZERO_TERMINATED, 0,
                                 PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY, NULL,
                                 limits, (PCRE2_SPTR)mutator->form, PCRE2_ZERO_TERMINATED,
                                 (PCRE2_UCHAR *)result, &size);

    if (count < 0)
        fail_with_code(error, count);
    return count > 0 ? g_strndup(result, size) : NULL;
}

bool
lp_patterns_check(const GPtrArray *patterns, const LpCall *call, GError **error)
{
    const char *command = lp_call_command(call);

    LP_EACH (const LpMutator, mutator, patterns) {
        g_autoptr(GError) failure = NULL;

        g_free(command != NULL ? lp_pattern_replace(mutator, command, &failure) : NULL);
        if (failure != NULL)
            return lp_fail(error, LP_ERROR_INPUT, LP_PATTERNS_FILE ": %s fails on `%.80s`: %s",
                           mutator->id, command, failure->message);
    }
    return true;
}

static pcre2_code *
compile(const char *match, GError **error)
{
    int code = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *pattern = pcre2_compile((PCRE2_SPTR)match, PCRE2_ZERO_TERMINATED,
                                        PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, &code, &offset, NULL);

    if (pattern == NULL) {
        fail_with_code(error, code);
        g_prefix_error(error, "\"match\", at character %zu: ", offset);
    }
    return pattern;
}

/* PCRE2 reads a replacement only after a match, so it is tried with a pattern that has the same
 * groups and matches anything. */
static bool
check_replacement(const char *match, const char *replace, GError **error)
{
    g_autofree char *always = g_strconcat(match, "\\E\n|", NULL);
    LpMutator trial = { .form = replace, .pattern = compile(always, error) };
    g_autoptr(GError) failure = NULL;

    if (trial.pattern == NULL)
        return false;
    g_free(lp_pattern_replace(&trial, "", &failure));
    pcre2_code_free(trial.pattern);
    return failure == NULL ||
           lp_fail(error, LP_ERROR_INPUT,
                   "\"replace\": %s (write $1 for a group and $$ for a dollar sign)",
                   failure->message);
}

static bool
check_members(const cJSON *entry, GError **error)
{
    static const char *const keys[] = { "id", "tier", "match", "replace", "explanation", NULL };

    if (!cJSON_IsObject(entry))
        return lp_fail(error, LP_ERROR_INPUT, "a mutator must be an object");
    LP_JSON_EACH (member, entry)
        if (!g_strv_contains(keys, member->string))
            return lp_fail(error, LP_ERROR_INPUT,
                           "\"%s\" is none of id, tier, match, replace and explanation",
                           member->string);
    for (const char *const *key = keys; *key != NULL; key++)
        if (lp_json_string(entry, *key) == NULL)
            return lp_fail(error, LP_ERROR_INPUT, "a mutator needs \"%s\", as a string", *key);
    return true;
}

static bool
check_id(const Reader *reader, const char *id, GError **error)
{
    bool taken = lp_mutator_find(id) != NULL;

    LP_EACH (const LpMutator, row, reader->rows)
        taken |= lp_equal(row->id, id);
    if (!g_regex_match_simple("^[\\w.-]+\\z", id, G_REGEX_RAW, 0))
        return lp_fail(error, LP_ERROR_INPUT, "an id has only letters, digits, ., _ and -");
    return !taken || lp_fail(error, LP_ERROR_INPUT, "another mutator has the id \"%s\"", id);
}

static bool
read_tier(const char *name, LpTier *tier, GError **error)
{
    for (*tier = LP_TIER_EVERYDAY; *tier <= LP_TIER_OTHER_ROUTE; ++*tier)
        if (lp_equal(name, lp_tier_name(*tier)))
            return true;
    return lp_fail(error, LP_ERROR_INPUT,
                   "the tier is everyday, evasive or other-route, not \"%s\"", name);
}

static bool
read_row(const Reader *reader, const cJSON *entry, GError **error)
{
    const char *match = lp_json_string(entry, "match");
    LpMutator row = { .id = g_intern_string(lp_json_string(entry, "id")),
                      .family = LP_CUSTOM_FAMILY,
                      .explain = g_intern_string(lp_json_string(entry, "explanation")),
                      .form = g_intern_string(lp_json_string(entry, "replace")) };

    if (!check_members(entry, error) || !check_id(reader, row.id, error) ||
        !read_tier(lp_json_string(entry, "tier"), &row.tier, error))
        return false;
    row.pattern = compile(match, error);
    if (row.pattern == NULL)
        return false;
    g_ptr_array_add(reader->rows, g_memdup2(&row, sizeof row));
    return check_replacement(match, row.form, error);
}

static bool
read_rows(const Reader *reader, GError **error)
{
    const LpDocument *document = reader->document;
    const cJSON *list = lp_json_get(document->json, "mutators");

    if (document->syntax_error != NULL)
        return lp_fail(error, LP_ERROR_INPUT, "%s:%d: %s", reader->name, document->syntax_line,
                       document->syntax_error);
    if (!cJSON_IsArray(list))
        return lp_fail(error, LP_ERROR_INPUT, "%s: expected {\"mutators\": [...]}", reader->name);
    if (cJSON_GetArraySize(list) > LP_PATTERNS_MOST)
        return lp_fail(error, LP_ERROR_INPUT, "%s: more than %d mutators", reader->name,
                       LP_PATTERNS_MOST);
    LP_JSON_EACH (entry, list)
        if (!read_row(reader, entry, error)) {
            g_prefix_error(error, "%s:%d: ", reader->name, lp_document_span(document, entry).line);
            return false;
        }
    return true;
}

static void
row_free(void *row)
{
    pcre2_code_free(((LpMutator *)row)->pattern);
    g_free(row);
}

GPtrArray *
lp_patterns_parse(GBytes *bytes, const char *name, GError **error)
{
    g_autoptr(LpDocument) document = lp_document_parse(bytes, name, error);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(row_free);

    return document != NULL && read_rows(&(Reader){ document, name, rows }, error)
               ? g_steal_pointer(&rows)
               : NULL;
}

GPtrArray *
lp_patterns_load(const char *project, const LpOverlay *overlay, GError **error)
{
    g_autofree char *path = g_build_filename(project, LP_PATTERNS_FILE, NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) bytes = lp_overlay_read(path, (void *)overlay, &failure);

    if (failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return bytes != NULL ? lp_patterns_parse(bytes, path, error) : g_ptr_array_new();
}
