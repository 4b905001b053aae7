/* k bits anywhere in one 64-bit word. */
#include "layout.h"

#define BLOCK_BYTES 8

#ifndef BB_BACKEND

const bb_layout_spec bb_spec_register = {BLOCK_BYTES, bb_one_sector, .automatic = false};

#else
#include "word_block.h"

#define LAYOUT register
#define VARIANTS(X) X(4) X(5) X(6) X(10) X(64)

BB_INLINE void spread(bb_lanes key, bb_lanes hash, shape s, uint64_t *mask) {
    enum { POSITIONS_IN_A_WORD = 10 };
    (void)hash;
    bb_lanes bits = in_each_lane(0);
    BB_UNROLL
    for (unsigned i = 0; i < bits_to_cover(s); i++) {
        if (i && i % POSITIONS_IN_A_WORD == 0) {
            key = bb_next_word(key);
        }
        bits |= in_each_lane(i < s.k) << (key >> 6 * (i % POSITIONS_IN_A_WORD) & 63);
    }
    put_word(mask, 0, bits);
}

#include "kernel/build_kernels.h"
#endif
