/* A subject's live filters for one point. */
#ifndef BENCH_INSTANCE_H
#define BENCH_INSTANCE_H

#include "keys/stream.h"
#include "subjects/subject.h"

typedef struct {
    const subject *subject;
    size_t count;
    bb_filter **storage;
    void **handles;
} instance;

/* Empty filters, with every page touched. Close the instance even after a failure. */
bool instance_open(instance *in, const point *p, uint64_t seed, bool concurrent);
void instance_close(instance *in);

/* Empties a one-filter instance, then gives it the keys of `source` if that is not NULL. */
void instance_reset(const instance *in, const instance *source);

/* Runs part of a stream, untimed, in the way that suits the instance best. */
size_t instance_run(const instance *in, action what, const stream *keys, size_t first,
                    size_t count);

#endif
