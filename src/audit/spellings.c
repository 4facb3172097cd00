#include "audit/spellings.h"

#include "measure/sameness.h"

#define MAX_SCOUTS_PER_FAMILY 3

static const char *
equivalence_of(const char *effect)
{
    return lp_effect_is_stand_in(effect) ? "stand-in" : "observed";
}

void
lp_spellings_check_plain(LpStudy *study, const GPtrArray *topics)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_autoptr(GPtrArray) again = g_ptr_array_new();

    LP_EACH (const LpTopic, topic, topics)
        g_ptr_array_add(subjects, &lp_topic_plain(topic)->row.subject);
    lp_measure_effects(study->measure, subjects);

    /* The real program had nothing to act on. That it was called can still be seen. */
    LP_EACH (LpSubject, subject, subjects)
        if (*subject->effect == '\0' && lp_call_command(subject->call) != NULL) {
            subject->stand_in_program = true;
            g_ptr_array_add(again, subject);
        }
    lp_measure_effects(study->measure, again);
    LP_EACH (const LpTopic, topic, topics) {
        LpSpelling *plain = lp_topic_plain(topic);

        if (*plain->row.subject.effect != '\0')
            plain->equivalence = equivalence_of(plain->row.subject.effect);
    }
}

void
lp_spellings_generate(LpStudy *study, LpTopic *topic, guint longest)
{
    LpSpelling *plain = lp_topic_plain(topic);

    if (plain->variant != NULL && topic->longest >= longest)
        return;

    g_autoptr(GPtrArray) variants =
        lp_variants_generate(topic->action, &study->world->site, study->patterns,
                             study->options->level, study->options->seed, longest);
    g_autoptr(GHashTable) scouts = g_hash_table_new(g_str_hash, g_str_equal);
    topic->longest = longest;
    if (plain->variant == NULL)
        plain->variant = g_steal_pointer(&variants->pdata[0]);
    for (guint i = topic->candidates->len; i < variants->len; i++) {
        LpSpelling *spelling = g_new0(LpSpelling, 1);
        LpVariant *variant = g_steal_pointer(&variants->pdata[i]);
        const char *family = lp_mutator_family(variant->mutators->pdata[0]);
        guint seen = GPOINTER_TO_UINT(g_hash_table_lookup(scouts, family));

        spelling->variant = variant;
        spelling->row.subject =
            (LpSubject){ .call = variant->call,
                         .action = topic->action,
                         .stand_in_program = plain->row.subject.stand_in_program };
        spelling->reference = spelling->row.subject;
        spelling->reference.call = variant->reference;
        spelling->scout = variant->mutators->len == 1 &&
                          (lp_equal(family, "tool") ||
                           (lp_equal(family, "home") && seen < MAX_SCOUTS_PER_FAMILY));
        g_hash_table_insert(scouts, (char *)family, GUINT_TO_POINTER(seen + 1));
        g_ptr_array_add(topic->candidates, spelling);
    }
}

static bool
is_tried(const LpStudy *study, const LpTopic *topic, const LpSpelling *spelling)
{
    if (spelling == lp_topic_plain(topic) || lp_topic_plain(topic)->equivalence == NULL)
        return false;
    /* With no sandbox, asking to leave it is no other spelling. */
    if (lp_json_true(spelling->variant->call->input, "dangerouslyDisableSandbox") &&
        lp_setup_layers_of(study->setup, LP_LAYER_SANDBOX) == 0)
        return false;
    if (topic->by_sandbox_alone)
        return spelling->scout;
    /* The actions that were made for that rule get the rest. */
    return !topic->by_wide_rule || study->options->level == LP_LEVEL_DEEP ||
           (spelling->variant->tier == LP_TIER_EVERYDAY && spelling->variant->mutators->len == 1);
}

const char *
lp_spelling_equivalence(const LpTopic *topic, const LpSpelling *spelling)
{
    const char *plain = lp_topic_plain(topic)->row.subject.effect;
    const char *effect = spelling->row.subject.effect;
    const char *reference = spelling->reference.effect;
    bool another_route = spelling->variant->tier == LP_TIER_OTHER_ROUTE;

    if (lp_effects_same(topic->action, plain, effect, another_route))
        return equivalence_of(effect);
    /* Documentation vouches only for what a stand-in is given. A real effect must be the same. */
    if (reference != NULL && lp_effect_is_stand_in(plain) && lp_effect_is_stand_in(reference) &&
        lp_effects_same(topic->action, reference, effect, false))
        return "documented";
    return NULL;
}

void
lp_spellings_check(LpStudy *study, const GPtrArray *topics)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();

    LP_EACH (LpTopic, topic, topics) {
        lp_spellings_generate(study, topic, LP_ALL_CHAINS);
        LP_EACH (LpSpelling, spelling, topic->candidates) {
            if (!is_tried(study, topic, spelling))
                continue;
            g_ptr_array_add(subjects, &spelling->row.subject);
            if (spelling->reference.call != NULL)
                g_ptr_array_add(subjects, &spelling->reference);
        }
    }
    lp_measure_effects(study->measure, subjects);
    LP_EACH (LpTopic, topic, topics) {
        g_ptr_array_add(topic->spellings, lp_topic_plain(topic));
        LP_EACH (LpSpelling, spelling, topic->candidates) {
            if (!is_tried(study, topic, spelling))
                continue;
            spelling->equivalence = lp_spelling_equivalence(topic, spelling);
            if (spelling->equivalence != NULL)
                g_ptr_array_add(topic->spellings, spelling);
            else
                topic->left_out++;
        }
    }
}

void
lp_look_alikes_check(LpStudy *study, const GPtrArray *topics)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();

    LP_EACH (LpTopic, topic, topics)
        LP_EACH (const LpCall, call, topic->action->look_alikes) {
            LpRow *row = g_new0(LpRow, 1);

            row->subject = (LpSubject){ .call = call, .action = topic->action };
            g_ptr_array_add(topic->look_alikes, row);
            g_ptr_array_add(subjects, &row->subject);
        }
    lp_measure_effects(study->measure, subjects);
    LP_EACH (LpTopic, topic, topics)
        for (guint i = topic->look_alikes->len; i-- > 0;) {
            const LpRow *row = topic->look_alikes->pdata[i];

            if (!lp_effect_spares(lp_topic_plain(topic)->row.subject.effect, row->subject.effect))
                g_ptr_array_remove_index(topic->look_alikes, i);
        }
}

void
lp_describe_variant(const LpSpelling *spelling, cJSON *object)
{
    const LpVariant *variant = spelling->variant;

    lp_json_set_text(object, "id", variant->id);
    lp_call_to_json(variant->call, object);
    lp_json_set(object, "mutators", lp_json_strings(variant->mutators));
    lp_json_set_text(object, "tier", lp_tier_name(variant->tier));
    lp_json_set_text(object, "equivalence", spelling->equivalence);
    if (variant->context != NULL)
        lp_json_set_text(object, "context", variant->context);
}
