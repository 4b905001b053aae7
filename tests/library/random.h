#ifndef TEST_RANDOM_H
#define TEST_RANDOM_H

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A seeded sequence that shares nothing with the library's integer hash. */
static inline uint64_t next_random(uint64_t *state) {
    ++*state;
    return XXH64(state, sizeof *state, 99);
}

#endif
