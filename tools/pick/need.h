/* What the user asks of a filter. */
#ifndef TOOLS_NEED_H
#define TOOLS_NEED_H

#include "records/record.h"

#define MOST_KEYS 1e18

/* Unless the user allows more, a filter must reject at least half of the absent keys. */
#define HIGHEST_USEFUL_RATE 0.5

typedef struct {
    uint64_t count;     /* of keys, in all the filters */
    double fpr, memory; /* ceilings; 0 for none. The rate is each filter's, the memory is all's */
    double miss_ns;     /* the work that a rejection saves; NaN to rank by speed alone */
    double hit_rate;    /* the share of reads whose key is present */
    double probes;      /* for each build; 0 leaves the build out of the cost */
    int updates;        /* what happens to the set once it is built */
    point workload;     /* every axis but the size, the density and the subject */
    bool only_that_backend; /* a subject that lacks the workload's may not bring another */
} need;

static inline double highest_rate(const need *n) {
    return n->fpr > 0 ? n->fpr : HIGHEST_USEFUL_RATE;
}

#endif
