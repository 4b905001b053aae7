#include "shortlist.h"
#include "cost.h"
#include "curve.h"
#include "trial.h"

#include <math.h>
#include <string.h>

enum { KEYS_IN_CACHE = 1 << 14, KEYS_FOR_A_RATE = 1 << 17, MOST_HEATS = 4, BEST_OVERALL = 6 };

/* A forecast may be this far out. */
#define FORECAST_SLACK 1.15

/* No probe of one filter takes this long. So a candidate whose false positives waste this much more
 * than another's cannot win, however fast it is. */
#define SLOWEST_PROBE_NS 300.0

/* What is known of a candidate. Times include the share of the build. */
typedef struct {
    double cached_ns; /* of its subject and k, in a small filter */
    double real_ns;   /* NaN unless it ran in a heat */
    double forecast;  /* of its cost */
    bool chosen;
} prospect;

typedef struct {
    session *session;
    const need *need;
    GArray *list;
    prospect *prospects;
    bool any_competes;
} survey;

static const point *point_of(const survey *v, size_t i) {
    return &candidate_at(v->list, i)->at;
}

static double own_ns(const need *n, const candidate *c) {
    return c->probe_ns.value + build_ns(n, c->insert_ns);
}

/* Each of ours and each plug-in has a lane of its own. Peers and rivals have one a family. */
static bool same_lane(const point *a, const point *b) {
    bool by_family = a->kind == KIND_PEER || a->kind == KIND_RIVAL;
    return strcmp(by_family ? a->family : a->layout, by_family ? b->family : b->layout) == 0;
}

static bool in_the_running(const survey *v, size_t i) {
    return v->any_competes ? competes(v->need, point_of(v, i)) : can_serve(v->need, point_of(v, i));
}

static void keep_if(GArray *list, const bool *wanted) {
    guint kept = 0;
    for (size_t i = 0; i < list->len; i++) {
        if (wanted[i]) {
            *candidate_at(list, kept++) = *candidate_at(list, i);
        }
    }
    g_array_set_size(list, kept);
}

/* A subject that promises no rate has its rates counted, in smaller filters. */
static bool learn_rates(session *s, const need *n, GArray *list) {
    uint64_t probes = (uint64_t)fmin(fmax(1 << 21, 400 / highest_rate(n)), 1 << 26);
    trial t = {{.repetitions = 1, .iterations = 1, .probe_budget = probes},
               KEYS_FOR_A_RATE,
               INFINITY,
               "counting rates"};
    g_autofree bool *wanted = g_new(bool, list->len);
    for (size_t i = 0; i < list->len; i++) {
        candidate *c = candidate_at(list, i);
        bool unknown = isnan(c->fpr);
        if (unknown && !run_trial(s, n, t, c, 1, NULL)) {
            return false;
        }
        wanted[i] = within_ceilings(n, c);
        /* Its sizes fall, and with no miss cost only the least that meets the rate is of use. */
        if (unknown && wanted[i] && isnan(n->miss_ns) && i > 0 && same_lane(&c[-1].at, &c->at)) {
            wanted[i - 1] = false;
        }
    }
    keep_if(list, wanted);
    return true;
}

static void drop_hopeless(survey *v) {
    double least = INFINITY, slowest = SLOWEST_PROBE_NS * (double)v->need->workload.fan_out;
    for (size_t i = 0; i < v->list->len; i++) {
        least = in_the_running(v, i)
                    ? fmin(least, wasted_ns(v->need, candidate_at(v->list, i)->fpr))
                    : least;
    }
    slowest += build_ns(v->need, SLOWEST_PROBE_NS);
    g_autofree bool *wanted = g_new(bool, v->list->len);
    for (size_t i = 0; i < v->list->len; i++) {
        /* The most accurate of each lane stays, so that the table shows what it would cost. */
        const candidate *c = candidate_at(v->list, i);
        bool outdone = false;
        EACH_CANDIDATE(other, v->list) {
            outdone = outdone || (other->fpr < c->fpr && same_lane(&c->at, &other->at));
        }
        wanted[i] = !outdone || wasted_ns(v->need, c->fpr) <= least + slowest;
    }
    keep_if(v->list, wanted);
}

static bool time_in_cache(const survey *v) {
    g_autoptr(GArray) kernels = new_candidates();
    g_autofree size_t *kernel_of = g_new(size_t, v->list->len);
    for (size_t i = 0; i < v->list->len; i++) {
        size_t j = 0;
        while (j < kernels->len && !same_kernel(&candidate_at(kernels, j)->at, point_of(v, i))) {
            j++;
        }
        if (j == kernels->len) {
            g_array_append_vals(kernels, candidate_at(v->list, i), 1);
        }
        kernel_of[i] = j;
    }
    trial t = {{.repetitions = 3, .min_seconds = 5e-4, .probe_budget = 1 << 12},
               KEYS_IN_CACHE,
               INFINITY,
               "timing each k"};
    if (!run_trial(v->session, v->need, t, candidate_at(kernels, 0), kernels->len, NULL)) {
        return false;
    }
    for (size_t i = 0; i < v->list->len; i++) {
        v->prospects[i] = (prospect){
            .cached_ns = own_ns(v->need, candidate_at(kernels, kernel_of[i])), .real_ns = NAN};
    }
    return true;
}

/* How unlike two candidates of one lane are. */
static double distance(const candidate *a, const candidate *b) {
    return fabs(log(a->bytes / b->bytes)) +
           fabs(log((double)(a->at.k + 1) / (double)(b->at.k + 1)));
}

/* What size adds to the candidate's time in cache, from the nearest in its lane that ran on either
 * side of it. With none, it is nothing, so that the lane gets its chance. */
static double size_penalty(const survey *v, const candidate *c) {
    double bytes[2] = {c->bytes * fmin(1, (double)KEYS_IN_CACHE / (double)v->need->count), NAN};
    double penalty[2] = {0, NAN}, nearest[2] = {INFINITY, INFINITY};
    for (size_t j = 0; j < v->list->len; j++) {
        const candidate *ran = candidate_at(v->list, j);
        size_t side = ran->bytes > c->bytes;
        if (!isnan(v->prospects[j].real_ns) && same_lane(&c->at, &ran->at) &&
            distance(c, ran) < nearest[side]) {
            nearest[side] = distance(c, ran);
            bytes[side] = ran->bytes;
            penalty[side] = v->prospects[j].real_ns - v->prospects[j].cached_ns;
        }
    }
    if (isnan(penalty[1])) {
        return penalty[0];
    }
    double share = share_of_rise(v->session->cpus.cache_bytes, bytes[0], c->bytes, bytes[1]);
    return penalty[0] + share * (penalty[1] - penalty[0]);
}

static void forecast_all(const survey *v) {
    for (size_t i = 0; i < v->list->len; i++) {
        const candidate *c = candidate_at(v->list, i);
        prospect *p = &v->prospects[i];
        p->forecast = wasted_ns(v->need, c->fpr) +
                      (isnan(p->real_ns) ? p->cached_ns + size_penalty(v, c) : p->real_ns);
        p->chosen = false;
    }
}

/* Whether a beats b. Forecasts that differ by next to nothing go to the smaller filter. */
static bool looks_better(const survey *v, size_t a, size_t b) {
    const double share_for_a_doubling = 0.005;
    double doublings = log2(candidate_at(v->list, a)->bytes / candidate_at(v->list, b)->bytes);
    return v->prospects[a].forecast * (1 + share_for_a_doubling * doublings) <
           v->prospects[b].forecast;
}

static bool leads_its_lane(const survey *v, size_t i) {
    size_t leader = SIZE_MAX;
    for (size_t j = 0; j < v->list->len; j++) {
        if (same_lane(point_of(v, i), point_of(v, j)) &&
            (leader == SIZE_MAX || looks_better(v, j, leader))) {
            leader = j;
        }
    }
    return leader == i;
}

/* The best forecast in the running that is not chosen yet, or SIZE_MAX. */
static size_t next_best(const survey *v) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < v->list->len; i++) {
        if (in_the_running(v, i) && !v->prospects[i].chosen &&
            (best == SIZE_MAX || looks_better(v, i, best))) {
            best = i;
        }
    }
    return best;
}

static GArray *copy_chosen(const survey *v) {
    GArray *chosen = new_candidates();
    for (size_t i = 0; i < v->list->len; i++) {
        g_array_append_vals(chosen, candidate_at(v->list, i), v->prospects[i].chosen);
    }
    return chosen;
}

static bool run_heats(const survey *v) {
    trial t = {{.repetitions = 3, .min_seconds = 0.002, .probe_budget = 1 << 12},
               0,
               2,
               "narrowing the candidates"};
    double cheapest_seen = INFINITY;
    for (int heat = 0; heat < MOST_HEATS; heat++) {
        forecast_all(v);
        for (size_t i = 0; i < v->list->len; i++) {
            prospect *p = &v->prospects[i];
            p->chosen = isnan(p->real_ns) && p->forecast < FORECAST_SLACK * cheapest_seen &&
                        in_the_running(v, i) && leads_its_lane(v, i);
        }
        g_autoptr(GArray) runners = copy_chosen(v);
        if (runners->len == 0) {
            break;
        }
        if (!run_trial(v->session, v->need, t, candidate_at(runners, 0), runners->len, NULL)) {
            return false;
        }
        for (size_t i = 0, next = 0; i < v->list->len; i++) {
            if (v->prospects[i].chosen) {
                v->prospects[i].real_ns = own_ns(v->need, candidate_at(runners, next++));
                cheapest_seen =
                    fmin(cheapest_seen, v->prospects[i].real_ns +
                                            wasted_ns(v->need, candidate_at(v->list, i)->fpr));
            }
        }
    }
    return true;
}

/* Whether no other in its lane does the favourite's job in less memory, while it does so itself. */
static bool is_thriftiest(const survey *v, const candidate *c, const candidate *favourite) {
    bool thriftiest = saves_memory(v->need, c, favourite);
    EACH_CANDIDATE(other, v->list) {
        thriftiest = thriftiest && !(same_lane(&c->at, &other->at) && other->bytes < c->bytes &&
                                     saves_memory(v->need, other, favourite));
    }
    return thriftiest;
}

/* The best few, the best of each lane, and the peers and rivals that may be worth naming. */
static GArray *choose_finalists(const survey *v) {
    forecast_all(v);
    size_t best = next_best(v);
    const candidate *favourite = candidate_at(v->list, best);
    double to_beat = FORECAST_SLACK * v->prospects[best].forecast;
    for (int place = 0; place < BEST_OVERALL && next_best(v) != SIZE_MAX; place++) {
        v->prospects[next_best(v)].chosen = true;
    }
    for (size_t i = 0; i < v->list->len; i++) {
        const candidate *c = candidate_at(v->list, i);
        bool listed = in_the_running(v, i) || c->at.kind == KIND_PLUGIN;
        if (listed || can_be_named(v->need, &c->at)) {
            v->prospects[i].chosen |=
                ((listed || v->prospects[i].forecast < to_beat) && leads_its_lane(v, i)) ||
                (c->at.kind == KIND_RIVAL && is_thriftiest(v, c, favourite));
        }
    }
    return copy_chosen(v);
}

bool shortlist(session *s, const need *n, bool exhaustive, GArray **list) {
    if (!learn_rates(s, n, *list)) {
        return false;
    }
    survey v = {s, n, *list, NULL, any_competitor(n, *list)};
    drop_hopeless(&v);
    if (exhaustive || !any_serves(n, v.list)) {
        return true;
    }
    g_autofree prospect *prospects = g_new0(prospect, v.list->len);
    v.prospects = prospects;
    if (!time_in_cache(&v) || !run_heats(&v)) {
        return false;
    }
    *list = choose_finalists(&v);
    g_array_unref(v.list);
    return true;
}
