#include "figures.h"
#include "metrics.h"

#include <stdlib.h>
#include <string.h>

/* A plot of one metric against one axis, with a series for each subject. */
typedef struct {
    const char *name, *title, *x_label;
    axis x;
    scale x_scale;
    metric y;
    record_test accept;
    axis dashed;        /* a second axis, shown by dashes; AXES for none */
    bool fastest_build; /* a series for each layout instead, from its fastest build */
    const char *caption;
} sweep_figure;

const char *run_label(const results *run) {
    const char *label = context_text(run, "label");
    json_t *valid = json_text(*label ? label : base_name(run->path));
    label = text("%s", json_string_value(valid));
    json_decref(valid);
    return label;
}

static bool is_peer(const record *r) {
    return !find_layout(r->at.layout);
}

static bool is_layout_or_floor(const record *r) {
    return is_layout_record(r) || strcmp(r->at.layout, "floor") == 0;
}

static bool is_not_build(const record *r) {
    return is_layout_or_floor(r) && r->at.op != OP_BUILD;
}

static bool is_insert(const record *r) {
    return is_layout_or_floor(r) && r->at.op == OP_INSERT;
}

static bool is_build(const record *r) {
    return is_layout_record(r) && r->at.op == OP_BUILD;
}

static bool is_dependent(const record *r) {
    return is_layout_or_floor(r) && r->at.access == ACCESS_DEPENDENT;
}

static bool is_backend(const record *r) {
    return !is_peer(r) && strchr(r->at.subject, '@');
}

static bool is_rival_lookup(const record *r) {
    return r->at.op == OP_LOOKUP && !is_backend(r) && !strchr(r->at.subject, ':');
}

static bool is_rival_insert(const record *r) {
    return r->at.op == OP_INSERT && !is_backend(r) && !strchr(r->at.subject, ':');
}

#define BY_SIZE "filter size", AXIS_SIZE, SCALE_BYTES
#define BY_THREADS "threads", AXIS_THREADS, SCALE_COUNTS

static const sweep_figure sweep_figures[] = {
    {"throughput-size", "Throughput against size", BY_SIZE, THROUGHPUT, is_layout_or_floor, AXES,
     false, "Dotted lines mark the caches. Once a filter outgrows them, memory sets the pace."},
    {"throughput-threads", "Throughput against threads", BY_THREADS, THROUGHPUT, is_not_build, AXES,
     false, "The total over all threads, from one wall-clock span."},
    {"insert-size", "Inserts against size", BY_SIZE, THROUGHPUT, is_insert, AXES, false,
     "Inserts cannot stop early, so classic pays for all k bits."},
    {"build-threads", "Building on several threads", BY_THREADS, THROUGHPUT, is_build,
     AXIS_STRATEGY, false,
     "shared: atomic inserts. merge: a filter a thread, the merge included. owner: a range of "
     "blocks a thread."},
    {"hit-rate", "Throughput against hit rate", "probes that are present (%)", AXIS_HIT_RATE,
     SCALE_LINEAR, THROUGHPUT, is_layout_record, AXIS_ACCESS, false,
     "classic stops at the first clear bit, so hits slow it."},
    {"latency", "Latency against size", BY_SIZE, LATENCY, is_dependent, AXES, false,
     "Each key waits for the answer to the one before."},
    {"batch-size", "Throughput against batch size", "keys a call", AXIS_BATCH, SCALE_LOG,
     THROUGHPUT, is_layout_record, AXES, false,
     "A batch must be long enough to keep many cache misses in flight."},
    {"overfill", "Rate against load", "keys, as a multiple of the capacity", AXIS_LOAD,
     SCALE_LINEAR, RATE, is_layout_with_rate, AXES, false,
     "What happens when a filter gets more keys than it was sized for."},
    {"backends", "Backends", BY_SIZE, THROUGHPUT, is_backend, AXES, false,
     "Every backend writes the same bits."},
    {"peers-lookup", "Lookups beside the peers", BY_SIZE, THROUGHPUT, is_rival_lookup, AXES, true,
     "The same memory for all, each at its best k and from its faster build; rates are in "
     "brackets. floor is one touch of a random cache line a key."},
    {"peers-insert", "Inserts beside the peers", BY_SIZE, THROUGHPUT, is_rival_insert, AXES, true,
     "The same memory for all, each at its best k and from its faster build; rates are in "
     "brackets."},
};

static bool same_series(const sweep_figure *f, const point *a, const point *b) {
    return (f->fastest_build ? strcmp(a->layout, b->layout) : strcmp(a->subject, b->subject)) ==
               0 &&
           (f->dashed == AXES || same_on_axis(a, b, f->dashed));
}

static void add_series(chart *c, const sweep_figure *f, slice data, slice xs, const record *first) {
    const point *p = &first->at;
    series line = {p->subject, p->layout, DRAW_JOINED, 0, NULL, 0};
    if (f->fastest_build) {
        line.title = has_rate(first) ? text("%s (%s)", p->layout, describe_rate(first)) : p->layout;
    } else if (f->dashed != AXES) {
        line.title = text("%s, %s", p->subject, axis_label(f->dashed, p));
        line.dash = (unsigned)field_number(&fields[f->dashed], p) -
                    (f->dashed == AXIS_STRATEGY && p->strategy);
    } else {
        for (size_t i = 0; i < c->count; i++) {
            line.dash += strcmp(c->series[i].layout, p->layout) == 0;
        }
    }
    for (size_t i = 0; i < xs.count; i++) {
        const record *best = NULL;
        for (size_t j = 0; j < data.count; j++) {
            const record *r = data.records[j];
            if (same_on_axis(&r->at, &xs.records[i]->at, f->x) && same_series(f, &r->at, p) &&
                (!best || r->mkeys_per_s > best->mkeys_per_s)) {
                best = r;
            }
        }
        if (best) {
            double x = field_number(&fields[f->x], best) * (f->x == AXIS_HIT_RATE ? 100 : 1);
            series_add(&line, datum_of(best, exactly(x), f->y));
        }
    }
    chart_add(c, line);
}

/* A point that another part of the sweep happened to measure is no curve. */
static void drop_lone_points(chart *c) {
    size_t curves = 0;
    for (size_t i = 0; i < c->count; i++) {
        if (c->series[i].count > 1) {
            series moved = c->series[curves];
            c->series[curves++] = c->series[i];
            c->series[i] = moved;
        }
    }
    while (curves && c->count > curves) {
        free(c->series[--c->count].data);
    }
}

static chart make_sweep(const results *run, const sweep_figure *f) {
    unsigned varying = VARY_SUBJECT | VARY(f->x) | (f->dashed == AXES ? 0 : VARY(f->dashed));
    slice data = choose_slice(run, varying, f->x, f->accept);
    chart c = {f->name,
               f->title,
               data.count ? describe_fixed(&data.records[0]->at, varying) : "",
               f->caption,
               f->x_label,
               f->y == RATE      ? RATE_LABEL
               : f->y == LATENCY ? "ns a key"
                                 : THROUGHPUT_LABEL,
               f->x_scale,
               f->y == RATE ? SCALE_PERCENT : SCALE_LOG,
               .caches = {context_cache(run, 1), context_cache(run, 2), context_cache(run, 3)}};
    bool worth_drawing = !f->fastest_build;
    for (size_t i = 0; i < data.count; i++) {
        worth_drawing |= is_peer(data.records[i]);
    }
    slice xs = distinct(data, f->x);
    const point *drawn[MOST_SERIES];
    size_t count = 0;
    for (size_t i = 0; worth_drawing && i < data.count && count < MOST_SERIES; i++) {
        size_t known = 0;
        while (known < count && !same_series(f, drawn[known], &data.records[i]->at)) {
            known++;
        }
        if (known == count) {
            drawn[count++] = &data.records[i]->at;
            add_series(&c, f, data, xs, data.records[i]);
        }
    }
    drop_lone_points(&c);
    slice_free(&xs);
    slice_free(&data);
    return c;
}

bool make_figure(const results *run, size_t index, chart *c) {
    enum { LEADING = 4 };
    if (index >= LEADING + COUNT_OF(sweep_figures)) {
        return false;
    }
    *c = index < 2    ? tradeoff_figure(run, index == 1)
         : index == 2 ? density_figure(run)
         : index == 3 ? winner_map(run)
                      : make_sweep(run, &sweep_figures[index - LEADING]);
    return true;
}

chart machines_figure(const results *runs, size_t count) {
    const unsigned varying = VARY_SUBJECT | VARY(AXIS_SIZE);
    slice first = choose_slice(runs, varying, AXES, is_layout_record);
    chart c = {
        "machines",
        "Machines",
        first.count ? describe_fixed(&first.records[0]->at, varying) : "",
        "sectorized and classic, or whichever layout was measured. Dashes tell the machines apart.",
        "filter size",
        THROUGHPUT_LABEL,
        SCALE_BYTES,
        .y_scale = SCALE_LOG};
    const char *const subjects[] = {"sectorized", "classic",
                                    first.count ? first.records[0]->at.subject : ""};
    for (size_t s = 0; first.count && s < (c.count ? 2 : COUNT_OF(subjects)); s++) {
        for (size_t i = 0; i < count && c.count < MOST_SERIES; i++) {
            slice data = slice_like(&runs[i], &first.records[0]->at, varying, is_layout_record);
            slice xs = distinct(data, AXIS_SIZE);
            const record *any = find_in(data, subjects[s], &first.records[0]->at, 0);
            if (any) {
                add_series(&c, &sweep_figures[0], data, xs, any);
                c.series[c.count - 1].title = text("%s, %s", subjects[s], run_label(&runs[i]));
            }
            slice_free(&xs);
            slice_free(&data);
        }
    }
    slice_free(&first);
    return c;
}
