/* Internal, shared by the library and blockbloom_inline.h: the integer hash. Every constant here
 * is part of the file format. Only low 64-bit products are used, so that the same lines serve one
 * key or, where BB_LANES is a vector type, several. */
#ifndef BLOCKBLOOM_HASH_H
#define BLOCKBLOOM_HASH_H

#include <stdint.h>

#define BB_INLINE static inline __attribute__((always_inline, unused))
#define BB_EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))
#define BB_BLOCK_MULTIPLIER UINT64_C(0xd1342543de82ef95)

#ifndef BB_LANES
#define BB_LANES uint64_t
#endif
typedef BB_LANES bb_lanes;

BB_INLINE bb_lanes bb_stir(bb_lanes word, uint64_t multiplier, unsigned shift) {
    word *= multiplier;
    return word ^ (word >> shift);
}

/* A bijection. Shifts of 32 would give two of a key's bits the same position whenever keys
 * differ only in their top bits. */
BB_INLINE bb_lanes bb_mix(bb_lanes key) {
    key = bb_stir(key, UINT64_C(0xbf58476d1ce4e5b9), 43);
    return bb_stir(key, UINT64_C(0x94d049bb133111eb), 29);
}

/* More position bits, for keys that need more than one word of them. */
BB_INLINE bb_lanes bb_next_word(bb_lanes word) {
    return bb_stir(word, UINT64_C(0x9fb21c651e98df25), 32);
}

/* The top bits of a hash that choose a block: as many as one AVX-512 IFMA multiply takes. */
enum { BB_ADDRESS_BITS = 52 };

/* The high half of a 128-bit product. For the plain form, gcc spends three moves on a register
 * pair. */
BB_INLINE uint64_t bb_high_product(uint64_t a, uint64_t b) {
#if defined(__BMI2__) && !defined(__clang__)
    __asm__("mulx %0, %0, %0" : "+r"(a) : "d"(b));
    return a;
#else
    __extension__ typedef unsigned __int128 bb_wide;
    return (uint64_t)((bb_wide)a * b >> 64);
#endif
}

/* Where a hash's block starts in an array of `size` bytes. */
BB_INLINE uint64_t bb_block_offset(uint64_t hash, uint64_t size, uint64_t block_bytes) {
    return bb_high_product(hash & (UINT64_MAX << (64 - BB_ADDRESS_BITS)), size) & -block_bytes;
}

#endif
