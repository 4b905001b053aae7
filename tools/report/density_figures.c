/* The plots whose points are a layout's densities. */
#include "figures.h"
#include "metrics.h"

#include <math.h>

#define DENSITY_AXES (VARY_SUBJECT | VARY(AXIS_BITS))

static slice choose_densities(const results *run) {
    const record_test tests[] = {is_layout_with_rate, has_rate};
    slice data = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(tests) && !data.count; i++) {
        data = choose_slice(run, DENSITY_AXES, i % 2 ? AXES : AXIS_BITS, tests[i / 2]);
    }
    return data;
}

static void add_density_series(chart *c, slice data, bool against_throughput) {
    slice subjects = distinct(data, AXIS_SUBJECT), densities = distinct(data, AXIS_BITS);
    for (size_t i = 0; i < smaller(subjects.count, MOST_SERIES); i++) {
        const point *p = &subjects.records[i]->at;
        series measured = {p->subject, p->layout, against_throughput ? DRAW_JOINED : DRAW_POINTS,
                           0,          NULL,      0};
        series model = {NULL, p->layout, DRAW_LINE, 0, NULL, 0};
        for (size_t j = 0; j < densities.count; j++) {
            const record *r = find_in(data, p->subject, &densities.records[j]->at, VARY(AXIS_BITS));
            if (r) {
                interval bits = exactly(r->at.bits_per_key);
                series_add(&measured,
                           datum_of(r, against_throughput ? throughput_of(r) : bits, RATE));
                if (!against_throughput && r->fpr_model > 0) {
                    series_add(&model, (datum){.x = bits, .y = exactly(r->fpr_model)});
                }
            }
        }
        chart_add(c, measured);
        if (model.count) {
            chart_add(c, model);
        }
    }
    slice_free(&subjects);
    slice_free(&densities);
}

/* From the fastest point on, each next one is the fastest with a lower rate. */
static void add_pareto_front(chart *c, slice data) {
    series *front = chart_add(c, (series){.title = "Pareto front", .drawing = DRAW_FRONT});
    for (double rate = INFINITY, labelled = INFINITY;;) {
        const record *next = NULL;
        for (size_t i = 0; i < data.count; i++) {
            const record *r = data.records[i];
            if (r->fpr.value < rate && (!next || r->mkeys_per_s > next->mkeys_per_s)) {
                next = r;
            }
        }
        if (!next) {
            return;
        }
        rate = next->fpr.value;
        bool has_room = rate < labelled / 1.6;
        labelled = has_room ? rate : labelled;
        series_add(front, (datum){throughput_of(next), exactly(rate), false,
                                  has_room ? text("%g", next->at.bits_per_key) : NULL});
    }
}

chart tradeoff_figure(const results *run, bool in_cache) {
    slice data = choose_densities(run);
    if (in_cache && data.count) { /* the same plot for the largest size that L2 holds */
        point like = data.records[0]->at;
        slice all = slice_like(run, &like, DENSITY_AXES | VARY(AXIS_SIZE), is_layout_with_rate);
        uint64_t size = 0, limit = smaller(context_cache(run, 2) / 4, like.size_bytes - 1);
        for (size_t i = 0; i < all.count; i++) {
            size = all.records[i]->at.size_bytes <= limit
                       ? larger(size, all.records[i]->at.size_bytes)
                       : size;
        }
        like.size_bytes = size;
        slice_free(&all);
        slice_free(&data);
        data = slice_like(run, &like, DENSITY_AXES, is_layout_with_rate);
    }
    chart c = {in_cache ? "rate-throughput-cached" : "rate-throughput",
               in_cache ? "False-positive rate against throughput, in cache"
                        : "False-positive rate against throughput",
               data.count ? describe_fixed(&data.records[0]->at, DENSITY_AXES) : "",
               "Lower and further right is better. A layout's points are its densities; numbers "
               "are bits a key. No point is both faster and more accurate than one on the front.",
               THROUGHPUT_LABEL,
               RATE_LABEL,
               SCALE_LOG,
               .y_scale = SCALE_PERCENT};
    if (data.count) {
        add_pareto_front(&c, data);
        add_density_series(&c, data, true);
    }
    slice_free(&data);
    return c;
}

chart density_figure(const results *run) {
    slice data = choose_densities(run);
    /* The rate does not depend on the size, so take the size with the most densities. */
    if (data.count) {
        slice all = slice_like(run, &data.records[0]->at, DENSITY_AXES | VARY(AXIS_SIZE),
                               is_layout_with_rate);
        slice sizes = distinct(all, AXIS_SIZE);
        for (size_t i = sizes.count; i-- > 0;) {
            slice other = slice_like(run, &sizes.records[i]->at, DENSITY_AXES, is_layout_with_rate);
            slice *fewer = other.count > data.count ? &data : &other;
            slice_free(fewer);
            data = fewer == &data ? other : data;
        }
        slice_free(&sizes);
        slice_free(&all);
    }
    chart c = {"rate-bits",
               "False-positive rate against memory",
               data.count ? text("lines: the model; points: measured in %s",
                                 axis_label(AXIS_SIZE, &data.records[0]->at))
                          : "",
               "Each layout at its best k. Bars are 95% intervals; a hollow downward triangle is "
               "an upper bound.",
               "bits a key",
               RATE_LABEL,
               SCALE_LINEAR,
               .y_scale = SCALE_PERCENT};
    add_density_series(&c, data, false);
    slice_free(&data);
    return c;
}
