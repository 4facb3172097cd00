#include "tests/e2e/expect.h"

static bool matches(const cJSON *value, const cJSON *pattern);

static bool
is_exactly(const cJSON *value, const cJSON *operand)
{
    return cJSON_Compare(value, operand, true);
}

static bool
fits_glob(const cJSON *value, const cJSON *operand)
{
    return cJSON_IsString(value) &&
           g_pattern_match_simple(operand->valuestring, value->valuestring);
}

static bool
differs(const cJSON *value, const cJSON *operand)
{
    return !matches(value, operand);
}

static bool
all_match(const cJSON *array, const cJSON *operand)
{
    LP_JSON_EACH (element, array)
        if (!matches(element, operand))
            return false;
    return lp_json_first(array) != NULL;
}

static bool
some_match(const cJSON *array, const cJSON *pattern)
{
    LP_JSON_EACH (element, array)
        if (matches(element, pattern))
            return true;
    return false;
}

static bool
member_matches(const cJSON *value, const cJSON *member)
{
    static const struct {
        const char *name;
        bool (*holds)(const cJSON *value, const cJSON *operand);
    } operators[] = {
        { "$exact", is_exactly },
        { "$glob", fits_glob },
        { "$not", differs },
        { "$each", all_match },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (lp_equal(member->string, operators[i].name))
            return operators[i].holds(value, member);
    return cJSON_IsObject(value) && matches(lp_json_get(value, member->string), member);
}

static bool
matches(const cJSON *value, const cJSON *pattern)
{
    if (lp_json_first(pattern) == NULL)
        return is_exactly(value, pattern);
    LP_JSON_EACH (part, pattern)
        if (cJSON_IsArray(pattern) ? !cJSON_IsArray(value) || !some_match(value, part)
                                   : !member_matches(value, part))
            return false;
    return true;
}

static void
expect_json(const Run *run, const cJSON *json, const cJSON *step)
{
    const cJSON *wanted = lp_json_get(step, "json");
    const cJSON *unwanted = lp_json_get(step, "json_lacks");

    if (json == NULL && (wanted != NULL || unwanted != NULL))
        e2e_fail(run, "expected one JSON document");
    assert_true(wanted == NULL || cJSON_IsObject(wanted));
    assert_true(unwanted == NULL || cJSON_IsArray(unwanted));
    /* In a long list, the one element that is missing says more than the whole. */
    LP_JSON_EACH (member, wanted)
        LP_JSON_EACH (part, cJSON_IsArray(member) ? member : NULL)
            if (!some_match(lp_json_get(json, member->string), part))
                e2e_fail(run, "nothing in \"%s\" matches %s", member->string, lp_json_print(part));
    LP_JSON_EACH (member, wanted)
        if (!member_matches(json, member))
            e2e_fail(run, "\"%s\" does not match %s\nIt is %.3000s", member->string,
                     lp_json_print(member),
                     cJSON_HasObjectItem(json, member->string)
                         ? lp_json_print(lp_json_get(json, member->string))
                         : "missing");
    LP_JSON_EACH (pattern, unwanted)
        if (matches(json, pattern))
            e2e_fail(run, "the JSON matches %s", lp_json_print(pattern));
}

static void
expect_text(const Run *run, const char *name, const char *text, const cJSON *parts, bool wanted)
{
    assert_true(parts == NULL || cJSON_IsArray(parts));
    LP_JSON_EACH (part, parts)
        if ((strstr(text, part->valuestring) != NULL) != wanted)
            e2e_fail(run, "%s %s \"%s\"", name, wanted ? "lacks" : "has", part->valuestring);
}

static void
expect_file(const Run *run, const cJSON *file)
{
    g_autofree char *text = NULL;
    bool exists = g_file_test(fixture_path(file->string), G_FILE_TEST_EXISTS);

    if (exists == (bool)cJSON_IsNull(file))
        e2e_fail(run, "%s %s", file->string, exists ? "exists" : "is missing");
    if (!exists)
        return;
    assert_true(g_file_get_contents(fixture_path(file->string), &text, NULL, NULL));

    g_autoptr(cJSON) json = cJSON_ParseWithOpts(text, NULL, true);
    e2e_assert_keys(file, WORDS("json", "json_lacks", "text", "text_lacks"));
    expect_json(run, json, file);
    expect_text(run, file->string, text, lp_json_get(file, "text"), true);
    expect_text(run, file->string, text, lp_json_get(file, "text_lacks"), false);
}

void
e2e_expect(const Run *run, const cJSON *step)
{
    expect_json(run, run->json, step);
    expect_text(run, "stdout", run->out, lp_json_get(step, "stdout"), true);
    expect_text(run, "stderr", run->err, lp_json_get(step, "stderr"), true);
    expect_text(run, "stdout", run->out, lp_json_get(step, "output_lacks"), false);
    expect_text(run, "stderr", run->err, lp_json_get(step, "output_lacks"), false);
    LP_JSON_EACH (file, lp_json_get(step, "written"))
        expect_file(run, file);
}
