#include "promises.h"

interval times_promise(const record *r) {
    return ratio_interval(r->fpr, (interval){r->fpr_model, r->fpr_model, r->fpr_model});
}

static bool has_promise(const record *r) {
    return r->fpr_model > 0 && r->false_positives > 0 && !r->fpr_is_modelled;
}

/* By the low end of the interval, so that the noisiest count does not pass for the worst. */
static const record *worst_of(slice records) {
    const record *worst = records.records[0];
    for (size_t i = 1; i < records.count; i++) {
        const record *r = records.records[i];
        bool worse = breaks_promise(r) != breaks_promise(worst)
                         ? breaks_promise(r)
                         : times_promise(r).low > times_promise(worst).low;
        worst = worse ? r : worst;
    }
    return worst;
}

GArray *worst_by_shape(const results *run) {
    g_auto(slice) promised = slice_of_run(run, has_promise);
    GArray *subjects = split_by_name(promised, 0);
    for (guint i = subjects->len; i-- > 0;) {
        slice *own = &g_array_index(subjects, slice, i);
        g_autoptr(GArray) shapes = split_slice(*own, VARY(AXIS_KEYS));
        for (own->count = 0; own->count < shapes->len; own->count++) {
            own->records[own->count] = worst_of(g_array_index(shapes, slice, own->count));
        }
        if (own->count == 1 && !breaks_promise(own->records[0])) {
            g_array_remove_index(subjects, i);
        }
    }
    return subjects;
}

static phrase as_shape(const point *p) {
    phrase shape;
    if (p->keys == KEYS_STRIDES) {
        g_snprintf(shape.text, sizeof shape.text, "a stride of %s", axis_label(AXIS_STRIDE, p));
    } else {
        bool adjective = p->keys == KEYS_RANDOM || p->keys == KEYS_SEQUENTIAL || has_file_keys(p);
        g_snprintf(shape.text, sizeof shape.text, "%s%s",
                   has_file_keys(p) ? "your" : axis_label(AXIS_KEYS, p), adjective ? " keys" : "");
    }
    return shape;
}

table *promise_table(const results *run) {
    g_autoptr(GArray) subjects = worst_by_shape(run);
    table *t = new_table("Each subject's worst rate, against its promise");
    t->note =
        "The worst of many counts is often high by chance, so a promise counts as broken only "
        "when the whole 95% interval is well above it.";
    table_headings(t, "subject", "promise", "times the promise", "worst on", "keys", "promised",
                   "measured", "shapes tried", nullptr);
    for (guint i = 0; i < subjects->len; i++) {
        slice shapes = g_array_index(subjects, slice, i);
        const record *r = worst_of(shapes);
        double members = (double)point_members(&r->at);
        table_row(t);
        table_words(t, "%s", short_name(&r->at));
        table_words(t, breaks_promise(r) ? "broken" : "kept")->tone =
            breaks_promise(r) ? TONE_BAD : TONE_GOOD;
        table_number(t, times_promise(r).value, "%s", as_ratio(times_promise(r)).text);
        table_words(t, "%s", as_shape(&r->at).text);
        table_number(t, members, "%s", as_count(members).text);
        table_number(t, r->fpr_model, "%s", as_percent(r->fpr_model).text);
        table_number(t, r->fpr.value, "%s", as_measured_rate(r).text);
        table_number(t, (double)shapes.count, "%zu", shapes.count);
    }
    return t;
}

void tell_promises(GPtrArray *sentences, const results *run) {
    g_autoptr(GArray) subjects = worst_by_shape(run);
    guint before = sentences->len;
    for (guint i = 0; i < subjects->len; i++) {
        const record *r = worst_of(g_array_index(subjects, slice, i));
        if (breaks_promise(r)) {
            say(sentences, "Warning: %s misses its rate on %s: %s, where it promises %s.",
                short_name(&r->at), as_shape(&r->at).text, as_measured_rate(r).text,
                as_percent(r->fpr_model).text);
        }
    }
    if (subjects->len && sentences->len == before) {
        say(sentences, "Each subject that was given several shapes of key kept its promised rate "
                       "on all of them.");
    }
}
