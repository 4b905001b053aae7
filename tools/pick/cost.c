#include "cost.h"

#include <math.h>

/* A read probes `fan_out` filters, and at most one holds its key. */
static double probes_to_reject(const need *n) {
    return (double)n->workload.fan_out - n->hit_rate;
}

double wasted_ns(const need *n, double fpr) {
    double filters = (double)n->workload.fan_out;
    return isnan(n->miss_ns)
               ? 0
               : filters * cost_of_false_positives(n->hit_rate / filters, fpr, n->miss_ns);
}

double build_ns(const need *n, double insert_ns) {
    return n->probes > 0 ? insert_ns * (double)n->count / n->probes : 0;
}

void take_times(const need *n, const record *probe, const record *build, candidate *c) {
    double threads = (double)probe->at.threads;
    interval ns = probe->ns_per_key;
    c->probe_ns = (interval){threads * ns.value, threads * ns.low, threads * ns.high};
    c->fill_ns = probe->build_ns_per_key;
    c->insert_ns = build ? build->ns_per_key.value : c->fill_ns;
    c->unstable = *probe->unstable || !build ? probe->unstable : build->unstable;
    c->rounds = probe->repetitions;
    for (size_t i = 0; i < c->rounds; i++) {
        double insert_ns = build && i < build->repetitions ? build->samples[i] : c->insert_ns;
        c->round_ns[i] = threads * probe->samples[i] + build_ns(n, insert_ns);
    }
}

void take_rate(const record *measured, candidate *c) {
    c->measured_fpr = measured->fpr_is_upper_bound ? NAN : measured->fpr.value;
    if (isnan(measured->fpr_model) || breaks_promise(measured)) {
        c->fpr = measured->fpr.high;
    }
}

/* `samples` receives the cost in each round. */
static contender as_contender(const need *n, const candidate *c, double *samples) {
    double wasted = wasted_ns(n, c->fpr), fixed = wasted + build_ns(n, c->insert_ns);
    for (size_t i = 0; i < c->rounds; i++) {
        samples[i] = c->round_ns[i] + wasted;
    }
    interval cost = {c->probe_ns.value + fixed, c->probe_ns.low + fixed, c->probe_ns.high + fixed};
    return (contender){.owner = c,
                       .cost = cost,
                       .samples = samples,
                       .rounds = c->rounds,
                       .group = c->group,
                       .bytes = c->bytes,
                       .fpr = isnan(n->miss_ns) ? c->fpr
                                                : 0}; /* a rate that is in the cost breaks no tie */
}

interval candidate_ratio(const need *n, const candidate *a, const candidate *b) {
    double samples[2][MAX_SAMPLES];
    contender x = as_contender(n, a, samples[0]), y = as_contender(n, b, samples[1]);
    return cost_ratio(&x, &y);
}

standing rank_candidates(const need *n, GArray *list) {
    g_autoptr(GArray) before = g_array_copy(list);
    g_autofree contender *order = g_new(contender, list->len);
    g_autofree double *samples = g_new(double, (size_t)list->len *MAX_SAMPLES);
    for (size_t i = 0; i < list->len; i++) {
        order[i] = as_contender(n, candidate_at(before, i), samples + i * MAX_SAMPLES);
    }
    standing result = rank_contenders(order, list->len);
    for (size_t i = 0; i < list->len; i++) {
        *candidate_at(list, i) = *(const candidate *)order[i].owner;
        candidate_at(list, i)->cost = order[i].cost;
    }
    return result;
}

bool nothing_to_reject(const need *n) {
    return probes_to_reject(n) == 0;
}

bool no_filter_wins(const need *n, const candidate *best) {
    return !isnan(n->miss_ns) && wasted_ns(n, 1) <= best->cost.value;
}

double break_even_ns(const need *n, const candidate *c) {
    return (c->probe_ns.value + build_ns(n, c->insert_ns)) / (probes_to_reject(n) * (1 - c->fpr));
}
