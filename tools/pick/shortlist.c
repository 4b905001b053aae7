/* Measures candidates on this machine: a quick survey of empty filters narrows them down, and the
 * few that remain are filled and timed side by side. */
#include "cli/progress.h"
#include "evidence.h"
#include "measure/measure.h"
#include "plan/sweep.h"
#include "ranking/curve.h"
#include "subjects/subject.h"

#include <math.h>
#include <stdlib.h>

enum { BEST_OVERALL = 7, SURVEY_MEMBERS = 4096, FEWEST_ROUNDS = 7, MOST_ROUNDS = 35 };
#define TIMING_SECONDS 2.0

/* Beyond these, a scaled-down filter is measured. It is still far larger than any cache. */
#define MOST_SECONDS 50.0
#define SURVEY_LARGEST_BYTES (512.0 * MIB)

/* No probe is slower, or faster, so false positives that cost this much decide, or do not. */
#define SLOWEST_PROBE_NS 300.0
#define NEGLIGIBLE_NS 0.002

static void add_record(results *plan, const session *s, point p, const bb_plan *filter,
                       uint64_t count, double scale) {
    p.subject = p.layout = bb_layout_name(filter->layout);
    p.backend = s->backend;
    p.k = filter->k;
    p.capacity = larger(1, (uint64_t)((double)count * scale));
    p.size_bytes = larger(8, (uint64_t)((double)filter->size_bytes * scale));
    p.bits_per_key = 8 * (double)filter->size_bytes / (double)count;
    p.strategy = p.op != OP_LOOKUP && p.threads > 1 ? STRATEGY_SHARED : STRATEGY_NONE;
    results_add(plan, &(record){.at = p});
}

/* Keeps the candidates whose false positives neither rule them out nor are long past mattering. */
static void drop_hopeless(const need *n, candidates *list) {
    double least = INFINITY;
    for (size_t i = 0; i < list->count; i++) {
        least = fmin(least, wasted_ns(n, list->items[i].plan.fpr));
    }
    size_t kept = 0;
    candidates all = {allocate(list->count, sizeof(candidate)), list->count};
    for (size_t i = 0; i < all.count; i++) {
        bb_plan plan = list->items[i].plan;
        bool needed = wasted_ns(n, plan.fpr) <= least + SLOWEST_PROBE_NS;
        for (size_t j = 0; j < all.count; j++) {
            const bb_plan *other = &list->items[j].plan;
            needed &=
                !(other->layout == plan.layout && other->k <= plan.k &&
                  other->size_bytes < plan.size_bytes && wasted_ns(n, other->fpr) <= NEGLIGIBLE_NS);
        }
        if (needed) {
            all.items[kept++] = list->items[i];
        }
    }
    free(list->items);
    *list = (candidates){all.items, kept};
}

/* One record for each layout and k among the candidates whose sizes lie in [size, next). */
static void plan_survey_step(results *plan, const session *s, const need *n, candidates list,
                             double size, double next) {
    point probe = n->workload;
    probe.op = OP_LOOKUP;
    probe.hit_rate = 0;
    probe.load = fmin(1, SURVEY_MEMBERS / (double)n->count);
    size_t first = plan->count;
    for (size_t i = 0; i < list.count; i++) {
        bb_plan filter = list.items[i].plan;
        bool wanted = (double)filter.size_bytes >= size &&
                      ((double)filter.size_bytes < next || size >= SURVEY_LARGEST_BYTES);
        for (size_t j = first; j < plan->count; j++) {
            wanted &= plan->records[j].at.k != filter.k ||
                      find_layout(plan->records[j].at.layout) != filter.layout;
        }
        if (wanted) {
            filter.size_bytes = (uint64_t)fmin(size, SURVEY_LARGEST_BYTES);
            add_record(plan, s, probe, &filter, n->count, 1);
        }
    }
}

/* An empty classic filter answers from its first bit; a full one needs more of them. */
static double bits_tested(const need *n, const bb_plan *plan) {
    double fill = pow(plan->fpr, 1.0 / plan->k), hit_rate = n->workload.hit_rate;
    bool stops_early = plan->layout == BB_LAYOUT_CLASSIC && n->workload.access == ACCESS_BATCH;
    return stops_early ? hit_rate * plan->k + (1 - hit_rate) * fmin(plan->k, 1 / (1 - fill)) : 1;
}

static bool survey(session *s, const need *n, candidates *list) {
    s->effort = (effort){.repetitions = 3, .iterations = 8, .probe_budget = SURVEY_MEMBERS};
    double size = INFINITY, largest = 0;
    for (size_t i = 0; i < list->count; i++) {
        size = fmin(size, (double)list->items[i].plan.size_bytes);
        largest = fmax(largest, (double)list->items[i].plan.size_bytes);
    }
    results run = {0};
    bool ok = true;
    for (bool last = false; ok && !last;) {
        last = size * M_SQRT2 > largest || size >= SURVEY_LARGEST_BYTES;
        size_t first = run.count;
        plan_survey_step(&run, s, n, *list, size, size * M_SQRT2);
        /* Filters beyond the caches do not disturb each other, and singly they need less memory. */
        size_t together = size > 2 * (double)last_cache_bytes(&s->cpus) ? 1 : run.count - first;
        for (; ok && first < run.count; first += together) {
            ok = check_resources(s, run.records + first, together) &&
                 measure_group(s, run.records + first, together, (progress_sink){0});
        }
        size *= M_SQRT2;
    }
    slice curves = ok ? slice_like(&run, &run.records[0].at, CURVE_AXES, NULL) : (slice){0};
    time_from_curves(curves, list);
    for (size_t i = 0; i < list->count; i++) {
        candidate *c = &list->items[i];
        c->insert_ns = c->probe_ns.value * (c->plan.layout == BB_LAYOUT_CLASSIC ? c->plan.k : 1);
        c->probe_ns.value *= bits_tested(n, &c->plan);
        c->probe_ns.low = c->probe_ns.high = c->probe_ns.value;
    }
    slice_free(&curves);
    results_free(&run);
    return ok;
}

/* The best few, and the best of every layout so that the table shows what each would cost. */
static void keep_finalists(const need *n, candidates *list) {
    rank_candidates(n, *list);
    unsigned seen = 0;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        unsigned layout = 1U << list->items[i].plan.layout;
        if (i < BEST_OVERALL || !(seen & layout)) {
            list->items[kept++] = list->items[i];
        }
        seen |= layout;
    }
    list->count = kept;
}

static void plan_final(results *plan, const session *s, const need *n, candidates list,
                       double scale) {
    plan->count = 0;
    for (size_t i = 0; i < list.count; i++) {
        add_record(plan, s, n->workload, &list.items[i].plan, n->count, scale);
    }
    for (size_t i = 0; n->probes > 0 && i < list.count; i++) {
        add_record(plan, s, build_workload(n), &list.items[i].plan, n->count, scale);
    }
}

/* Returns the share of the real size that is measured, and says in *limit why not all. */
static double fit_final(results *plan, session *s, const need *n, candidates list, double seconds,
                        const char **limit) {
    double scale = s->file ? fmin(1, (double)s->file->usable / (double)n->count) : 1;
    *limit = "what the key file holds beside its absent keys";
    memory_limit memory = available_memory("");
    for (;;) {
        plan_final(plan, s, n, list, scale);
        group_cost cost = estimate_group(s, plan->records, plan->count);
        bool too_large = cost.bytes > memory.bytes / 4 * 3;
        if ((!too_large && cost.seconds <= seconds) || (double)n->count * scale < 1e6) {
            return scale;
        }
        *limit = too_large ? memory.name : "the time allowed";
        scale *= 0.8;
    }
}

static const char *run_final(session *s, const need *n, bool exhaustive, candidates list) {
    /* Close rivals are told apart best by many short turns. Single calls need longer ones to wear
     * off the warm-up, and show how much of the filter really stays in cache. */
    s->effort = (effort){.repetitions = FEWEST_ROUNDS,
                         .min_seconds = n->workload.access == ACCESS_BATCH ? 0.004 : 0.04,
                         .probe_budget = 1 << 22};
    results plan = {0};
    const char *limit;
    double scale = fit_final(&plan, s, n, list, exhaustive ? INFINITY : MOST_SECONDS, &limit);
    group_cost cost = estimate_group(s, plan.records, plan.count);
    double rounds = FEWEST_ROUNDS * TIMING_SECONDS / (cost.seconds - cost.fill_seconds);
    s->effort.repetitions =
        exhaustive ? MOST_ROUNDS : (unsigned)clamp((uint64_t)rounds, FEWEST_ROUNDS, MOST_ROUNDS);
    cost = estimate_group(s, plan.records, plan.count);
    progress bar = progress_start(cost.seconds);
    progress_step(&bar, cost.seconds, text("%zu candidates", list.count));
    bool ok = check_resources(s, plan.records, 1) &&
              measure_group(s, plan.records, plan.count, (progress_sink){progress_report, &bar});
    show_status("");
    for (size_t i = 0; ok && i < list.count; i++) {
        const record *r = &plan.records[i];
        double threads = (double)r->at.threads;
        list.items[i].probe_ns =
            (interval){threads * r->ns_per_key.value, threads * r->ns_per_key.low,
                       threads * r->ns_per_key.high};
        list.items[i].insert_ns = n->probes > 0 ? plan.records[list.count + i].ns_per_key.value : 0;
        list.items[i].measured_fpr = r->fpr_is_upper_bound ? NAN : r->fpr.value;
    }
    results_free(&plan);
    const char *where = text("on %s with the %s backend", s->cpus.cpu_model, s->backend);
    return !ok          ? NULL
           : scale == 1 ? text("Measured at the real size %s.", where)
                        : text("Extrapolated from filters of %s keys at the same bits a key, "
                               "limited by %s, %s.",
                               format_count((double)n->count * scale), limit, where);
}

const char *measure_candidates(session *s, const need *n, bool exhaustive, candidates *list) {
    if (!isnan(n->miss_ns) && !exhaustive) {
        drop_hopeless(n, list);
        show_status("surveying sizes");
        if (!survey(s, n, list)) {
            return NULL;
        }
        keep_finalists(n, list);
    }
    return run_final(s, n, exhaustive, *list);
}
