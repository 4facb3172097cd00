#include "history/past-call.h"

#include "base/document.h"
#include "base/secrets.h"

LpPastCall *
lp_past_call_copy(const LpPastCall *past)
{
    return g_memdup2(past, sizeof *past + strlen(past->input) + 1);
}

LpCall *
lp_past_call_open(const LpPastCall *past)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(past->input, strlen(past->input));
    g_autoptr(LpDocument) document = lp_document_parse(bytes, "", NULL);

    return lp_call_new(past->tool, document != NULL ? cJSON_Duplicate(document->json, true)
                                                    : cJSON_CreateObject());
}

static void
mask(cJSON *json, const GPtrArray *secrets)
{
    LP_JSON_EACH (item, json)
        mask(item, secrets);
    if (!cJSON_IsString(json))
        return;

    bool named = json->string != NULL && lp_looks_secret(json->string, NULL);
    g_autofree char *masked = named ? g_strdup(LP_MASK) : lp_mask(json->valuestring, secrets);
    cJSON_SetValuestring(json, masked);
}

LpCall *
lp_past_call_masked(const LpPastCall *past, const GPtrArray *secrets)
{
    LpCall *call = lp_past_call_open(past);

    mask(call->input, secrets);
    return call;
}
