/* One bit in each of k equal sectors of a cache line. */
#include "kernel/kernel.h"

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = k == 4 || k == 8 || k == 16 ? k : 0, .draws = 1, .rounds = 1};
}

static const bb_layout_spec spec = {.block_bytes = 64,
                                    .stride = 64,
                                    .geometry = geometry,
                                    .model = &bb_model_blocks,
                                    .hash = BB_HASH_FOLDED,
                                    .automatic = true};

BB_INLINE unsigned word_count(unsigned max_k) {
    return max_k >= 16 ? 2 : 1;
}

BB_INLINE void spread(bb_lanes key, shape s, uint64_t *words) {
    put_word(words, 0, bb_sector_pattern(key, bits_to_cover(s), false));
    if (word_count(s.max_k) == 2) {
        put_word(words, 1, bb_sector_pattern(key, 16, true));
    }
}

BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape s) {
    return bb_line_has_sectors(block, words, word_at(words, 1), bits_to_cover(s));
}

/* With restrict, two patterns share one store. */
BB_INLINE void mark(uint8_t *restrict block, const uint64_t *restrict words, shape s) {
    bb_line_set_pattern(block, words);
    if (bits_to_cover(s) == 16) {
        bb_line_set_pattern(block, word_at(words, 1));
    }
}

BB_INLINE unsigned test_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words,
                              shape s) {
    unsigned second =
        bits_to_cover(s) < 16 ? 0xff : group_has_pattern(base, offsets, word_at(words, 1));
    return second & group_has_pattern(base, offsets, words);
}

BB_INLINE void mark_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words, shape s) {
    mark_each(base, offsets, words, s);
}

#define VARIANTS(X) X(4) X(8) X(16)
DEFINE_LAYOUT(sectorized, VARIANTS);
