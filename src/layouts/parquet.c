/* Parquet's split-block filter: one bit in each 32-bit word of a 256-bit block. */
#define TRUSTS_HASHES
#include "kernel/kernel.h"

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = k == 8 ? k : 0, .draws = 1, .rounds = 1};
}

static const bb_layout_spec spec = {.block_bytes = 32,
                                    .stride = 32,
                                    .geometry = geometry,
                                    .model = &bb_model_blocks,
                                    .hash = BB_HASH_PARQUET};

static const uint32_t salts[8] = {0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d,
                                  0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};

BB_INLINE unsigned word_count(unsigned) {
    return 1;
}

BB_INLINE void spread(bb_lanes key, shape, uint64_t *words) {
    put_word(words, 0, key);
}

BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape) {
    return half_has_products(block, (uint32_t)words[0], salts);
}

BB_INLINE void mark(uint8_t *block, const uint64_t *words, shape) {
    half_set_products(block, (uint32_t)words[0], salts);
}

BB_INLINE unsigned test_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words,
                              shape) {
    return group_has_products(base, offsets, words, salts);
}

BB_INLINE void mark_group(uintptr_t base, const uint64_t *offsets, const uint64_t *words, shape s) {
    mark_each(base, offsets, words, s);
}

#define VARIANTS(X) X(8)
DEFINE_LAYOUT(parquet, VARIANTS);
