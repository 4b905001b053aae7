/* Plots of one measure against one axis, with a series for each subject. */
#include "classic.h"
#include "figures.h"

typedef enum { THROUGHPUT, LATENCY, RATE } measure;

typedef struct {
    const char *name, *title, *x_label;
    axis x;
    scale x_scale;
    measure y;
    axis dashed; /* a second axis, shown by dashes; AXES for none */
    record_test accept;
    const char *caption;
} sweep;

static bool is_candidate_or_bound(const record *r) {
    return can_be_recommended(r) || r->at.kind == KIND_BOUND;
}

static bool is_not_build(const record *r) {
    return is_candidate_or_bound(r) && r->at.op != OP_BUILD;
}

static bool is_insert(const record *r) {
    return is_candidate_or_bound(r) && r->at.op == OP_INSERT;
}

static bool is_build(const record *r) {
    return can_be_recommended(r) && r->at.op == OP_BUILD;
}

static bool is_dependent(const record *r) {
    return is_candidate_or_bound(r) && r->at.access == ACCESS_DEPENDENT;
}

static bool is_layout(const record *r) {
    return r->at.kind == KIND_LAYOUT;
}

static bool is_candidate_with_rate(const record *r) {
    return can_be_recommended(r) && has_rate(r);
}

#define BY_SIZE "filter size", AXIS_SIZE, SCALE_BYTES
#define BY_THREADS "threads", AXIS_THREADS, SCALE_COUNTS

static const sweep sweeps[] = {
    {"throughput-size", "Throughput against size", BY_SIZE, THROUGHPUT, AXES, is_candidate_or_bound,
     "Dotted lines mark the caches. Once a filter outgrows them, memory sets the pace."},
    {"insert-size", "Inserts against size", BY_SIZE, THROUGHPUT, AXES, is_insert,
     "An insert cannot stop early, so it pays for all k bits."},
    {"throughput-threads", "Throughput against threads", BY_THREADS, THROUGHPUT, AXES, is_not_build,
     "The total over all threads, from one wall-clock span."},
    {"build-threads", "Building on several threads", BY_THREADS, THROUGHPUT, AXIS_STRATEGY,
     is_build,
     "shared: atomic inserts. merge: a filter a thread, the merge included. owner: a range of "
     "blocks a thread."},
    {"hit-rate", "Throughput against hit rate", "probes that are present (%)", AXIS_HIT_RATE,
     SCALE_LINEAR, THROUGHPUT, AXIS_ACCESS, can_be_recommended,
     "A filter that stops at the first clear bit, as classic does, is slowed by hits."},
    {"latency", "Latency against size", BY_SIZE, LATENCY, AXES, is_dependent,
     "Each key waits for the answer to the one before."},
    {"batch-size", "Throughput against batch size", "keys a call", AXIS_BATCH, SCALE_LOG,
     THROUGHPUT, AXES, can_be_recommended,
     "A batch must be long enough to keep many cache misses in flight."},
    {"fan-out", "One key in many filters", "filters that each key is looked up in", AXIS_FAN_OUT,
     SCALE_COUNTS, LATENCY, AXIS_ACCESS, can_be_recommended,
     "each: one call for all of a key's filters. dependent: a call for each filter."},
    {"overfill", "Rate against load", "keys, as a multiple of the capacity", AXIS_LOAD,
     SCALE_LINEAR, RATE, AXES, is_candidate_with_rate,
     "What happens when a filter gets more keys than it was sized for."},

};

const char *sweep_name(size_t index) {
    return index < COUNT_OF(sweeps) ? sweeps[index].name : nullptr;
}

static char *describe_in_sweep(const results *run, const record *r) {
    g_autofree char *settings = describe_settings(&r->at, VARY(AXIS_SIZE) | VARY(AXIS_BITS));
    g_autofree char *words = describe_record(run, r);
    return g_strdup_printf("%s (%s, %s)", words, settings, r->at.backend);
}

/* A point for each value of the sweep's axis, from the subject's fastest build. */
static void add_points(series *line, const results *run, const sweep *f, slice records) {
    g_auto(slice) xs = distinct(records, f->x);
    for (size_t i = 0; i < xs.count; i++) {
        const record *r = xs.records[i];
        for (size_t j = 0; j < records.count; j++) {
            const record *other = records.records[j];
            r = same_on_axis(&other->at, &r->at, f->x) &&
                        other->ns_per_key.value < r->ns_per_key.value
                    ? other
                    : r;
        }
        double x = field_number(&fields[f->x], r) * (f->x == AXIS_HIT_RATE ? 100 : 1);

        series_add(line, (datum){exactly(x),
                                 f->y == RATE      ? r->fpr
                                 : f->y == LATENCY ? r->ns_per_key
                                                   : throughput_of(r),
                                 describe_in_sweep(run, r)});
    }
}

/* Keeps the records of the instruction set that the report leads with, or else the first's. */
static const char *keep_one_backend(const study *s, slice *data) {
    const char *backend = nullptr;
    for (size_t i = 0; i < data->count; i++) {
        const char *own = instruction_set(s->run, data->records[i]);
        backend = own && (!backend || (s->usual && g_str_equal(own, s->usual->at.backend)))
                      ? own
                      : backend;
    }
    size_t kept = 0;
    for (size_t i = 0; i < data->count; i++) {
        const char *own = instruction_set(s->run, data->records[i]);
        if (!own || g_strcmp0(own, backend) == 0) {
            data->records[kept++] = data->records[i];
        }
    }
    data->count = kept;
    return backend;
}

static chart *sweep_chart(const sweep *f, char *subtitle) {
    static const chart_axis measures[] = {[THROUGHPUT] = {THROUGHPUT_LABEL, SCALE_LOG},
                                          [LATENCY] = {"ns a key", SCALE_LOG},
                                          [RATE] = {RATE_LABEL, SCALE_PERCENT}};
    return chart_new((chart){.on_page = true,
                             .title = f->title,
                             .subtitle = subtitle,
                             .caption = f->caption,
                             .x = {f->x_label, f->x_scale},
                             .y = measures[f->y]});
}

chart *sweep_figure(const machine *m, size_t index) {
    const sweep *f = &sweeps[index];
    const results *run = m->study.run;
    unsigned dashed = f->dashed == AXES ? 0 : VARY(f->dashed),
             varying = VARY_SUBJECT | VARY(f->x) | dashed;

    g_auto(slice) data = choose_slice(run, varying, f->x, f->accept);
    if (data.count == 0) {
        return nullptr;
    }
    const char *backend = keep_one_backend(&m->study, &data);
    g_autofree char *settings = describe_settings(&data.records[0]->at, varying);
    chart *c = sweep_chart(f, g_strjoin(", ", settings, backend, nullptr));
    mark_caches(c, run);
    g_autoptr(GArray) lines = split_by_name(data, dashed);
    g_auto(slice) dashes = dashed ? distinct(data, f->dashed) : (slice){0};
    for (guint i = 0; i < lines->len; i++) {
        slice records = g_array_index(lines, slice, i);
        const point *p = &records.records[0]->at;
        series *line = add_subject_series(c, m, p, DRAW_JOINED);
        for (unsigned dash = 0; dash < dashes.count; dash++) {
            if (same_on_axis(&dashes.records[dash]->at, p, f->dashed)) {
                series_rename(line,
                              g_strdup_printf("%s, %s", short_name(p), axis_label(f->dashed, p)));
                line->look.dash = dash;
            }
        }
        add_points(line, run, f, records);
    }
    drop_lone_points(c);
    return c;
}

/* ---- Ratios ---- */

static datum ratio_datum(const results *run, const record *slower, const record *faster,
                         const char *over) {
    interval ratio = ratio_interval(slower->ns_per_key, faster->ns_per_key);
    g_autofree char *own = describe_in_sweep(run, faster);
    return (datum){ratio, ratio,
                   g_strdup_printf("%s the speed of %s, which takes %s ns. %s",
                                   as_ratio(ratio).text, over,
                                   as_number(slower->ns_per_key.value).text, own)};
}

chart *classic_figure(const machine *m) {
    g_auto(slice) layouts = beside_classic(m->study.run);
    if (layouts.count == 0) {
        return nullptr;
    }
    const point *first = &layouts.records[0]->at;
    chart *c =
        chart_new((chart){.on_page = true,
                          .title = "Speed-up over classic, by size",
                          .subtitle = describe_settings(first, VARY_SUBJECT | VARY(AXIS_SIZE)),
                          .caption = "With the same keys. Dotted lines mark the caches.",
                          .x = {"filter size", SCALE_BYTES},
                          .y = {"times the speed of classic", SCALE_RATIO}});
    mark_caches(c, m->study.run);
    g_autoptr(GArray) subjects = split_by_name(layouts, VARY(AXIS_THREADS));
    for (guint i = 0; i < subjects->len; i++) {
        g_auto(slice) sizes = distinct(g_array_index(subjects, slice, i), AXIS_SIZE);
        series *line = nullptr;
        for (size_t j = 0; j < sizes.count; j++) {
            const record *r = sizes.records[j], *classic = classic_for(layouts, r);
            if (classic && classic != r && r->at.threads == first->threads) {
                datum d = ratio_datum(m->study.run, classic, r, "classic");
                d.x = exactly((double)r->at.size_bytes);
                line = line ? line : add_subject_series(c, m, &r->at, DRAW_JOINED);
                series_add(line, d);
            }
        }
    }
    return unless_empty(c);
}

/* Each layout has a line of its own within a size's row, so that no marker hides another. */
chart *threads_figure(const machine *m) {
    g_auto(slice) layouts = beside_classic(m->study.run);
    uint64_t threads = most_threads(layouts);
    if (threads == 1) {
        return nullptr;
    }
    g_autofree char *settings = describe_settings(
        &layouts.records[0]->at, VARY_SUBJECT | VARY(AXIS_SIZE) | VARY(AXIS_THREADS));
    chart *c = chart_new(
        (chart){.on_page = true,
                .title = "Speed-up of several threads over one",
                .subtitle = g_strdup_printf("%u threads; %s", (unsigned)threads, settings),
                .caption = "The total over all threads, from one wall-clock span.",
                .x = {"times the speed of one thread", SCALE_RATIO},
                .y = {"filter size", SCALE_NAMES}});
    g_autoptr(GArray) subjects = split_by_name(layouts, 0);
    g_auto(slice) sizes = main_sizes(m->study.run, layouts);
    for (guint i = 0; i < subjects->len; i++) {
        series *points = nullptr;
        for (size_t j = 0; j < sizes.count; j++) {
            point at = sizes.records[j]->at;
            at.threads = threads;
            const record *r = find_in(g_array_index(subjects, slice, i), nullptr, &at,
                                      VARY(AXIS_SIZE) | VARY(AXIS_THREADS));
            if (r && one_thread_for(layouts, r)) {
                datum d = ratio_datum(m->study.run, one_thread_for(layouts, r), r, "one thread");
                d.y = place_by_name(c, axis_label(AXIS_SIZE, &at), i, subjects->len);
                points = points ? points : add_subject_series(c, m, &r->at, DRAW_POINTS);
                series_add(points, d);
            }
        }
    }
    return unless_empty(c);
}

/* ---- Backends ---- */

chart *backends_figure(const machine *m) {
    g_auto(slice) layouts = slice_of_run(m->study.run, is_layout);
    g_autoptr(GArray) workloads = split_slice(layouts, ~VARY_SUBJECT);
    slice fullest = {0};
    double least_odd = 0;
    for (guint i = 0; i < workloads->len; i++) {
        slice next = g_array_index(workloads, slice, i);
        g_auto(slice) backends = distinct(next, AXIS_BACKEND);
        double odd = oddness(&next.records[0]->at, ~VARY(AXIS_SIZE));
        if (backends.count > 1 &&
            (next.count > fullest.count || (next.count == fullest.count && odd < least_odd))) {
            fullest = next;
            least_odd = odd;
        }
    }
    if (fullest.count == 0) {
        return nullptr;
    }
    chart *c =
        chart_new((chart){.on_page = true,
                          .title = "Backends",
                          .subtitle = describe_settings(&fullest.records[0]->at, VARY_SUBJECT),
                          .caption = "Every backend writes the same bits.",
                          .x = {THROUGHPUT_LABEL, SCALE_LOG},
                          .y = {"backend", SCALE_NAMES}});
    g_autoptr(GArray) subjects = split_by_name(fullest, 0);
    for (guint i = 0; i < subjects->len; i++) {
        g_auto(slice) backends = distinct(g_array_index(subjects, slice, i), AXIS_BACKEND);
        series *s = add_subject_series(c, m, &backends.records[0]->at, DRAW_POINTS);
        for (size_t j = 0; j < backends.count; j++) {
            const record *r = backends.records[j];
            series_add(s,
                       (datum){throughput_of(r), place_by_name(c, r->at.backend, i, subjects->len),
                               .details = describe_in_sweep(m->study.run, r)});
        }
    }
    return c;
}

/* ---- Several machines ---- */

static void add_machine(chart *c, const machine *m, const point *like, const char *name) {
    g_auto(slice) data =
        slice_like(m->study.run, like, VARY_SUBJECT | VARY(AXIS_SIZE), can_be_recommended);
    keep_one_backend(&m->study, &data);
    g_autoptr(GArray) subjects = split_by_name(data, 0);
    for (guint i = 0; i < subjects->len; i++) {
        slice records = g_array_index(subjects, slice, i);
        if (g_str_equal(short_name(&records.records[0]->at), name)) {
            g_autofree char *title = g_strdup_printf("%s, %s", name, m->label);
            series *line = chart_add(c, title, look_of(m, m->label, nullptr), DRAW_JOINED);
            line->look.dash = find_layout(name) == BB_LAYOUT_CLASSIC;
            add_points(line, m->study.run, &sweeps[0], records);
            for (guint j = 0; j < line->data->len; j++) {
                g_autofree char *words = datum_at(line, j)->details;
                g_array_index(line->data, datum, j).details =
                    g_strdup_printf("%s: %s", m->label, words);
            }
        }
    }
}

chart *machines_figure(const GPtrArray *machines) {
    const unsigned varying = VARY_SUBJECT | VARY(AXIS_SIZE);
    const machine *first = machines->pdata[0];
    g_auto(slice) usual = choose_slice(first->study.run, varying, AXES, can_be_recommended);
    if (machines->len < 2 || usual.count == 0) {
        return nullptr;
    }
    const record *shown = usual.records[0];
    for (size_t i = 0; i < usual.count; i++) {
        shown = find_layout(short_name(&usual.records[i]->at)) == BB_LAYOUT_SECTORIZED
                    ? usual.records[i]
                    : shown;
    }
    chart *c = sweep_chart(&sweeps[0], describe_settings(&shown->at, varying));
    c->name = MACHINES_FIGURE;
    c->title = "Machines";
    c->caption = "A colour for each machine; classic is dashed.";
    const char *name = short_name(&shown->at), *classic = bb_layout_name(BB_LAYOUT_CLASSIC);
    for (guint i = 0; i < machines->len; i++) {
        add_machine(c, machines->pdata[i], &shown->at, name);
        if (!g_str_equal(name, classic)) {
            add_machine(c, machines->pdata[i], &shown->at, classic);
        }
    }
    return unless_empty(c);
}
