/* When and how the built-in subjects' batches prefetch. */
#ifndef BENCH_PREFETCH_H
#define BENCH_PREFETCH_H

#include "loops.h"

enum {
    PREFETCH_FROM_BYTES = 2 * 1024 * 1024 /* below this, the core hides the misses by itself */
};

/* The hardware's own prefetch of the keys falls behind while a filter's lines miss. */
LOOP void prefetch_keys_after(const uint64_t *key) {
    __builtin_prefetch((const void *)((uintptr_t)key + 2048));
}

#endif
