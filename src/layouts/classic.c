/* k bits anywhere in the array. */
#include "layout.h"

#define BLOCK_BYTES 8

#ifndef BB_BACKEND

const bb_layout_spec bb_spec_classic = {BLOCK_BYTES, bb_one_sector, .scattered = true,
                                        .automatic = true};

#else
#include "word_block.h"

#define LAYOUT classic
#define VARIANTS(X) X(64)
#define SCATTERED 1

/* The highest six bits that the largest filter does not need for choosing the word. */
BB_INLINE void spread(uint64_t key, uint64_t hash, shape s, uint64_t *mask, size_t stride) {
    (void)key, (void)s, (void)stride;
    *mask = UINT64_C(1) << (hash >> 21 & 63);
}

#include "pipeline.h"
#endif
