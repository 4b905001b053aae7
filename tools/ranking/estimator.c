#include "estimator.h"
#include "plans.h"

#include <string.h>

bool workloads_differ_on(axis a, const point *p, const point *q) {
    if (a == AXIS_HIT_RATE) { /* files keep six digits */
        return fabs(p->hit_rate - q->hit_rate) > 1e-6;
    }
    return a != AXIS_SIZE && a != AXIS_BITS && a < AXIS_BACKEND && !same_on_axis(p, q, a);
}

static slice records_of(const results *run, const point *workload, const char *backend) {
    /* Inlined code may have been built for narrower vectors than the run's own backend. */
    bool runs_own = g_str_equal(backend, context_text(run, "backend"));
    slice all = slice_of_run(run, has_rate), kept = {all.records, 0};
    for (size_t i = 0; i < all.count; i++) {
        const record *r = all.records[i];
        const char *set = instruction_set(run, r);
        bool wanted = !set || g_str_equal(set, backend) || (runs_own && !r->at.backend_asked);
        for (axis a = 0; wanted && a < AXES; a++) {
            wanted = !workloads_differ_on(a, &r->at, workload);
        }
        if (wanted && suits_its_workload(&r->at)) {
            kept.records[kept.count++] = r;
        }
    }
    return kept;
}

/* The memory that each key in the filter really had. */
static double bits_per_member(const record *r) {
    return r->real_bits_per_key / r->at.load;
}

/* The records' own times, or those of filling their filters. */
static timings *timings_of(const results *run, slice records, bool fills) {
    timings *t = timings_new(
        (uint64_t[]){context_cache(run, 1), context_cache(run, 2), context_cache(run, 3)});
    for (size_t i = 0; i < records.count; i++) {
        const record *r = records.records[i];
        double threads = (double)r->at.threads, fill = r->build_ns_per_key;
        interval ns = {threads * r->ns_per_key.value, threads * r->ns_per_key.low,
                       threads * r->ns_per_key.high};
        if (!fills || fill > 0) {
            timings_add(t, &r->at, (double)r->real_bytes, bits_per_member(r),
                        measured_timing(fills ? (interval){fill, fill, fill} : ns, r->unstable));
        }
    }
    return t;
}

estimator *estimator_new(const results *run, const char *label, const point *workload,
                         const char *backend) {
    backend = backend ? backend : leading_backend(run);
    const point inserting = build_workload(*workload);
    g_auto(slice) inserts = records_of(run, &inserting, backend);
    slice records = records_of(run, workload, backend);
    estimator e = {run,
                   label,
                   backend,
                   records,
                   timings_of(run, records, false),
                   timings_of(run, inserts, false),
                   timings_of(run, records, true)};
    return g_memdup2(&e, sizeof e);
}

void estimator_free(estimator *e) {
    slice_free(&e->records);
    timings_free(e->probes);
    timings_free(e->inserts);
    timings_free(e->fills);
    g_free(e);
}

static bool give_times(const estimator *e, const need *n, candidate *c) {
    double bits = bits_per_key(n, c);
    timing other;
    if (!estimate_time(e->probes, &c->at, c->bytes, bits, &c->probe)) {
        return false;
    }
    c->fill_ns = estimate_time(e->fills, &c->at, c->bytes, bits, &other) ? other.ns.value : NAN;
    bool inserted = n->probes > 0 && estimate_time(e->inserts, &c->at, c->bytes, bits, &other);
    c->insert_ns = inserted ? other.ns.value : c->fill_ns;
    /* A record's label may also give the k and backend that bench was told to use. */
    const char *build = strchr(c->at.subject, '@');
    bool names_compiler = build && *c->at.compiler && g_str_has_prefix(build + 1, c->at.compiler);
    g_autofree char *label =
        g_strjoin("@", c->at.layout, names_compiler ? c->at.compiler : nullptr, nullptr);
    c->at.subject = g_intern_string(label);
    return !isnan(build_ns(n, c->insert_ns));
}

/* False, with nothing added, unless the library's model speaks for this build. */
static bool add_by_model(GArray *list, const need *n, slice build) {
    const point *p = &build.records[0]->at;
    bb_layout layout = is_ours(p) ? find_layout(p->family) : BB_LAYOUT_AUTO;
    k_range ks = {BB_MAX_K, 1};
    for (size_t i = 0; i < build.count; i++) {
        unsigned k = (unsigned)clamp(build.records[i]->at.k, 1, BB_MAX_K);
        ks = (k_range){MIN(ks.least, k), MAX(ks.most, k)};
        layout = breaks_promise(build.records[i]) ? BB_LAYOUT_AUTO : layout;
    }
    g_autoptr(GArray) plans = layout ? list_plans(n, layout, ks) : nullptr;
    for (guint i = 0; plans && i < plans->len; i++) {
        const bb_plan *plan = &g_array_index(plans, bb_plan, i);
        candidate c = candidate_of(p, (double)plan->size_bytes * (double)p->filters, plan->fpr);
        c.at.k = plan->k;
        g_array_append_val(list, c);
    }
    return plans != nullptr;
}

static int by_bytes(const void *a, const void *b) {
    return compare_numbers(((const candidate *)a)->bytes, ((const candidate *)b)->bytes);
}

/* A candidate for each measured density, ascending. A density and its rate may vary with the number
 * of keys, so the record with the nearest number speaks for it. */
static GArray *list_densities(const need *n, slice build) {
    g_autoptr(GArray) densities =
        split_slice(build, build.records[0]->at.sizes_itself ? 0 : VARY(AXIS_BITS));
    GArray *list = new_candidates();
    for (guint i = 0; i < densities->len; i++) {
        slice sizes = g_array_index(densities, slice, i);
        const record *r = sizes.records[0];
        for (size_t j = 1; j < sizes.count; j++) {
            double keys = (double)n->count, own = (double)sizes.records[j]->at.capacity;
            r = fabs(log(own / keys)) < fabs(log((double)r->at.capacity / keys)) ? sizes.records[j]
                                                                                 : r;
        }
        candidate c =
            candidate_of(&r->at, ceil(bits_per_member(r) * (double)n->count / 8), r->fpr_model);
        take_rate(r, &c);
        g_array_append_val(list, c);
    }
    g_array_sort(list, by_bytes);
    return list;
}

/* The logarithm of a rate falls ever more slowly with the memory, so the straight line between two
 * densities errs towards too much memory. The margin is for the steps that whole k's make. */
static candidate between_densities(const candidate *misses, candidate meets, double rate) {
    double share = log(misses->fpr / rate) / log(misses->fpr / meets.fpr);
    double bytes = ceil(1.01 * (misses->bytes + share * (meets.bytes - misses->bytes)));
    return bytes < meets.bytes ? candidate_of(&meets.at, bytes, rate) : meets;
}

static void add_by_densities(GArray *list, const need *n, slice build) {
    g_autoptr(GArray) densities = list_densities(n, build);
    const candidate *before = nullptr, *fitting = nullptr;
    bool met = false;
    EACH_CANDIDATE(c, densities) {
        if (!met && c->fpr <= n->fpr) {
            bool near = before && before->fpr <= HIGHEST_USEFUL_RATE;
            candidate least = near ? between_densities(before, *c, n->fpr) : *c;
            g_array_append_val(list, least);
            met = true;
        } else if (rule_of(n) == RULE_COST) {
            g_array_append_vals(list, c, 1);
        }
        before = c;
        fitting = within_ceilings(n, c) ? c : fitting;
    }
    if (rule_of(n) == RULE_TIME && n->fpr == 0 && fitting) {
        g_array_append_vals(list, fitting, 1);
    }
}

/* The same code may be there under two labels, with and without its backend. A k that was asked
 * for has a curve of rates of its own, unless the model gives them all. */
static uint64_t build_key(const point *p, unsigned axes) {
    point named = {.subject = p->layout, .backend = p->backend};
    return axes_key(&named, axes) + g_quark_from_string(p->compiler) +
           (p->k_asked && !is_ours(p) ? p->k << 32 : 0);
}

GArray *estimate_candidates(const estimator *e, const need *n) {
    g_autoptr(GArray) sized = new_candidates(),
                      builds = split_by_key(e->records, build_key, VARY_SUBJECT);
    for (guint i = 0; i < builds->len; i++) {
        if (!add_by_model(sized, n, g_array_index(builds, slice, i))) {
            add_by_densities(sized, n, g_array_index(builds, slice, i));
        }
    }
    GArray *timed = new_candidates();
    double least_sized = INFINITY, least_timed = INFINITY;
    EACH_CANDIDATE(c, sized) {
        bool fits = within_ceilings(n, c), has_times = fits && give_times(e, n, c);
        g_array_append_vals(timed, c, has_times);
        least_sized = fits && competes(n, &c->at) ? fmin(least_sized, c->bytes) : least_sized;
        least_timed = has_times && competes(n, &c->at) ? fmin(least_timed, c->bytes) : least_timed;
    }
    /* Below the measured sizes, only a wasteful filter is large enough to have a time. */
    bool only_wasteful = rule_of(n) == RULE_PRODUCT && least_timed > 1.5 * least_sized;
    return g_array_set_size(timed, only_wasteful ? 0 : timed->len);
}
