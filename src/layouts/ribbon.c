/* A homogeneous ribbon. A mixed key is a mask of the 64 rows in its window, and the key passes if
 * those rows add up to zero, modulo 2. src/builder/ finds rows for which every key does. */
#include "kernel/kernel.h"

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = 1, .draws = 1, .rounds = bb_bands(k)};
}

static const bb_layout_spec spec = {.block_bytes = 8,
                                    .stride = 1,
                                    .geometry = geometry,
                                    .model = &bb_model_ribbon,
                                    .hash = BB_HASH_FOLDED,
                                    .is_ribbon = true};

BB_INLINE unsigned word_count(unsigned) {
    return 1;
}

BB_INLINE void spread(bb_lanes key, shape, uint64_t *words) {
    put_word(words, 0, key);
}

BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape s) {
    return rows_cancel(block, *words, s.k);
}

BB_INLINE unsigned test_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words,
                              shape s) {
    return group_rows_cancel(base, offsets, words, s.k);
}

/* A ribbon is read-only, so the public calls refuse before they get to these. */
// NOLINTNEXTLINE(readability-non-const-parameter)
BB_INLINE void mark(uint8_t *, const uint64_t *, shape) {}

BB_INLINE void mark_group(uintptr_t, const uint64_t *, const uint64_t *, shape) {}

#define VARIANTS(X) X(8) X(64)
DEFINE_LAYOUT(ribbon, VARIANTS);
