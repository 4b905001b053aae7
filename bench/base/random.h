#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include "support.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A seeded permutation of the 64-bit integers, unrelated to any subject's hash. */
static inline uint64_t scramble(uint64_t index, uint64_t seed) {
    return XXH3_64bits_withSeed(&index, sizeof index, seed);
}

#endif
