#include "tests/e2e/support.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOWN_BYTES 6000

static const char *
existing(char *path, const char *remedy)
{
    const char *kept = g_intern_string(path);

    g_free(path);
    if (!g_file_test(kept, G_FILE_TEST_EXISTS))
        fail_msg("%s is missing: %s", kept, remedy);
    return kept;
}

const char *
e2e_source(const char *name)
{
    return existing(g_build_filename(SOURCE_FOLDER, name, NULL), "restore it");
}

const char *
e2e_program(void)
{
    return existing(g_strdup(PROGRAM_PATH), "build it");
}

const char *
e2e_client(const char *version)
{
    const char *folder = g_getenv("LAYERPROOF_CLIENTS");

    return existing(g_build_filename(folder != NULL ? folder : SOURCE_FOLDER "/.client", version,
                                     "claude", NULL),
                    "run scripts/setup");
}

void
e2e_init(int argc, char **argv)
{
    /* The client, its sandbox and many hooks treat what is under /tmp as scratch. */
    g_setenv("TMPDIR", "/var/tmp", true);
    umask(022);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
}

int
e2e_begin(void **state)
{
    static const char *const programs[] = { "bwrap", "ssh-keygen" };
    int failed = fixture_begin(state);

    /* Root starts the jail as another user, who must be able to reach bwrap. */
    failed |= chmod(fixture_path(""), 0755) | mkdir(fixture_path("managed"), 0755) |
              mkdir(fixture_path("tmp"), 0755) | mkdir(fixture_path("bin"), 0755);

    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *real = g_find_program_in_path(programs[i]);
        g_autofree char *link = g_build_filename(fixture_path("bin"), programs[i], NULL);

        if (real != NULL)
            failed |= symlink(real, link);
    }
    return failed;
}

cJSON *
e2e_load(const char *name)
{
    const char *const placeholders[][2] = {
        { "{home}", fixture_path("home") },
        { "{project}", fixture_path("project") },
        { "{managed}", fixture_path("managed") },
        { "{root}", fixture_path("") },
        { "{source}", SOURCE_FOLDER },
        { "{program}", PROGRAM_PATH },
        { "{client}", e2e_client(PINNED_CLIENT) },
    };
    g_autofree char *path = g_build_filename(e2e_source("tests/e2e"), name, NULL);
    g_autofree char *contents = NULL;

    assert_true(g_file_get_contents(path, &contents, NULL, NULL));

    g_autoptr(GString) text = g_string_new(contents);
    for (size_t i = 0; i < G_N_ELEMENTS(placeholders); i++)
        g_string_replace(text, placeholders[i][0], placeholders[i][1], 0);

    cJSON *json = cJSON_ParseWithOpts(text->str, NULL, true);
    if (json == NULL)
        fail_msg("%s is not JSON from here on: %.60s", path, cJSON_GetErrorPtr());
    return json;
}

void
e2e_assert_keys(const cJSON *object, const char *const *keys)
{
    assert_true(cJSON_IsObject(object));
    LP_JSON_EACH (member, object)
        if (!g_strv_contains(keys, member->string))
            fail_msg("unknown key \"%s\"", member->string);
}

static char *
text_of(const cJSON *text)
{
    GString *lines = g_string_new(cJSON_GetStringValue(text));

    LP_JSON_EACH (line, text)
        g_string_append_printf(lines, "%s\n", line->valuestring);
    return g_string_free(lines, false);
}

static char *
contents_of(const cJSON *file)
{
    char *contents = NULL;

    if (lp_json_get(file, "json") != NULL)
        return cJSON_Print(lp_json_get(file, "json"));
    if (lp_json_string(file, "copy") == NULL)
        return text_of(cJSON_IsObject(file) ? lp_json_get(file, "text") : file);
    assert_true(
        g_file_get_contents(e2e_source(lp_json_string(file, "copy")), &contents, NULL, NULL));
    return contents;
}

static void
write_file(const char *path, const cJSON *file)
{
    g_autofree char *contents = contents_of(file);
    const char *mode = lp_json_string(file, "mode");

    if (mode == NULL)
        mode = g_str_has_prefix(contents, "#!") ? "755" : "644";
    assert_true(g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    assert_int_equal(chmod(path, strtol(mode, NULL, 8)), 0);
}

void
e2e_lay_out(const cJSON *files)
{
    LP_JSON_EACH (file, files) {
        const char *path = fixture_path(file->string);
        g_autofree char *folder = g_path_get_dirname(path);

        if (cJSON_IsObject(file))
            e2e_assert_keys(file, WORDS("text", "json", "copy", "mode", "link"));
        assert_int_equal(g_mkdir_with_parents(folder, 0755), 0);
        if (g_str_has_suffix(path, "/"))
            continue;

        bool removed = unlink(path) == 0;
        if (cJSON_IsNull(file))
            assert_true(removed);
        else if (lp_json_string(file, "link") != NULL)
            assert_int_equal(symlink(lp_json_string(file, "link"), path), 0);
        else
            write_file(path, file);
    }
}

GStrv
e2e_arguments(const char *const *launcher, const char *client, const char *const *words)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

    g_strv_builder_addv(argv, (const char **)(launcher != NULL ? launcher : WORDS(e2e_program())));
    g_strv_builder_add_many(argv, words[0], "--home", fixture_path("home"), "--project",
                            fixture_path("project"), "--managed", fixture_path("managed"), NULL);
    if (client != NULL)
        g_strv_builder_add_many(argv, "--client", client, NULL);
    g_strv_builder_addv(argv, (const char **)words + 1);
    return g_strv_builder_end(argv);
}

GStrv
e2e_environment(void)
{
    GStrv environment = g_environ_setenv(NULL, "HOME", fixture_path("home"), true);

    environment = g_environ_setenv(environment, "TMPDIR", fixture_path("tmp"), true);
    environment = g_environ_setenv(environment, "XDG_CACHE_HOME", fixture_path("cache"), true);
    return g_environ_setenv(environment, "PATH", fixture_path("bin"), true);
}

GStrv
e2e_tool_environment(void)
{
    return g_environ_setenv(e2e_environment(), "PATH", g_getenv("PATH"), true);
}

Run *
e2e_spawn(const char *const *argv, GStrv environment)
{
    g_autoptr(GError) error = NULL;
    Run *run = g_new0(Run, 1);
    int status = 0;

    if (!g_spawn_sync(fixture_path("project"), (char **)argv, environment, G_SPAWN_SEARCH_PATH,
                      NULL, NULL, &run->out, &run->err, &status, &error))
        fail_msg("%s", error->message);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    run->json = cJSON_ParseWithOpts(run->out, NULL, true);
    return run;
}

void
run_free(Run *run)
{
    cJSON_Delete(run->json);
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

Run *
e2e_run(const char *const *words)
{
    g_auto(GStrv) argv = e2e_arguments(NULL, e2e_client(PINNED_CLIENT), words);
    g_auto(GStrv) environment = e2e_environment();

    return e2e_spawn((const char *const *)argv, environment);
}

void
e2e_fail(const Run *run, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_printerr("stdout: %.*s\nstderr: %.*s\n", g_getenv("LAYERPROOF_SHOW_ALL") ? -1 : SHOWN_BYTES,
               run->out, SHOWN_BYTES, run->err);
    fail_msg("%s", message);
}

void
e2e_assert_status(const Run *run, int status)
{
    if (run->status != status)
        e2e_fail(run, "the exit status is %d, not %d", run->status, status);
}
