/* The filters that could meet a need, and what a probe of each costs. */
#ifndef TOOLS_CANDIDATES_H
#define TOOLS_CANDIDATES_H

#include "records/record.h"

#define MOST_KEYS 1e18

typedef struct {
    uint64_t count;
    double fpr, memory; /* ceilings; 0 for none */
    double miss_ns;     /* the work that a rejected key saves; NaN to rank by speed alone */
    double probes;      /* for each build; 0 leaves the build out of the cost */
    point workload;     /* op, access, keys, hit rate and threads */
} need;

typedef struct {
    bb_plan plan;
    interval probe_ns; /* one thread's time for one key */
    double insert_ns;
    double measured_fpr; /* NaN if it was not measured */
    double cost;
} candidate;

typedef struct {
    candidate *items;
    size_t count;
} candidates;

/* From the model alone. With a miss cost they span many sizes; without one, each layout has the
 * least memory that meets the rate, or with no rate, all that is allowed. */
candidates list_candidates(const need *n);

/* The layout's best filter of at most that size, if there is one. */
bool best_within(uint64_t count, bb_layout layout, double size_bytes, bb_plan *plan);

double wasted_ns(const need *n, double fpr);
double build_ns(const need *n, const candidate *c);

/* Sets the costs and sorts by them. Among those tied with the cheapest, the smallest goes first.
 * Returns how many are tied, the winner included. */
size_t rank_candidates(const need *n, candidates list);

/* Whether probing no filter at all is cheaper. */
bool no_filter_wins(const need *n, const candidate *best);

/* The miss cost above which the filter pays for itself. */
double break_even_ns(const need *n, const candidate *c);

#endif
