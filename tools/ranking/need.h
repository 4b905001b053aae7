/* What the user asks of a filter, and what a read then costs. */
#ifndef TOOLS_NEED_H
#define TOOLS_NEED_H

#include "records/record.h"

#include <math.h>

constexpr double MOST_KEYS = 1e18;

/* Unless the user allows more, a filter must reject at least half of the absent keys. */
constexpr double HIGHEST_USEFUL_RATE = 0.5;

typedef struct {
    uint64_t count;     /* of keys, in all the filters */
    double fpr, memory; /* ceilings; 0 for none. The rate is each filter's, the memory is all's */
    double miss_ns;     /* the work that a rejection saves; NaN if it was not given */
    double hit_rate;    /* the share of reads whose key is present */
    double probes;      /* for each build; 0 leaves the build out of the cost */
    int updates;        /* what happens to the set once it is built */
    point workload;     /* every axis but the size, the density and the subject */
    bool only_that_backend; /* a subject that lacks the workload's may not bring another */
} need;

/* What the winner has least of. A user who gives a miss cost or a budget of memory has said what
 * memory is worth. Otherwise more memory must buy at least as much speed. */
typedef enum { RULE_PRODUCT, RULE_TIME, RULE_COST } rule;

static inline rule rule_of(const need *n) {
    return !isnan(n->miss_ns) ? RULE_COST : n->memory > 0 ? RULE_TIME : RULE_PRODUCT;
}

static inline double highest_rate(const need *n) {
    return n->fpr > 0 ? n->fpr : HIGHEST_USEFUL_RATE;
}

static inline uint64_t keys_a_filter(const need *n) {
    return larger(1, n->count / n->workload.filters);
}

/* A read probes `fan_out` filters, and at most one holds its key. */
static inline double probes_to_reject(const need *n) {
    return (double)n->workload.fan_out - n->hit_rate;
}

/* What false positives waste, for each read. At a rate of 1 it is the cost with no filter. */
static inline double wasted_ns(const need *n, double fpr) {
    return isnan(n->miss_ns) ? 0 : probes_to_reject(n) * fpr * n->miss_ns;
}

/* One read's share of the build, at that time for each key inserted. */
static inline double build_ns(const need *n, double insert_ns) {
    return n->probes > 0 ? insert_ns * (double)n->count / n->probes : 0;
}

/* The workload of building the filter that serves `probe`. */
static inline point build_workload(point probe) {
    const point usual = usual_point();
    probe.op = OP_INSERT;
    probe.access = usual.access;
    probe.batch = usual.batch;
    probe.hit_rate = usual.hit_rate;
    probe.threads = usual.threads;
    probe.fan_out = usual.fan_out;
    return probe;
}

#endif
