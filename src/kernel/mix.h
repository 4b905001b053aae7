/* The hashes that are compiled into the kernels: each layout's default. */
#ifndef BB_MIX_H
#define BB_MIX_H

#include "layout_contract.h"
#include "xxh.h"

BB_INLINE bool follows_parquet(void) {
    return spec.hash == BB_HASH_PARQUET;
}

#define ROTATE(word, bits) ((word) << (bits) | (word) >> (64 - (bits)))

/* XXH64 of eight bytes with seed 0, spelled out so that it also runs on several keys at once. */
#define DEFINE_XXH64(name, type)                                       \
    BB_INLINE type name(type hash) {                                   \
        hash *= XXH_PRIME64_2;                                         \
        hash = ROTATE(hash, 31) * XXH_PRIME64_1 ^ (XXH_PRIME64_5 + 8); \
        hash = ROTATE(hash, 27) * XXH_PRIME64_1 + XXH_PRIME64_4;       \
        hash = (hash ^ hash >> 33) * XXH_PRIME64_2;                    \
        hash = (hash ^ hash >> 29) * XXH_PRIME64_3;                    \
        return hash ^ hash >> 32;                                      \
    }

DEFINE_XXH64(xxh64_of_word, uint64_t)
DEFINE_XXH64(xxh64_of_lanes, bb_lanes)

BB_INLINE uint64_t mix_key(uint64_t key, uint64_t salt) {
    return follows_parquet() ? xxh64_of_word(key) : bb_folded(key, salt);
}

BB_INLINE void mix_lanes(const uint64_t *keys, uint64_t salt, uint64_t *mixed) {
    if (follows_parquet()) {
        put_word(mixed, 0, xxh64_of_lanes(load_lanes(keys)));
    } else {
        fold_lanes(keys, salt, mixed);
    }
}

/* Parquet takes the top half of the mixed key as it is. */
BB_INLINE uint64_t offset_of(uint64_t key, uint64_t multiplier, uint64_t mask, uint64_t span) {
    uint64_t address =
        follows_parquet() ? key >> 32 << 32 : key * bb_in_register(multiplier) & mask;
    return bb_block_offset(address, span, spec.stride);
}

#endif
