/* k bits anywhere in one 64-bit word. */
#include "word_block.h"

static const bb_layout_spec spec = {.block_bytes = 8,
                                    .stride = 8,
                                    .geometry = bb_one_sector,
                                    .model = &bb_model_blocks,
                                    .hash = BB_HASH_FOLDED};

BB_INLINE void spread(bb_lanes key, shape s, uint64_t *words) {
    enum { POSITIONS_IN_A_WORD = 10 };
    bb_lanes bits = in_each_lane(0);
    BB_UNROLL
    for (unsigned i = 0; i < bits_to_cover(s); i++) {
        if (i && i % POSITIONS_IN_A_WORD == 0) {
            key = bb_next_word(key);
        }
        bits |= move_bit(in_each_lane(i < s.k), key >> 6 * (i % POSITIONS_IN_A_WORD));
    }
    put_word(words, 0, bits);
}

#define VARIANTS(X) X(4) X(5) X(6) X(10) X(64)
DEFINE_LAYOUT(register, VARIANTS);
