/* A subject's live filters for one point. */
#ifndef BENCH_INSTANCE_H
#define BENCH_INSTANCE_H

#include "keys/stream.h"
#include "subjects/pool.h"
#include "subjects/subject.h"
#include "subjects/supply.h"

typedef struct {
    const subject *subject;
    bb_subject_spec spec;
    pool *memory;
    size_t count;
    void **handles; /* the first few come again after the last, so that a fan-out may wrap */
    /* Of filling it: */
    double fill_seconds;
    uint64_t refused; /* keys that found no room */
} instance;

/* Empty filters, with every page touched. Close the instance even after a failure. */
bool instance_open(instance *in, const point *p, uint64_t seed, bool concurrent);
void instance_close(instance *in);

/* Empties a one-filter instance, then gives it the keys of `source` if that is not NULL. */
void instance_reset(const instance *in, const instance *source);

/* Adds the keys of one one-filter instance to another. */
void instance_merge(const instance *in, const instance *source);

/* The memory of all its filters. */
uint64_t instance_bytes(const instance *in);

/* An address within the first filter's bits, or NULL if the subject does not tell. */
const void *instance_data(const instance *in);

/* Reads that many lines at random, to bring the filters into the caches. */
void instance_warm(const instance *in, uint64_t reads);

/* Runs part of a stream, untimed, in the way that suits the instance best. */
size_t instance_run(const instance *in, action what, const stream *keys, size_t first,
                    size_t count);

#endif
