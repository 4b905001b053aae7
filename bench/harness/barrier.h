/* A barrier that spins: a sleeping one would add microseconds to spans that last a few. */
#ifndef BENCH_BARRIER_H
#define BENCH_BARRIER_H

#include <sched.h>
#include <stdatomic.h>

typedef struct {
    atomic_uint arrived, generation;
} barrier;

static inline void barrier_wait(barrier *b, unsigned threads) {
    if (threads == 1) {
        return;
    }
    unsigned generation = atomic_load(&b->generation);
    if (atomic_fetch_add(&b->arrived, 1) + 1 == threads) {
        atomic_store(&b->arrived, 0);
        atomic_fetch_add(&b->generation, 1);
    }
    for (unsigned spins = 1; atomic_load(&b->generation) == generation; spins++) {
        if (spins % 65536 == 0) {
            sched_yield();
        }
    }
}

#endif
