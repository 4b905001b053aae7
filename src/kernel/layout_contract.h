/* What a layout's file defines for the kernels, which are written against these declarations.
 *
 * The file is compiled twice for each backend: for one key a call, where bb_lanes is one word, and
 * with BB_BATCH, where it is as many words as the backend takes at once. */
#ifndef BB_LAYOUT_CONTRACT_H
#define BB_LAYOUT_CONTRACT_H

#include "filter.h"
#include "simd/simd.h"

enum { LANES = sizeof(bb_lanes) / 8 };

/* The most words that may describe a key's bits in one block. */
enum { MOST_WORDS = 2 * BB_MAX_K / 8 };

/* A filter's k, and as a constant, the largest k that the kernel being compiled serves. */
typedef struct {
    unsigned k, max_k;
    uint64_t multiplier; /* makes a mixed key's address */
} shape;

static const bb_layout_spec spec;

/* How many words describe a key's bits, at most. Their meaning is the layout's own. */
BB_INLINE unsigned word_count(unsigned max_k);

/* Puts those words, given mixed keys. */
BB_INLINE void spread(bb_lanes key, shape s, uint64_t *words);

/* One key in one block. */
BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape s);
BB_INLINE void mark(uint8_t *block, const uint64_t *words, shape s);

/* GROUP keys, whose blocks are at `offsets`. A test returns key i's answer in bit i. */
BB_INLINE unsigned test_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words,
                              shape s);
BB_INLINE void mark_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words, shape s);

/* ---- What a layout may use in turn ---- */

/* How many bits a loop must cover: a constant where that lets it unroll. */
BB_INLINE unsigned bits_to_cover(shape s) {
    return s.max_k <= 16 ? s.max_k : s.k;
}

/* A key's word i is at index i * WORD_STRIDE. */
#ifdef BB_BATCH
#define WORD_STRIDE ((size_t)GROUP)
#else
#define WORD_STRIDE ((size_t)1)
#endif

BB_INLINE void put_word(uint64_t *words, unsigned i, bb_lanes value) {
    *(lanes_anywhere *)(words + i * WORD_STRIDE) = value;
}

BB_INLINE const uint64_t *word_at(const uint64_t *words, unsigned i) {
    return words + i * WORD_STRIDE;
}

/* A mark_group for layouts that have no faster one. Every address is read before the first write,
 * which the core might fear has changed it. */
BB_INLINE void mark_each(uintptr_t base, const uint64_t *offsets, const uint64_t *words, shape s) {
    uint8_t *blocks[GROUP];
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        blocks[i] = block_at(base, offsets[i]);
    }
    BB_UNROLL
    for (unsigned i = 0; i < GROUP; i++) {
        mark(blocks[i], words + i, s);
    }
}

#endif
