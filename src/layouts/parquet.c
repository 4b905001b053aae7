/* Parquet's split-block filter: one bit in each 32-bit word of a 256-bit block. */
#include "layout.h"

#define BLOCK_BYTES 32

#ifndef BB_BACKEND

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = k == 8 ? k : 0, .draws = 1};
}

const bb_layout_spec bb_spec_parquet = {BLOCK_BYTES, geometry, .parquet_hash = true};

#else
#include "kernel/kernel.h"
#include "xxh.h"

#define LAYOUT parquet
#define VARIANTS(X) X(8)
#define MAX_WORDS 1
#define OWN_HASH

static const uint32_t salts[8] = {0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d,
                                  0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};

BB_INLINE bb_lanes rotate(bb_lanes word, unsigned bits) {
    return word << bits | word >> (64 - bits);
}

/* XXH64 of eight bytes with seed 0, spelled out so that it runs on several keys at once. */
BB_INLINE bb_lanes mix_key(bb_lanes key, uint64_t salt) {
    (void)salt;
    bb_lanes hash = rotate(key * XXH_PRIME64_2, 31) * XXH_PRIME64_1 ^ (XXH_PRIME64_5 + 8);
    hash = rotate(hash, 27) * XXH_PRIME64_1 + XXH_PRIME64_4;
    return bb_stir(bb_stir(hash ^ hash >> 33, XXH_PRIME64_2, 29), XXH_PRIME64_3, 32);
}

BB_INLINE bb_lanes block_hash(bb_lanes mixed, uint64_t multiplier) {
    (void)multiplier;
    return mixed >> 32 << 32;
}

BB_INLINE void spread(bb_lanes key, bb_lanes hash, shape s, uint64_t *words) {
    (void)hash, (void)s;
    put_word(words, 0, key);
}

BB_INLINE bool test(const uint8_t *block, const uint64_t *words, shape s) {
    (void)s;
    return half_has_products(block, (uint32_t)words[0], salts);
}

BB_INLINE void mark(uint8_t *block, const uint64_t *words, shape s) {
    (void)s;
    half_set_products(block, (uint32_t)words[0], salts);
}

BB_INLINE unsigned test_group(const uint8_t *bits, const uint64_t *offsets, const uint64_t *words,
                              shape s) {
    (void)s;
    return group_has_products(bits, offsets, words, salts);
}

#include "kernel/build_kernels.h"
#endif
