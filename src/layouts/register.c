/* k bits anywhere in one 64-bit word. */
#include "layout.h"

#define BLOCK_BYTES 8

#ifndef BB_BACKEND

const bb_layout_spec bb_spec_register = {BLOCK_BYTES, bb_one_sector, .automatic = false};

#else
#include "word_block.h"

#define LAYOUT register
#define VARIANTS(X) X(4) X(5) X(6) X(10) X(64)

BB_INLINE void spread(uint64_t key, uint64_t hash, shape s, uint64_t *mask, size_t stride) {
    enum { POSITIONS_IN_A_WORD = 10 };
    (void)hash, (void)stride;
    uint64_t bits = 0;
    BB_UNROLL
    for (unsigned i = 0; i < bits_to_cover(s); i++) {
        if (i && i % POSITIONS_IN_A_WORD == 0) {
            key = bb_next_word(key);
        }
        bits |= (uint64_t)(i < s.k) << (key >> 6 * (i % POSITIONS_IN_A_WORD) & 63);
    }
    *mask = bits;
}

#include "pipeline.h"
#endif
