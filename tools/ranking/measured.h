/* What one record says, for everything that compares records. */
#ifndef TOOLS_MEASURED_H
#define TOOLS_MEASURED_H

#include "records/slice.h"

/* The instruction set that the record was measured with; NULL for code that has no choice. */
const char *instruction_set(const results *run, const record *r);

/* The CPU's best backend, unless the run measured the layouts only with others: then the first. */
const char *leading_backend(const results *run);

/* How many times b's time a's is: round by round, if the two were timed together. */
interval time_ratio(const record *a, const record *b);

/* The promised rate where the count of false positives bears it out, since it has no noise;
 * otherwise the measured one. */
double rate_of(const record *r);

static inline bool has_rate(const record *r) {
    return r->fpr.value > 0;
}

/* Whether it is one of the library's layouts, through its calls or inline. */
static inline bool is_ours(const point *p) {
    return p->kind == KIND_LAYOUT || p->kind == KIND_INLINE;
}

static inline bool is_foreign(const point *p) {
    return p->kind == KIND_PEER || p->kind == KIND_RIVAL;
}

static inline bool is_classic(const point *p) {
    return p->kind == KIND_LAYOUT && find_layout(p->family) == BB_LAYOUT_CLASSIC;
}

/* Whether two are the same code, whatever their k and sizes. */
bool same_build(const point *a, const point *b);

/* For sorting: -1, 0 or 1. */
static inline int compare_numbers(double x, double y) {
    return (x > y) - (x < y);
}

#endif
