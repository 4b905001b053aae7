/* Parquet's split-block filter: one bit in each 32-bit word of a 256-bit block. */
#include "layout.h"

#define BLOCK_BYTES 32

#ifndef BB_BACKEND

static bb_geometry geometry(unsigned k) {
    return (bb_geometry){.sectors = k == 8 ? k : 0, .draws = 1};
}

const bb_layout_spec bb_spec_parquet = {BLOCK_BYTES, geometry, .parquet_hash = true};

#else
#include "kernel.h"
#include "xxh.h"

#define LAYOUT parquet
#define VARIANTS(X) X(8)
#define MAX_WORDS 1
#define OWN_HASH 1

static const uint32_t salts[8] = {0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d,
                                  0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};

BB_INLINE uint64_t mix_key(uint64_t key, uint64_t salt) {
    (void)salt;
    return XXH64(&key, sizeof key, 0);
}

BB_INLINE uint64_t block_hash(uint64_t mixed, uint64_t multiplier) {
    (void)multiplier;
    return mixed >> 32 << 32;
}

BB_INLINE unsigned word_count(shape s) {
    (void)s;
    return 1;
}

BB_INLINE void spread(uint64_t key, uint64_t hash, shape s, uint64_t *words, size_t stride) {
    (void)hash, (void)s, (void)stride;
    words[0] = key;
}

BB_INLINE bool test(const uint8_t *block, key_words words, shape s) {
    (void)s;
    return half_has_products(block, (uint32_t)words[0], salts);
}

BB_INLINE void mark(uint8_t *block, key_words words, shape s) {
    (void)s;
    half_set_products(block, (uint32_t)words[0], salts);
}

BB_INLINE unsigned test_group(const uint8_t *bits, const uint64_t *offsets, group_words words,
                              shape s) {
    (void)s;
    return group_has_products(bits, offsets, words[0], salts);
}

#include "pipeline.h"
#endif
