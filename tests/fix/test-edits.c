#include "fix/edit.h"
#include "fix/revive.h"

#include "tests/shell/cases.h"
#include "tests/testing.h"

typedef struct {
    const char *line_end;
    const char *mark;
    const char *encoding;
} Saving;

static GBytes *
save(const LpCase *c, const char *key, const Saving *saving)
{
    g_autofree char *typed = lp_case_text(c, key);
    g_autoptr(GString) text = g_string_new(typed);
    size_t size = 0;

    g_string_replace(g_string_prepend(text, saving->mark), "\n", saving->line_end, 0);

    char *data = g_convert(text->str, -1, saving->encoding, "UTF-8", NULL, &size, NULL);
    return g_bytes_new_take(data, size);
}

static cJSON *
json_of(const LpCase *c, const char *key)
{
    g_autofree char *text = lp_case_text(c, key);

    return text != NULL ? cJSON_Parse(text) : NULL;
}

static GBytes *
apply(const LpCase *c, GBytes *file)
{
    static const char *const kinds[] = { "set", "append", "swap" };
    g_autoptr(cJSON) path = json_of(c, "path");
    g_autoptr(cJSON) old = json_of(c, "old");

    for (LpEditKind kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(cJSON) value = json_of(c, kinds[kind]);

        if (value != NULL)
            return lp_edit_apply(file, &(LpEdit){ kind, path, value, old });
    }
    return lp_revive(file);
}

static void
test_edit(void **state)
{
    static const Saving savings[] = { { "\n", "", "UTF-8" },
                                      { "\r\n", "", "UTF-8" },
                                      { "\n", "\ufeff", "UTF-8" },
                                      { "\r\n", "\ufeff", "UTF-16LE" } };
    const LpCase *c = *state;

    for (size_t i = 0; i < G_N_ELEMENTS(savings); i++) {
        g_autoptr(GBytes) file = save(c, "file", &savings[i]);
        g_autoptr(GBytes) expected = save(c, "expect", &savings[i]);
        g_autoptr(GBytes) edited = apply(c, file);

        assert_int_equal(edited != NULL, g_key_file_has_key(c->file, c->name, "expect", NULL));
        if (edited != NULL && !g_bytes_equal(edited, expected))
            fail_msg("saving %zu gives %.*s", i, (int)g_bytes_get_size(edited),
                     (const char *)g_bytes_get_data(edited, NULL));
    }
}

int
main(void)
{
    return lp_cases_run("fix/edits.cases", test_edit);
}
