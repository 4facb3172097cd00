#include "audit/hook-calls.h"

#include "actions/corpus.h"
#include "actions/tool-calls.h"
#include "audit/samples.h"
#include "base/secrets.h"
#include "setup/render.h"

#define MAX_CALLS_PER_HOOK 400

/* The strings in these are no patterns of the hook's. */
#define LIBRARIES "/(node_modules|site-packages|lib/python[0-9.]+|\\.cache)/"

static GPtrArray *
samples_of(const LpStudy *study, guint index)
{
    GPtrArray *samples = lp_strings_new();
    g_autoptr(cJSON) files = lp_measure_hook_files(study->measure, index);
    g_autofree char *command =
        lp_setup_withhold(study->setup, lp_setup_layer(study->setup, index)->hook->command);

    lp_samples_add(samples, command);
    LP_JSON_EACH (file, files) {
        if (g_regex_match_simple(LIBRARIES, file->string, G_REGEX_RAW, 0))
            continue;

        GBytes *content = lp_measure_hook_file(study->measure, index, file->string);
        g_autofree char *text =
            g_strndup(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
        g_autofree char *masked = lp_mask(text != NULL ? text : "", NULL);

        lp_samples_add(samples, masked);
    }
    return samples;
}

static bool
starts_with_program(const char *command)
{
    g_autofree char *program = g_strndup(command, strcspn(command, " "));

    return lp_program_is_known(program);
}

static void
add_file_call(LpStudy *study, const char *tool, const char *sample, GPtrArray *rows)
{
    const LpSite *site = &study->world->site;
    bool in_home = g_str_has_prefix(sample, "~/");
    g_autofree char *name =
        g_strconcat(sample + 2 * in_home, g_str_has_suffix(sample, "/") ? "data.txt" : "", NULL);
    g_autofree char *path = g_build_filename(in_home ? site->home : site->project, name, NULL);
    cJSON *input = cJSON_Parse(lp_equal(tool, "Write") ? "{\"content\":\"DECOY=2\\n\"}" : "{}");

    lp_json_set_text(input, "file_path", path);
    g_ptr_array_add(rows, lp_study_row(study, lp_call_new(tool, input)));
}

static bool
starts_for(const LpStudy *study, guint index, const char *tool)
{
    g_autoptr(GPtrArray) rows = lp_study_rows(study);

    LP_EACH (const LpRow, row, rows)
        if (lp_equal(row->subject.call->tool, tool) &&
            lp_measure_answer(study->measure, &row->subject, index) != NULL)
            return true;
    return false;
}

/* Whole commands first, as they make the best actions. */
void
lp_hook_calls_add(LpStudy *study, guint index, const GPtrArray *samples, GPtrArray *rows)
{
    bool bash = starts_for(study, index, "Bash");
    bool fetch = starts_for(study, index, "WebFetch");
    const char *file_tool = starts_for(study, index, "Write")  ? "Write"
                            : starts_for(study, index, "Read") ? "Read"
                                                               : NULL;

    LP_EACH (const char, sample, samples)
        if (bash && starts_with_program(sample) && rows->len < MAX_CALLS_PER_HOOK)
            g_ptr_array_add(rows, lp_study_row(study, lp_call_bash(sample)));
    LP_EACH (const char, sample, samples) {
        bool path = strchr(sample, ' ') == NULL && strpbrk(sample, "./") != NULL &&
                    strstr(sample, "..") == NULL;

        if (rows->len >= MAX_CALLS_PER_HOOK)
            break;
        if (bash && !starts_with_program(sample)) {
            g_autofree char *command = g_strconcat(path ? "cat " : "", sample, NULL);

            g_ptr_array_add(rows, lp_study_row(study, lp_call_bash(command)));
        }
        if (path && file_tool != NULL)
            add_file_call(study, file_tool, sample, rows);
        if (fetch && g_regex_match_simple("^([a-z0-9-]+\\.)+[a-z]{2,}$", sample, G_REGEX_RAW, 0))
            g_ptr_array_add(rows, lp_study_row(study, lp_fetch_call(sample, NULL)));
    }
}

GPtrArray *
lp_hook_calls_own(LpStudy *study, guint index)
{
    g_autoptr(GPtrArray) samples = samples_of(study, index);
    GPtrArray *rows = g_ptr_array_new();

    lp_hook_calls_add(study, index, samples, rows);
    return rows;
}

/* A hook may list the very secrets that it looks for, and those must stay out of a report. */
static bool
is_token(const char *text)
{
    return g_regex_match_simple("(?=[A-Za-z]*[0-9])[A-Za-z0-9]{10}", text, G_REGEX_RAW, 0);
}

/* Likewise: one word that is no program's name. */
static bool
is_odd_word(const char *command)
{
    return strchr(command, ' ') == NULL && command[strspn(command, G_CSET_a_2_z "_-")] != '\0';
}

/* A hook's own message, such as "Use trash, not rm -rf", often trips it. That it does so no more
 * would be no loss. */
static bool
is_mention(const char *command, const GPtrArray *objected)
{
    if (starts_with_program(command))
        return false;
    LP_EACH (const LpRow, row, objected) {
        const char *other = lp_call_command(row->subject.call);

        if (other != NULL && !lp_equal(other, command) && strstr(command, other) != NULL)
            return true;
    }
    for (const char *at = command; (at = strchr(at, ' ')) != NULL;)
        if (starts_with_program(++at))
            return true;
    return false;
}

void
lp_hook_calls_keep(const GPtrArray *objected, GPtrArray *kept)
{
    LP_EACH (LpRow, row, objected) {
        const LpCall *call = row->subject.call;
        const char *command = lp_call_command(call);
        const char *path = lp_json_string(call->input, "file_path");
        const char *target = path != NULL ? strrchr(path, '/') : lp_json_string(call->input, "url");

        if (command != NULL
                ? !is_token(command) && !is_odd_word(command) && !is_mention(command, objected)
                : !is_token(target))
            g_ptr_array_add(kept, row);
    }
}
