/* One bit in each 32-bit word of 32 bytes that start at any byte. Overlapping windows even out the
 * load, so half a line gives nearly the rate of a whole one. A key takes k / 8 windows. */
#include "kernel/kernel.h"

static const bb_layout_spec spec = {.block_bytes = 32,
                                    .stride = 1,
                                    .geometry = bb_eight_sectors_a_round,
                                    .model = &bb_model_rounds,
                                    .hash = BB_HASH_FOLDED};

BB_INLINE unsigned word_count(unsigned) {
    return 1;
}

BB_INLINE void spread(bb_lanes key, shape, uint64_t *words) {
    put_word(words, 0, bb_window_pattern(key));
}

BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape) {
    return bb_window_has_pattern(block, words);
}

BB_INLINE void mark(uint8_t *block, const uint64_t *words, shape) {
    bb_window_set_pattern(block, words);
}

BB_INLINE unsigned test_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words,
                              shape) {
    return group_has_windows(base, offsets, words);
}

BB_INLINE void mark_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words, shape s) {
    mark_each(base, offsets, words, s);
}

#define VARIANTS(X) X(8) X(64)
DEFINE_LAYOUT(window, VARIANTS);
