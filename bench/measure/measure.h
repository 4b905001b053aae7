/* Measures a group: points whose filters hold the same keys, with their repetitions interleaved
 * so that whatever disturbs one subject disturbs its rivals too. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "plan/session.h"

/* Told the share of the group that is done, from 0 to 1. */
typedef struct {
    void (*report)(void *context, double done);
    void *context;
} progress_sink;

/* The records come with their planned points and models, and leave with their measurements. */
bool measure_group(const session *s, record *records, size_t count, progress_sink progress);

typedef struct {
    double fill_seconds, seconds; /* rough */
    uint64_t bytes;
} group_cost;

group_cost estimate_group(const session *s, const record *records, size_t count);

#endif
