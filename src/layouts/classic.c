/* k bits anywhere in the array: k rounds of one bit, each in a word of its own. */
#include "word_block.h"

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = 1, .draws = 1, .rounds = k};
}

static const bb_layout_spec spec = {.block_bytes = 8,
                                    .stride = 8,
                                    .geometry = geometry,
                                    .model = &bb_model_classic,
                                    .hash = BB_HASH_FOLDED};

/* The address's highest six bits that the largest filter does not need for choosing the word. */
BB_INLINE void spread(bb_lanes key, shape s, uint64_t *words) {
    put_word(words, 0, move_bit(in_each_lane(1), low_product(key, s.multiplier) >> 21));
}

#define VARIANTS(X) X(64)
DEFINE_LAYOUT(classic, VARIANTS);
