/* Turns a byte string into a word. */
#ifndef BB_BYTE_HASH_H
#define BB_BYTE_HASH_H

#include "hash.h"
#include "xxh.h"

BB_INLINE uint64_t bb_hash_bytes(bb_byte_hash kind, uint64_t seed, const void *data, size_t len) {
    return kind == BB_BYTES_XXH64 ? XXH64(data ? data : "", len, 0)
                                  : XXH3_64bits_withSeed(data, len, seed);
}

#endif
