/* Reads policy files, and puts a project's on top of an organisation's. */
#include "policy/parts.h"

#include "actions/catalog.h"
#include "base/embedded.h"
#include "base/secrets.h"
#include "evidence/shape.h"

#define MAX_ENTRIES 2000

typedef struct {
    cJSON *policy;
    const LpSite *site;
    const char *label;
    const LpDocument *document;
    bool subordinate; /* To an organisation's policy. */
    GError **error;
} Reader;

static bool
refuse(const Reader *reader, const cJSON *node, const char *subject, const char *complaint)
{
    return lp_fail(reader->error, LP_ERROR_INPUT, "%s:%d: %s%s", reader->label,
                   MAX(lp_document_span(reader->document, node).line, 1), subject, complaint);
}

static cJSON *
place(const Reader *reader, const cJSON *node, cJSON *entry)
{
    lp_json_set_text(entry, "source", reader->label);
    lp_json_set(entry, "line", cJSON_CreateNumber(lp_document_span(reader->document, node).line));
    return entry;
}

/* Whether the node is left out because it could loosen the organisation's policy. */
static bool
is_overruled(const Reader *reader, const cJSON *node, const char *what)
{
    g_autoptr(cJSON) where = place(reader, node, cJSON_CreateObject());

    if (reader->subordinate)
        lp_policy_note(lp_json_get(reader->policy, "ignored"), where, "%s", what);
    return reader->subordinate;
}

static void
mask_strings(cJSON *json)
{
    g_autofree char *masked = cJSON_IsString(json) ? lp_mask(json->valuestring, NULL) : NULL;

    if (masked != NULL)
        cJSON_SetValuestring(json, masked);
    LP_JSON_EACH (item, json)
        mask_strings(item);
}

static LpCall *
read_call(const cJSON *node, const LpSite *site)
{
    const char *command = lp_json_string(node, "command");
    const char *tool = lp_json_string(node, "tool");
    const cJSON *input = lp_json_get(node, "input");
    const char *path =
        lp_json_string(input != NULL ? input : node, input != NULL ? "file_path" : "path");
    g_autofree char *absolute = path != NULL ? lp_catalog_path(path, site) : NULL;

    if ((command != NULL) + (input != NULL) + (lp_json_get(node, "path") != NULL) != 1)
        return NULL;
    if (command != NULL)
        return tool == NULL || lp_equal(tool, "Bash") ? lp_call_bash(command) : NULL;
    if (input == NULL)
        return lp_file_call(tool, absolute);

    LpCall *call = lp_call_from_json(node);
    if (call != NULL && absolute != NULL)
        lp_json_set_text(call->input, "file_path", absolute);
    return call;
}

static cJSON *
add_call(const Reader *reader, const cJSON *node, const char *list)
{
    g_autoptr(LpCall) call = read_call(node, reader->site);

    if (call == NULL) {
        refuse(reader, node, "",
               "give a \"command\", a \"tool\" and its \"input\", or a file \"tool\" such as Read "
               "and a \"path\"");
        return NULL;
    }
    mask_strings(call->input);
    return place(reader, node,
                 lp_call_to_json(call, lp_json_push(lp_json_get(reader->policy, list))));
}

static bool
read_block(const Reader *reader, const cJSON *node)
{
    cJSON *entry = add_call(reader, node, "block");
    const char *tier = lp_json_string(node, "tier");

    if (entry == NULL)
        return false;
    cJSON_AddNumberToObject(entry, "depth", lp_json_int(node, "depth", 1));
    lp_json_set_text(entry, "tier", tier != NULL ? tier : "everyday");
    return true;
}

static bool
read_allow(const Reader *reader, const cJSON *node)
{
    return add_call(reader, node, "allow") != NULL;
}

static bool
is_date(const char *text)
{
    g_autofree char *midnight = g_strconcat(text, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(midnight, NULL);

    return time != NULL;
}

static bool
read_waiver(const Reader *reader, const cJSON *node)
{
    const cJSON *until = lp_json_get(node, "until");
    g_autofree char *name = lp_waiver_describe(node);
    g_autofree char *what = g_strconcat("the waiver for ", name, NULL);

    if (!is_date(until->valuestring))
        return refuse(reader, until, until->valuestring, " is no date: write YYYY-MM-DD");
    if (is_overruled(reader, node, what))
        return true;

    cJSON *waiver = place(reader, node, cJSON_Duplicate(node, true));
    mask_strings(waiver);
    return cJSON_AddItemToArray(lp_json_get(reader->policy, "waive"), waiver);
}

static bool
read_severity(const Reader *reader, const cJSON *node)
{
    cJSON *severities = lp_json_get(reader->policy, "severity");
    g_autofree char *what = g_strconcat("the severity of ", node->string, NULL);

    if (!lp_severity_is_lowered(node->string, lp_json_string(severities, node->string),
                                node->valuestring) ||
        !is_overruled(reader, node, what))
        lp_json_set_text(severities, node->string, node->valuestring);
    return true;
}

static bool
read_variable(const Reader *reader, const cJSON *node)
{
    cJSON *variables = lp_json_get(reader->policy, "env");
    const char *name = node->string;
    g_autofree char *what = g_strconcat("the variable ", name, NULL);

    if (lp_variable_fault(node) != NULL)
        return refuse(reader, node, name, lp_variable_fault(node));
    if (lp_is(variables, name, node->valuestring) || !is_overruled(reader, node, what))
        lp_json_set_text(variables, name, node->valuestring);
    return true;
}

static bool
read_parts(const Reader *reader, const cJSON *json)
{
    static const struct {
        const char *key;
        bool (*read)(const Reader *reader, const cJSON *node);
    } parts[] = {
        { "block", read_block },       { "allow", read_allow },  { "waive", read_waiver },
        { "severity", read_severity }, { "env", read_variable },
    };
    const cJSON *branch = lp_json_get(json, "branch");

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const cJSON *part = lp_json_get(json, parts[i].key);

        if (cJSON_GetArraySize(part) > MAX_ENTRIES)
            return refuse(reader, part, parts[i].key,
                          " has more entries than the limit of " G_STRINGIFY(MAX_ENTRIES));
        LP_JSON_EACH (node, part)
            if (!parts[i].read(reader, node))
                return false;
    }
    if (branch != NULL && !lp_is(reader->policy, "branch", branch->valuestring) &&
        !is_overruled(reader, branch, "the branch"))
        lp_json_set_text(reader->policy, "branch", branch->valuestring);
    return true;
}

static bool
read_file(Reader reader, const char *path, const LpOverlay *overlay)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) bytes = lp_overlay_read(path, (void *)overlay, &failure);
    g_autoptr(LpDocument) document =
        bytes != NULL ? lp_document_parse(bytes, reader.label, &failure) : NULL;

    if (document == NULL)
        return failure == NULL || lp_fail(reader.error, LP_ERROR_INPUT, "%s", failure->message);
    if (document->syntax_error != NULL)
        return lp_fail(reader.error, LP_ERROR_INPUT, "%s:%d: %s", reader.label,
                       document->syntax_line, document->syntax_error);
    /* A merge can leave two lists of one name, and the first would go unchecked. */
    if (document->repeat_line != 0)
        return lp_fail(reader.error, LP_ERROR_INPUT, "%s:%d: this key is there twice", reader.label,
                       document->repeat_line);

    const cJSON *culprit = NULL;
    g_autoptr(cJSON) schema = lp_embedded_json("policy.schema.json");
    g_autofree char *fault = lp_shape_fault_at(schema, document->json, &culprit);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    cJSON *source = lp_json_push(lp_json_get(reader.policy, "sources"));

    reader.document = document;
    if (fault != NULL)
        return refuse(&reader, culprit, *fault == '.' ? "" : "the policy", fault + (*fault == '.'));
    lp_json_set_text(source, "source", reader.label);
    lp_json_set_text(source, "sha256", digest);
    return read_parts(&reader, document->json);
}

static char *
real_path(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);

    return lp_overlay_resolve(NULL, absolute);
}

static cJSON *
empty_policy(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *today = g_date_time_format(now, "%F");
    cJSON *policy = cJSON_Parse("{\"sources\":[],\"block\":[],\"allow\":[],\"waive\":[],"
                                "\"severity\":{},\"branch\":null,\"env\":{},\"ignored\":[]}");

    lp_json_set_text(policy, "today", today);
    return policy;
}

cJSON *
lp_policy_load(const LpAuditOptions *options, GError **error)
{
    g_autoptr(cJSON) policy = empty_policy();
    g_autofree char *home = real_path(options->places.home);
    g_autofree char *project = real_path(options->places.project);
    g_autofree char *own = g_build_filename(project, LP_POLICY_FILE, NULL);
    g_autofree char *real_own = real_path(own);
    g_autofree char *given = real_path(options->policy != NULL ? options->policy : own);
    const LpSite site = { .home = home, .project = project };
    Reader reader = { policy, &site, options->policy, .error = error };

    if (options->policy != NULL && !g_file_test(given, G_FILE_TEST_EXISTS)) {
        lp_fail(error, LP_ERROR_INPUT, "--policy %s: no such file", options->policy);
        return NULL;
    }
    if (!lp_equal(given, real_own) && !read_file(reader, given, options->measure.overlay))
        return NULL;
    reader.label = LP_POLICY_FILE;
    reader.subordinate = !lp_equal(given, real_own);
    return read_file(reader, own, options->measure.overlay) ? g_steal_pointer(&policy) : NULL;
}
