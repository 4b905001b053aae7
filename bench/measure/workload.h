/* One timed repetition of one point. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "harness/slices.h"
#include "instance.h"
#include "plan/session.h"

typedef struct {
    const session *session;
    const point *at;
    instance *loaded;         /* filled to the point's load, which never changes */
    const stream *members;    /* some of its keys */
    const stream *probes;     /* for points that look up */
    const stream *fresh;      /* for points that insert */
    size_t cursor;            /* so that no repetition starts on keys that are still in cache */
    double iteration_seconds; /* as last measured; it sets the length of a slice */
    uint64_t runs;
    bool unpinned; /* set if a thread's binding ever failed */
} workload;

/* Fails on a false negative. */
bool run_workload(workload *w, uint64_t iterations, sample *result);

uint64_t lookups_an_iteration(const point *p);

/* How many keys a stream needs so that neither caches nor predictors learn it. */
uint64_t stream_length(const session *s, const point *p);

/* Whether the loaded filter is copied to other memory now and then. */
bool moves_about(const session *s, const point *p);

/* How many lines are read, untimed, before each repetition. */
uint64_t warm_up_reads(const session *s, const point *p);
uint64_t reads_to_warm(const session *s, uint64_t bytes);

/* How many keys one iteration of an inserting point writes, and whether from an empty filter. */
uint64_t keys_written(const session *s, const point *p);
bool builds_from_empty(const session *s, const point *p);

/* How many filters an inserting point needs beside the loaded one. */
uint64_t scratch_filters(const point *p);

#endif
