/* The first include of a layout's kernels; build_kernels.h is the last, and lists what goes
 * between. They are compiled twice for each backend: for one key a call, where bb_lanes is one
 * word, and with BB_BATCH, where it is as many words as the backend hashes at once. */
#ifndef BB_KERNEL_H
#define BB_KERNEL_H

#include "filter.h"
#include "simd/simd.h"

enum { LANES = sizeof(bb_lanes) / 8 };

/* A filter's k, and as a constant, the largest k that the kernel being compiled serves. */
typedef struct {
    unsigned k, max_k;
} shape;

/* How many bits a loop must cover: a constant where that lets it unroll. */
BB_INLINE unsigned bits_to_cover(shape s) {
    return s.max_k <= 16 ? s.max_k : s.k;
}

/* A key's words, whose meaning is the layout's own: word i is at index i * STRIDE. */
#ifdef BB_BATCH
#define STRIDE ((size_t)GROUP)
#else
#define STRIDE ((size_t)1)
#endif

BB_INLINE void put_word(uint64_t *words, unsigned i, bb_lanes value) {
    memcpy(words + i * STRIDE, &value, sizeof value);
}

BB_INLINE const uint64_t *word_at(const uint64_t *words, unsigned i) {
    return words + i * STRIDE;
}

BB_INLINE bb_lanes in_each_lane(uint64_t value) {
    return (bb_lanes){0} + value;
}

#endif
