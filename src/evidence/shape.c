#include "evidence/shape.h"

#include <math.h>

typedef struct {
    const cJSON *root;
    const cJSON *at; /* The value that was looked at last. */
} Walk;

static char *fault_in(Walk *walk, const cJSON *schema, const cJSON *json);

static const char *
type_of(const cJSON *json)
{
    if (cJSON_IsNumber(json))
        return isfinite(json->valuedouble) && json->valuedouble == floor(json->valuedouble)
                   ? "integer"
                   : "number";
    if (cJSON_IsString(json) || cJSON_IsBool(json))
        return cJSON_IsString(json) ? "string" : "boolean";
    return cJSON_IsArray(json) ? "array" : cJSON_IsObject(json) ? "object" : "null";
}

static bool
has_type(const cJSON *types, const cJSON *json)
{
    return lp_equal(cJSON_GetStringValue(types), type_of(json)) ||
           lp_json_has_string(types, type_of(json));
}

static bool
is_among(const cJSON *choices, const cJSON *json)
{
    LP_JSON_EACH (choice, choices)
        if (cJSON_Compare(choice, json, true))
            return true;
    return false;
}

static bool
is_at_least(const cJSON *bound, const cJSON *json)
{
    return !cJSON_IsNumber(json) || json->valuedouble >= bound->valuedouble;
}

static bool
is_at_most(const cJSON *bound, const cJSON *json)
{
    return !cJSON_IsNumber(json) || json->valuedouble <= bound->valuedouble;
}

static bool
matches(const cJSON *pattern, const cJSON *json)
{
    return !cJSON_IsString(json) ||
           g_regex_match_simple(pattern->valuestring, json->valuestring, G_REGEX_DOLLAR_ENDONLY, 0);
}

static bool
has_enough(const cJSON *least, const cJSON *json)
{
    return !cJSON_IsArray(json) || cJSON_GetArraySize(json) >= least->valueint;
}

static const struct {
    const char *keyword;
    bool (*holds)(const cJSON *argument, const cJSON *json);
    const char *complaint;
} assertions[] = {
    { "type", has_type, "is not of type" },     { "enum", is_among, "is not one of" },
    { "minimum", is_at_least, "is less than" }, { "maximum", is_at_most, "is more than" },
    { "pattern", matches, "does not match" },   { "minItems", has_enough, "has fewer items than" },
};

static char *
own_fault(const cJSON *schema, const cJSON *json)
{
    for (size_t i = 0; i < G_N_ELEMENTS(assertions); i++) {
        const cJSON *argument = lp_json_get(schema, assertions[i].keyword);

        if (argument != NULL && !assertions[i].holds(argument, json)) {
            g_autofree char *expected = lp_json_print(argument);

            return g_strdup_printf(" %s %s", assertions[i].complaint, expected);
        }
    }
    LP_JSON_EACH (key, cJSON_IsObject(json) ? lp_json_get(schema, "required") : NULL)
        if (lp_json_get(json, key->valuestring) == NULL)
            return g_strdup_printf(".%s is missing", key->valuestring);
    return NULL;
}

static const cJSON *
schema_of_child(const cJSON *schema, const cJSON *child)
{
    if (child->string == NULL)
        return lp_json_get(schema, "items");

    const cJSON *named = lp_json_get(lp_json_get(schema, "properties"), child->string);
    return named != NULL ? named : lp_json_get(schema, "additionalProperties");
}

/* The fewest letters to add or drop. */
static size_t
edit_distance(const char *known, const char *typed)
{
    size_t length = strlen(known);
    g_autofree size_t *costs = g_new0(size_t, length + 1);

    for (size_t i = 0; i <= length; i++)
        costs[i] = i;
    for (; *typed != '\0'; typed++) {
        size_t diagonal = costs[0]++;

        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (known[i - 1] == g_ascii_tolower(*typed) ? 0 : 2);

            diagonal = costs[i];
            costs[i] = MIN(replaced, MIN(costs[i], costs[i - 1]) + 1);
        }
    }
    return costs[length];
}

/* It comes before other faults: a misspelt key is also a missing one. */
static char *
unknown_key(Walk *walk, const cJSON *schema, const cJSON *json)
{
    LP_JSON_EACH (child, cJSON_IsObject(json) ? json : NULL) {
        const char *nearest = NULL;

        if (!cJSON_IsFalse(schema_of_child(schema, child)))
            continue;
        LP_JSON_EACH (known, lp_json_get(schema, "properties"))
            if (nearest == NULL ||
                edit_distance(known->string, child->string) < edit_distance(nearest, child->string))
                nearest = known->string;
        walk->at = child;
        return g_strdup_printf(".%s is no known key; the nearest is \"%s\"", child->string,
                               nearest);
    }
    return NULL;
}

static char *
child_fault(Walk *walk, const cJSON *schema, const cJSON *json)
{
    int position = 0;

    LP_JSON_EACH (child, json) {
        const cJSON *inner = schema_of_child(schema, child);
        g_autofree char *fault = inner != NULL ? fault_in(walk, inner, child) : NULL;

        if (fault != NULL)
            return child->string != NULL ? g_strdup_printf(".%s%s", child->string, fault)
                                         : g_strdup_printf("[%d]%s", position, fault);
        position++;
    }
    return NULL;
}

static char *
fault_in(Walk *walk, const cJSON *schema, const cJSON *json)
{
    const char *reference = lp_json_string(schema, "$ref");

    if (reference != NULL) {
        schema = lp_json_get(lp_json_get(walk->root, "definitions"), strrchr(reference, '/') + 1);
        g_assert(schema != NULL);
    }

    walk->at = json;

    char *fault = unknown_key(walk, schema, json);
    fault = fault != NULL ? fault : own_fault(schema, json);
    LP_JSON_EACH (part, lp_json_get(schema, "allOf"))
        fault = fault != NULL ? fault : fault_in(walk, part, json);
    return fault != NULL ? fault : child_fault(walk, schema, json);
}

char *
lp_shape_fault_at(const cJSON *schema, const cJSON *json, const cJSON **culprit)
{
    Walk walk = { schema, json };
    char *fault = fault_in(&walk, schema, json);

    *culprit = walk.at;
    return fault;
}

char *
lp_shape_fault(const cJSON *schema, const cJSON *json)
{
    return fault_in(&(Walk){ schema, json }, schema, json);
}
