/* The plots whose points are a subject's densities. */
#include "figures.h"
#include "findings.h"

#include <math.h>

/* Of a subject's builds and k at one density: the lowest rate, and at that rate, the fastest. */
static const record *best_at_density(slice records, const point *density) {
    const record *best = NULL;
    for (size_t i = 0; i < records.count; i++) {
        const record *r = records.records[i];
        if (same_on_axis(&r->at, density, AXIS_BITS) &&
            (!best || (r->at.k == best->at.k ? r->ns_per_key.value < best->ns_per_key.value
                                             : rate_of(r) < rate_of(best)))) {
            best = r;
        }
    }
    return best;
}

/* One record for each of a subject's densities, ascending. */
static slice along_densities(slice records) {
    slice points = distinct(records, AXIS_BITS);
    for (size_t i = 0; i < points.count; i++) {
        points.records[i] = best_at_density(records, &points.records[i]->at);
    }
    return points;
}

static double least_time(slice records) {
    double least = INFINITY;
    for (size_t i = 0; i < records.count; i++) {
        least = fmin(least, records.records[i]->ns_per_key.value);
    }
    return least;
}

/* Whether the subject is a baseline, or a peer that is not the fastest of the peers. */
static bool is_minor(const GArray *subjects, slice own) {
    int kind = own.records[0]->at.kind;
    bool minor = kind == KIND_BASELINE;
    for (guint i = 0; kind == KIND_PEER && i < subjects->len; i++) {
        slice other = g_array_index(subjects, slice, i);
        minor |= other.records[0]->at.kind == KIND_PEER && least_time(other) < least_time(own);
    }
    return minor;
}

/* A slice for each series. A crowd loses its minor subjects, which the tables still list. */
static GArray *subjects_to_plot(const situation *where) {
    const guint crowd = 10;
    GArray *subjects = split_by_name(where->filters, 0);
    bool crowded = subjects->len >= crowd;
    for (guint i = subjects->len; crowded && i-- > 0;) {
        if (subjects->len > 1 && is_minor(subjects, g_array_index(subjects, slice, i))) {
            g_array_remove_index(subjects, i);
        }
    }
    return subjects;
}

chart *curve_figure(const machine *m, const situation *where) {
    g_autofree char *words = describe_situation(&m->study, where);
    chart *c = chart_new((chart){
        .on_page = true,
        .title = "Throughput against false-positive rate",
        .subtitle = g_strdup_printf("%s, %s", words, where->at.backend),
        .caption =
            "Higher is faster; further left is more accurate, and takes more memory. Bars are "
            "95% intervals, and a hollow triangle that points down is an upper bound.",
        .x = {RATE_LABEL, SCALE_PERCENT},
        .y = {THROUGHPUT_LABEL, SCALE_LOG}});
    g_autoptr(GArray) subjects = subjects_to_plot(where);
    for (guint i = 0; i < subjects->len; i++) {
        g_auto(slice) points = along_densities(g_array_index(subjects, slice, i));
        const point *p = &points.records[0]->at;
        series *s = add_subject_series(c, m, p, p->sizes_itself ? DRAW_POINTS : DRAW_JOINED);
        for (size_t j = 0; j < points.count; j++) {
            const record *r = points.records[j];
            series_add(s, (datum){r->fpr, throughput_of(r), r->fpr_is_upper_bound,

                                  describe_record(m->study.run, r)});
        }
    }

    return c;
}

/* A file has no table beside it, so its legend gives the memory. */
static void add_memory_to_legend(chart *c, const machine *m, const situation *where) {
    g_auto(verdict) v = judge(&m->study, where, leading_rate(&m->study, m->rate));
    for (const placing *p = v.placings; p < v.placings + v.count; p++) {
        series *s = series_titled(c, name_of(p));
        if (s) {
            series_rename(
                s, g_strdup_printf("%s (%s)", name_of(p), as_number(p->offer.bits_per_key).text));
        }
    }
    g_autofree char *situation_alone = c->subtitle;
    c->subtitle = g_strdup_printf("%s; in brackets, the bits a key for a rate of %s",
                                  situation_alone, as_percent(v.rate).text);
}

static chart *curve_file(const machine *m, bool cached) {
    g_autoptr(GPtrArray) places = main_situations(&m->study);
    const situation *largest = NULL, *in_cache = NULL;
    for (guint i = 0; i < places->len; i++) {
        const situation *where = places->pdata[i];
        if (same_on_axes(&where->at, &m->study.usual->at, VARY(AXIS_OP) | VARY(AXIS_ACCESS))) {
            in_cache = largest && largest->at.size_bytes <= context_cache(m->study.run, 2)
                           ? largest
                           : in_cache;
            largest = where;
        }
    }
    const situation *chosen = cached ? in_cache : largest;
    chart *c = chosen ? curve_figure(m, chosen) : NULL;
    if (c) {
        c->on_page = false; /* it has every curve already */
        add_memory_to_legend(c, m, chosen);
    }
    return c;
}

chart *largest_curve_figure(const machine *m) {
    return curve_file(m, false);
}

chart *cached_curve_figure(const machine *m) {
    return curve_file(m, true);
}

chart *density_figure(const machine *m) {
    const situation *where = m->study.usual;
    if (!where) {
        return NULL;
    }
    g_autofree char *words = describe_situation(&m->study, where);
    chart *c = chart_new((chart){
        .on_page = true,
        .title = "False-positive rate against memory",
        .subtitle = g_strdup_printf("lines: promised; points: measured for %s", words),
        .caption =
            "Lower is better. Bars are 95% intervals, and a hollow triangle that points down "
            "is an upper bound.",
        .x = {"bits a key", SCALE_LINEAR},
        .y = {RATE_LABEL, SCALE_PERCENT}});
    g_autoptr(GArray) subjects = subjects_to_plot(where);
    for (guint i = 0; i < subjects->len; i++) {
        g_auto(slice) points = along_densities(g_array_index(subjects, slice, i));
        series *measured = add_subject_series(c, m, &points.records[0]->at, DRAW_POINTS),
               *promised = NULL;
        for (size_t j = 0; j < points.count; j++) {
            const record *r = points.records[j];
            interval bits = exactly(r->real_bits_per_key);
            series_add(measured, (datum){bits, r->fpr, r->fpr_is_upper_bound,
                                         describe_record(m->study.run, r)});
            if (r->fpr_model > 0 && !r->at.sizes_itself) {
                promised = promised ? promised : chart_add(c, NULL, measured->look, DRAW_LINE);
                series_add(promised, (datum){.x = bits, .y = exactly(r->fpr_model)});
            }
        }
    }
    return c;
}
