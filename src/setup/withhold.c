/* Finds a set-up's credentials, and takes them out of what the world gets. */
#include "base/secrets.h"
#include "setup/parts.h"
#include "setup/render.h"

/* Their members are the user's own variables. Elsewhere only the key tells, since a commit or a
 * script's name can look as random as a token, and the client checks its form. */
static const char *const free_form[] = { "env", "headers", "options", NULL };

/* `previous` is the item before `node`: in an argument list, the option that it belongs to. */
static bool
is_credential(const cJSON *parent, const cJSON *previous, const cJSON *node, const char *value)
{
    const char *option = cJSON_GetStringValue(previous);

    if (parent->string != NULL && g_strv_contains(free_form, parent->string))
        return lp_looks_secret(node->string, value);

    const char *name = node->string;
    if (lp_equal(parent->string, "args") && option != NULL && *option == '-' && *value != '-')
        name = option;
    return cJSON_IsString(node) && lp_looks_secret(name, NULL) && lp_looks_secret(name, value);
}

typedef void (*Visit)(cJSON *node, const char *value, void *data);

static void
each_credential(const cJSON *parent, Visit visit, void *data)
{
    const cJSON *previous = NULL;

    LP_JSON_EACH (node, parent) {
        g_autofree char *number = cJSON_IsNumber(node) ? lp_json_print(node) : NULL;
        const char *value = number != NULL ? number : cJSON_GetStringValue(node);

        if (value != NULL && is_credential(parent, previous, node, value))
            visit(node, value, data);
        each_credential(node, visit, data);
        previous = node;
    }
}

/* Takes `text`. Unlike a replacement, this keeps the node's address and key. */
static void
set_string(cJSON *node, char *text)
{
    g_free(node->valuestring);
    node->type = cJSON_String;
    node->valuestring = text;
}

static void
collect(G_GNUC_UNUSED cJSON *node, const char *value, void *secrets)
{
    const char *last_word = strrchr(value, ' ');
    g_autoptr(GUri) url = g_uri_parse(value, G_URI_FLAGS_HAS_PASSWORD | G_URI_FLAGS_ENCODED, NULL);

    g_hash_table_add(secrets, g_strdup(value));
    /* A hook may print the token without its "Bearer", or the password without its URL. */
    if (last_word != NULL && strstr(value, "Bearer ") != NULL)
        g_hash_table_add(secrets, g_strdup(last_word + 1));
    if (url != NULL && g_uri_get_password(url) != NULL)
        g_hash_table_add(secrets, g_strdup(g_uri_get_password(url)));
}

void
lp_setup_find_secrets(LpSetup *setup)
{
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    void *value = NULL;

    LP_EACH (const LpSource, source, setup->sources)
        each_credential(source->top, collect, found);
    if (!lp_setup_check_count(setup, g_hash_table_size(found), "credentials"))
        return;
    for (g_hash_table_iter_init(&each, found); g_hash_table_iter_next(&each, &value, NULL);)
        g_ptr_array_add(setup->origin->secrets, g_strdup(value));
    lp_strings_sort(setup->origin->secrets);
    /* A password such as "postgres" or "test" is also a word that rules and hooks need. */
    LP_EACH (char, secret, setup->origin->secrets)
        if (strlen(secret) >= 12 || secret[strspn(secret, G_CSET_a_2_z)] != '\0')
            g_ptr_array_add(setup->origin->withheld, secret);
}

GPtrArray *
lp_setup_secrets(const LpSetup *setup)
{
    return g_ptr_array_copy(setup->origin->secrets, (GCopyFunc)(void (*)(void))g_strdup, NULL);
}

char *
lp_setup_withhold(const LpSetup *setup, const char *text)
{
    return lp_mask(text, setup->origin->withheld);
}

static void
replace(cJSON *node, G_GNUC_UNUSED const char *value, G_GNUC_UNUSED void *data)
{
    set_string(node, g_strdup(LP_MASK));
}

static void
mask_strings(const LpSetup *setup, cJSON *node)
{
    if (cJSON_IsString(node))
        set_string(node, lp_setup_withhold(setup, node->valuestring));
    LP_JSON_EACH (item, node)
        mask_strings(setup, item);
}

void
lp_setup_withhold_all(const LpSetup *setup, cJSON *json)
{
    each_credential(json, replace, NULL);
    mask_strings(setup, json);
}
