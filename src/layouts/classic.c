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
BB_INLINE void spread(bb_lanes key, bb_lanes hash, shape s, uint64_t *mask) {
    (void)key, (void)s;
    put_word(mask, 0, in_each_lane(1) << (hash >> 21 & 63));
}

#include "kernel/build_kernels.h"
#endif
