/* The plots whose points are a subject's densities. */
#include "figures.h"

#include <stdlib.h>

/* Of a series' forms, builds and k at one density: the fastest whose rate is about the lowest.
 * Those that were sized for a rate all have it. A peer gets more slack, or its classic form, which
 * is the most accurate and by far the slowest, would stand for all of it. */
static const record *best_at_density(slice records) {
    double lowest = 1;
    for (size_t i = 0; i < records.count; i++) {
        lowest = fmin(lowest, fmax(rate_of(records.records[i]), records.records[i]->at.target_fpr));
    }
    const record *best = nullptr;
    for (size_t i = 0; i < records.count; i++) {
        const record *r = records.records[i];
        double slack = r->at.kind == KIND_PEER && r->at.target_fpr == 0 ? 1.5 : 1.1;
        bool accurate = rate_of(r) <= slack * lowest;
        best = accurate && (!best || r->ns_per_key.value < best->ns_per_key.value) ? r : best;
    }
    return best ? best : records.records[0];
}

static int by_memory(const void *a, const void *b) {
    return compare_numbers((*(const record *const *)a)->real_bits_per_key,
                           (*(const record *const *)b)->real_bits_per_key);
}

/* One record for each of a series' densities, ascending. Where it has a curve of rates, a lone
 * density from another part of the run would only put a kink in that. */
static slice along_densities(slice records) {
    g_autoptr(GArray) densities = split_slice(records, VARY(AXIS_BITS));
    size_t rates = 0;
    for (guint i = 0; i < densities->len; i++) {
        rates += g_array_index(densities, slice, i).records[0]->at.target_fpr > 0;
    }
    slice points = {g_new(const record *, densities->len), 0};
    for (guint i = 0; i < densities->len; i++) {
        const record *best = best_at_density(g_array_index(densities, slice, i));
        if (best->at.target_fpr > 0 || rates < 3 || rates + 1 < densities->len) {
            points.records[points.count++] = best;
        }
    }
    qsort((void *)points.records, points.count, sizeof(const record *), by_memory);
    return points;
}

/* A peer is one series, of whichever of its forms is best at each point. */
static const char *series_name(const point *p) {
    return p->kind == KIND_PEER ? p->family : short_name(p);
}

static uint64_t series_key(const point *p, unsigned axes) {
    return axes_key(&(point){.subject = series_name(p)}, axes);
}

static series *add_series(chart *c, const machine *m, const point *p, drawing how) {
    return chart_add(c, series_name(p), look_of(m, series_name(p), p), how);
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
static GArray *subjects_to_plot(slice records) {
    const guint crowd = 10;
    GArray *subjects = split_by_key(records, series_key, VARY(AXIS_SUBJECT));
    bool crowded = subjects->len >= crowd;
    for (guint i = subjects->len; crowded && i-- > 0;) {
        if (subjects->len > 1 && is_minor(subjects, g_array_index(subjects, slice, i))) {
            g_array_remove_index(subjects, i);
        }
    }
    return subjects;
}

/* The shade reaches a little past the highest rate that was too low to count. */
static void shade_if_modelled(chart *c, const record *r) {
    c->counted_from = fmax(c->counted_from, r->fpr_is_modelled ? 1.5 * r->fpr.value : 0);
}

/* Speed can be bought with memory, which the axes do not show. So the legend gives the most that
 * the series takes, over what an ideal classic filter needs for the same rate. */
static void add_memory_to_legend(series *s, slice points) {
    double most = 0;
    for (size_t i = 0; i < points.count; i++) {
        const record *r = points.records[i];
        double classic_bits = -log(fmin(rate_of(r), HIGHEST_USEFUL_RATE)) / (G_LN2 * G_LN2);
        most = fmax(most, r->real_bits_per_key / r->at.load / classic_bits);
    }
    series_rename(s, g_strdup_printf("%s (%.2fx)", s->title, most));
}

static chart *curve_figure(const machine *m, uint64_t size_bytes) {
    g_autofree char *words = describe_situation(m->study.usual);
    chart *c = chart_new((chart){
        .on_page = true,
        .title = "Throughput against false-positive rate",
        .subtitle = g_strdup_printf("%s, in %s; in brackets, the most memory over classic's", words,
                                    as_size_and_level(m->study.run, size_bytes).text),
        .caption = "The measured points. Bars are 95% intervals, and one that "
                   "runs to the edge is an upper bound.",
        .x = {RATE_LABEL, SCALE_PERCENT},
        .y = {THROUGHPUT_LABEL, SCALE_LOG}});
    g_auto(slice) records = at_size(m->study.usual->filters, size_bytes);
    g_autoptr(GArray) subjects = subjects_to_plot(records);
    for (guint i = 0; i < subjects->len; i++) {
        g_auto(slice) points = along_densities(g_array_index(subjects, slice, i));
        const point *p = &points.records[0]->at;
        series *s = add_series(c, m, p, p->sizes_itself && !is_ours(p) ? DRAW_POINTS : DRAW_JOINED);
        for (size_t j = 0; j < points.count; j++) {
            const record *r = points.records[j];
            series_add(s, (datum){r->fpr, throughput_of(r), describe_record(m->study.run, r)});
            shade_if_modelled(c, r);
        }
        add_memory_to_legend(s, points);
    }
    return c;
}

/* The largest of the main sizes, or 0. With `cached`, the largest within L2 that is not that one.
 */
static uint64_t size_to_plot(const machine *m, bool cached) {
    g_auto(slice) sizes =
        m->study.usual ? main_sizes(m->study.run, m->study.usual->filters) : (slice){0};
    uint64_t chosen = 0;
    for (size_t i = 0; i + cached < sizes.count; i++) {
        uint64_t size = sizes.records[i]->at.size_bytes;
        chosen = !cached || size <= context_cache(m->study.run, 2) ? size : chosen;
    }
    return chosen;
}

static chart *curve_file(const machine *m, bool cached) {
    return size_to_plot(m, cached) ? curve_figure(m, size_to_plot(m, cached)) : nullptr;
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
        return nullptr;
    }
    uint64_t size_bytes = size_to_plot(m, size_to_plot(m, true) != 0);
    g_auto(slice) records = at_size(where->filters, size_bytes);
    chart *c = chart_new(
        (chart){.on_page = true,
                .title = "False-positive rate against memory",
                .subtitle = g_strdup_printf("lines: promised; points: measured in %s",
                                            as_size_and_level(m->study.run, size_bytes).text),
                .caption = "Lower is better. Bars are 95% intervals, and one that runs to the edge "
                           "is an upper bound.",
                .x = {"bits a key", SCALE_LINEAR},
                .y = {RATE_LABEL, SCALE_PERCENT}});
    g_autoptr(GArray) subjects = subjects_to_plot(records);
    for (guint i = 0; i < subjects->len; i++) {
        g_auto(slice) points = along_densities(g_array_index(subjects, slice, i));
        series *measured = add_series(c, m, &points.records[0]->at, DRAW_POINTS),
               *promised = nullptr;
        for (size_t j = 0; j < points.count; j++) {
            const record *r = points.records[j];
            interval bits = exactly(r->real_bits_per_key);
            series_add(measured, (datum){bits, r->fpr, describe_record(m->study.run, r)});
            shade_if_modelled(c, r);
            if (r->fpr_model > 0 && (!r->at.sizes_itself || is_ours(&r->at))) {
                promised = promised ? promised : chart_add(c, nullptr, measured->look, DRAW_LINE);
                series_add(promised, (datum){.x = bits, .y = exactly(r->fpr_model)});
            }
        }
    }
    return c;
}
