#include "search.h"
#include "candidates.h"
#include "ranking/ranking.h"

enum { KEYS_IN_CACHE = 1 << 11, KEYS_FOR_A_RATE = 1 << 17, MOST_HEATS = 6, BEST_OVERALL = 6 };

/* A filter of KEYS_IN_CACHE fits L1, so its time is filed under a size below any real filter's. */
constexpr double IN_CACHE = 1.0;

/* A forecast may be this far out. */
constexpr double FORECAST_SLACK = 1.1;

/* No probe of one filter takes this long. So a candidate whose false positives waste this much more
 * than another's cannot win, however fast it is. */
constexpr double SLOWEST_PROBE_NS = 300.0;

static void keep_if(GArray *list, const bool *wanted) {
    guint kept = 0;
    for (size_t i = 0; i < list->len; i++) {
        if (wanted[i]) {
            *candidate_at(list, kept++) = *candidate_at(list, i);
        }
    }
    g_array_set_size(list, kept);
}

/* ---- Subjects that promise no rate ---- */

static bool count_rate(stopwatch watch, const need *n, candidate *c) {
    uint64_t probes = (uint64_t)fmin(fmax(1 << 21, 2000 / highest_rate(n)), 1 << 26);
    trial t = {{.repetitions = 1, .iterations = 1, .probe_budget = probes},
               KEYS_FOR_A_RATE,
               INFINITY,
               "counting rates"};
    g_autoptr(GArray) one = g_array_append_vals(new_candidates(), c, 1);
    bool ok = watch.run(watch.context, t, one);
    c->fpr = one->len ? candidate_at(one, 0)->fpr : 1;
    return ok;
}

/* Bisects for the least size that meets the rate, to within a hundredth. */
static bool shrink_to_rate(stopwatch watch, const need *n, candidate *c) {
    double enough = c->bytes / (double)c->at.filters, too_little = fmax(8, enough / 64);
    while (enough > 1.01 * too_little) {
        double middle = sqrt(enough * too_little);
        uint64_t step = middle < 64 ? 8 : 64;
        candidate tried;
        bool planned = resize_candidate(n, c, (uint64_t)ceil(middle / (double)step) * step, &tried);
        if (planned && tried.bytes < c->bytes && !count_rate(watch, n, &tried)) {
            return false;
        }
        bool better = planned && tried.fpr <= n->fpr;
        *(better || (planned && tried.bytes >= c->bytes) ? &enough : &too_little) = middle;
        *c = better ? tried : *c;
    }
    return true;
}

static bool learn_rates(stopwatch watch, const need *n, GArray *list) {
    g_autofree bool *wanted = g_new(bool, list->len);
    for (size_t i = 0; i < list->len; i++) {
        candidate *c = candidate_at(list, i);
        if (isnan(c->fpr) &&
            (!count_rate(watch, n, c) ||
             (c->fpr <= n->fpr && rule_of(n) != RULE_COST && !shrink_to_rate(watch, n, c)))) {
            return false;
        }
        wanted[i] = within_ceilings(n, c);
    }
    keep_if(list, wanted);
    return true;
}

/* ---- Forecasts ---- */

static void drop_hopeless(const need *n, GArray *list) {
    point_test may_win = who_may_win(n, list);
    double least = INFINITY;
    EACH_CANDIDATE(c, list) {
        least = may_win(n, &c->at) ? fmin(least, wasted_ns(n, c->fpr)) : least;
    }
    double slowest = SLOWEST_PROBE_NS * (double)n->workload.fan_out + build_ns(n, SLOWEST_PROBE_NS);
    g_autofree bool *wanted = g_new(bool, list->len);
    for (size_t i = 0; i < list->len; i++) {
        /* The most accurate of each kind stays, so that the table shows what it would cost. */
        const candidate *c = candidate_at(list, i);
        bool outdone = false;
        EACH_CANDIDATE(other, list) {
            outdone = outdone || (other->fpr < c->fpr && same_kind(c, other));
        }
        wanted[i] = !outdone || wasted_ns(n, c->fpr) <= least + slowest;
    }
    keep_if(list, wanted);
}

/* Times the runners and files their times, which include the share of the build. */
static bool race(stopwatch watch, const need *n, trial t, GArray *runners, timings *seen) {
    if (!watch.run(watch.context, t, runners)) {
        return false;
    }
    EACH_CANDIDATE(c, runners) {
        double ns = c->probe.ns.value + build_ns(n, c->insert_ns);
        timings_add(seen, &c->at, t.most_keys ? IN_CACHE : c->bytes, bits_per_key(n, c),
                    measured_timing((interval){ns, ns, ns}, ""));
    }
    return true;
}

/* Ranks the list by forecast. Where nothing tells what size costs, a candidate keeps its time in
 * cache, so that it gets its chance. One without even that could not be built. */
static void forecast(const need *n, const timings *seen, GArray *list) {
    g_autofree bool *wanted = g_new(bool, list->len);
    for (size_t i = 0; i < list->len; i++) {
        candidate *c = candidate_at(list, i);
        c->insert_ns = 0;
        wanted[i] = estimate_time(seen, &c->at, c->bytes, bits_per_key(n, c), &c->probe) ||
                    estimate_time(seen, &c->at, IN_CACHE, bits_per_key(n, c), &c->probe);
    }
    keep_if(list, wanted);
    rank_candidates(n, list);
}

static bool time_each_kernel(stopwatch watch, const need *n, const GArray *list, timings *seen) {
    g_autoptr(GArray) kernels = new_candidates();
    EACH_CANDIDATE(c, list) {
        bool known = false;
        EACH_CANDIDATE(kernel, kernels) {
            known = known || (kernel->at.k == c->at.k && same_build(&kernel->at, &c->at));
        }
        g_array_append_vals(kernels, c, !known);
    }
    trial t = {{.repetitions = 3, .min_seconds = 5e-4, .probe_budget = 1 << 12},
               KEYS_IN_CACHE,
               INFINITY,
               "timing each k"};
    return race(watch, n, t, kernels, seen);
}

/* The most promising of each kind that has yet to run, if it may come near the best that has. Each
 * is ranked halfway to the low end of its range, as the times may step up just above its size. */
static GArray *choose_runners(const need *n, const GArray *list, const GArray *run) {
    point_test may_win = who_may_win(n, list);
    g_autoptr(GArray) waiting = new_candidates();
    double to_beat = INFINITY;
    EACH_CANDIDATE(c, list) {
        if (has_filter(run, c)) {
            to_beat = fmin(to_beat, score_of(n, c));
        } else if (may_win(n, &c->at)) {
            candidate hopeful = *c;
            double ns = (c->probe.ns.value + c->probe.least) / 2;
            hopeful.probe.ns = (interval){ns, ns, ns};
            g_array_append_val(waiting, hopeful);
        }
    }
    rank_candidates(n, waiting);
    GArray *runners = new_candidates();
    EACH_CANDIDATE(c, waiting) {
        bool near = score_of(n, c) < FORECAST_SLACK * to_beat;
        g_array_append_vals(runners, c, near && leads_its_kind(waiting, c));
    }
    return runners;
}

static bool run_heats(stopwatch watch, const need *n, GArray *list, timings *seen) {
    trial t = {{.repetitions = 3, .min_seconds = 0.002, .probe_budget = 1 << 12},
               0,
               2,
               "narrowing the candidates"};
    g_autoptr(GArray) run = new_candidates();
    for (int heat = 0;; heat++) {
        forecast(n, seen, list);
        g_autoptr(GArray) runners = choose_runners(n, list, run);
        g_array_append_vals(run, runners->data, runners->len);
        if (runners->len == 0 || heat == MOST_HEATS) {
            return true;
        }
        if (!race(watch, n, t, runners, seen)) {
            return false;
        }
    }
}

/* ---- The finalists ---- */

/* Where it stands among those that may win, or if it may not, in its kind: how many are faster, and
 * how many are smaller and still do the favourite's job. */
typedef struct {
    size_t faster, smaller;
} standing;

static standing standing_of(const need *n, const GArray *list, point_test may_win,
                            const candidate *c, const candidate *favourite) {
    standing s = {0, 0};
    EACH_CANDIDATE(other, list) {
        if (may_win(n, &c->at) ? may_win(n, &other->at) : same_kind(c, other)) {
            s.faster += cost_of(n, other) < cost_of(n, c);
            s.smaller += other->bytes < c->bytes &&
                         (may_win(n, &c->at) || saves_memory(n, other, favourite));
        }
    }
    return s;
}

/* The best few, the best of each kind, and whatever may be worth naming beside the winner. */
static void keep_finalists(const need *n, GArray *list) {
    point_test may_win = who_may_win(n, list);
    const candidate *favourite = nullptr;
    EACH_CANDIDATE(c, list) {
        favourite = !favourite && may_win(n, &c->at) ? c : favourite;
    }
    g_autofree bool *wanted = g_new0(bool, list->len);
    for (size_t i = 0, place = 0; favourite && i < list->len; i++) {
        const candidate *c = candidate_at(list, i);
        standing s = standing_of(n, list, may_win, c, favourite);
        if (may_win(n, &c->at)) {
            wanted[i] = place++ < BEST_OVERALL || leads_its_kind(list, c) || s.faster < 2 ||
                        (s.smaller == 0 && rule_of(n) != RULE_COST);
        } else if (can_be_named(n, &c->at)) {
            wanted[i] =
                (s.faster == 0 && (c->at.kind == KIND_PLUGIN ||
                                   cost_of(n, c) < FORECAST_SLACK * cost_of(n, favourite))) ||
                (s.smaller == 0 && c->at.kind != KIND_PEER && saves_memory(n, c, favourite));
        }
    }
    keep_if(list, wanted);
}

bool search(stopwatch watch, const need *n, bool exhaustive, GArray *list) {
    if (!learn_rates(watch, n, list)) {
        return false;
    }
    drop_hopeless(n, list);
    if (exhaustive || !any_candidate(can_serve, n, list)) {
        return true;
    }
    g_autoptr(timings) seen = timings_new(watch.caches);
    if (!time_each_kernel(watch, n, list, seen) || !run_heats(watch, n, list, seen)) {
        return false;
    }
    keep_finalists(n, list);
    return true;
}
