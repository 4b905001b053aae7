/* The integer hash. Every constant here is part of the file format (docs/formats.md).
 * Only low 64-bit products are used, so the same lines compile to vector or scalar code. */
#ifndef BB_HASH_H
#define BB_HASH_H

#include "base.h"

#define BB_BLOCK_MULTIPLIER UINT64_C(0xd1342543de82ef95)

BB_INLINE uint64_t bb_stir(uint64_t word, uint64_t multiplier, unsigned shift) {
    word *= multiplier;
    return word ^ (word >> shift);
}

/* A bijection. Shifts of 32 would give two of a key's bits the same position whenever keys
 * differ only in their top bits. */
BB_INLINE uint64_t bb_mix(uint64_t key) {
    key = bb_stir(key, UINT64_C(0xbf58476d1ce4e5b9), 43);
    return bb_stir(key, UINT64_C(0x94d049bb133111eb), 29);
}

/* More position bits, for keys that need more than one word of them. */
BB_INLINE uint64_t bb_next_word(uint64_t word) {
    return bb_stir(word, UINT64_C(0x9fb21c651e98df25), 32);
}

/* Mixed, so that neighbouring seeds do not merely swap neighbouring keys. */
BB_INLINE uint64_t bb_salt(uint64_t seed) {
    return bb_mix(seed + UINT64_C(0x9e3779b97f4a7c15));
}

/* The top bits of a hash that choose a block: as many as one AVX-512 IFMA multiply takes. */
enum { BB_ADDRESS_BITS = 52 };

/* Maps a hash onto [0, range). */
BB_INLINE uint64_t bb_scale(uint64_t hash, uint64_t range) {
    __extension__ typedef unsigned __int128 wide;
    return (uint64_t)(((wide)(hash & (UINT64_MAX << (64 - BB_ADDRESS_BITS))) * range) >> 64);
}

#endif
