/* What measuring will cost, before any of it is done. */
#ifndef BENCH_ESTIMATE_H
#define BENCH_ESTIMATE_H

#include "plan/session.h"

typedef struct {
    double fill_seconds, seconds; /* rough */
    uint64_t bytes;
} group_cost;

group_cost estimate_group(const session *s, const record *records, size_t count);

/* A guess at one iteration of the point. */
double rough_iteration_seconds(const session *s, const point *p);

/* Fails, naming the limit, if the process may not run the point's threads or place its memory. */
bool check_placement(const session *s, const point *p);

/* The same for every point, and for the memory of every group. */
bool check_resources(const session *s, const record *records, size_t count);

#endif
