/* The first include of a layout's kernels; pipeline.h is the last, and lists what goes between. */
#ifndef BB_KERNEL_H
#define BB_KERNEL_H

#include "filter.h"
#include "simd/simd.h"

/* A filter's k, and as a constant, the largest k that the kernel being compiled serves. */
typedef struct {
    unsigned k, max_k;
} shape;

/* How many bits a loop must cover: a constant where that lets it unroll. */
BB_INLINE unsigned bits_to_cover(shape s) {
    return s.max_k <= 16 ? s.max_k : s.k;
}

/* One key's words, or a group's: the layout decides what they mean. */
typedef const uint64_t *key_words;
typedef const uint64_t (*group_words)[GROUP];

#endif
