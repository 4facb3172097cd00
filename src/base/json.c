#include "base/json.h"

cJSON *
lp_json_first(const cJSON *parent)
{
    return parent != NULL ? parent->child : NULL;
}

cJSON *
lp_json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

cJSON *
lp_json_at(const cJSON *object, const char *keys)
{
    const char *dot = strchr(keys, '.');

    if (dot == NULL)
        return lp_json_get(object, keys);

    g_autofree char *key = g_strndup(keys, dot - keys);
    return lp_json_at(lp_json_get(object, key), dot + 1);
}

const char *
lp_json_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(lp_json_get(object, key));
}

int
lp_json_int(const cJSON *object, const char *key, int fallback)
{
    const cJSON *value = lp_json_get(object, key);

    return value != NULL && cJSON_IsNumber(value) ? value->valueint : fallback;
}

bool
lp_json_true(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(lp_json_get(object, key));
}

cJSON *
lp_json_set(cJSON *object, const char *key, cJSON *value)
{
    if (lp_json_get(object, key) != NULL)
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
    return value;
}

cJSON *
lp_json_text(const char *text)
{
    if (text == NULL)
        return cJSON_CreateNull();

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return cJSON_CreateString(valid);
}

void
lp_json_set_text(cJSON *object, const char *key, const char *text)
{
    lp_json_set(object, key, lp_json_text(text));
}

cJSON *
lp_json_strings(const GPtrArray *strings)
{
    cJSON *array = cJSON_CreateArray();

    LP_EACH (const char, string, strings)
        cJSON_AddItemToArray(array, lp_json_text(string));
    return array;
}

bool
lp_json_has_string(const cJSON *array, const char *string)
{
    LP_JSON_EACH (item, array)
        if (cJSON_IsString(item) && lp_equal(item->valuestring, string))
            return true;
    return false;
}

cJSON *
lp_json_push(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToArray(array, object);
    return object;
}

char *
lp_json_print(const cJSON *json)
{
    /* GLib allocates with malloc, as cJSON does. */
    return cJSON_PrintUnformatted(json);
}

char *
lp_json_canonical(const cJSON *json)
{
    g_autoptr(GPtrArray) parts = lp_strings_new();

    if (lp_json_first(json) == NULL)
        return lp_json_print(json);
    LP_JSON_EACH (item, json) {
        g_autoptr(cJSON) key = lp_json_text(item->string);
        g_autofree char *name = lp_json_print(key);
        g_autofree char *value = lp_json_canonical(item);

        g_ptr_array_add(parts, cJSON_IsObject(json) ? g_strconcat(name, ":", value, NULL)
                                                    : g_steal_pointer(&value));
    }
    if (cJSON_IsObject(json))
        lp_strings_sort(parts);

    g_autofree char *joined = lp_strings_join(parts, ",");
    return g_strdup_printf(cJSON_IsObject(json) ? "{%s}" : "[%s]", joined);
}

bool
lp_json_same(const cJSON *one, const cJSON *other)
{
    g_autofree char *first = lp_json_canonical(one);
    g_autofree char *second = lp_json_canonical(other);

    return lp_equal(first, second);
}

GStrv
lp_json_strv(const cJSON *array)
{
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();

    LP_JSON_EACH (item, array)
        if (cJSON_IsString(item))
            g_strv_builder_add(strings, item->valuestring);
    return g_strv_builder_end(strings);
}

cJSON *
lp_json_member(cJSON *object, const char *key, cJSON *(*create)(void))
{
    g_autoptr(cJSON) empty = create();
    cJSON *found = lp_json_get(object, key);

    return found != NULL && found->type == empty->type
               ? found
               : lp_json_set(object, key, g_steal_pointer(&empty));
}

void
lp_json_keep(cJSON **place, const cJSON *value)
{
    cJSON_Delete(*place);
    *place = cJSON_Duplicate(value, true);
}
