/* Internal, shared by the library and blockbloom_inline.h: the integer hashes. Every constant here
 * is part of the file format. A function on bb_lanes serves one key or, where BB_LANES is a vector
 * type, several. */
#ifndef BLOCKBLOOM_HASH_H
#define BLOCKBLOOM_HASH_H

#include <stdint.h>

/* In a debug build, forced copies would each take stack space, and long to compile. */
#if defined(__OPTIMIZE__) && !defined(BB_DEBUG_BUILD)
#define BB_INLINE static inline __attribute__((always_inline, unused))
#else
#define BB_INLINE static inline __attribute__((unused))
#endif

#define BB_EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* A mixed key times this is its address, whose top bits choose a block. */
#define BB_BLOCK_MULTIPLIER UINT64_C(0xd1342543de82ef95)
#define BB_STIRRED_ADDRESS_MASK (UINT64_MAX << 12)

/* No three neighbouring bits are equal, so any run of a key's bits is partly flipped. */
#define BB_FOLD_FLIPS UINT64_C(0x9a6cb2d34d5965a6)

#ifndef BB_LANES
#define BB_LANES uint64_t
#endif
typedef BB_LANES bb_lanes;

BB_INLINE bb_lanes bb_stir(bb_lanes word, uint64_t multiplier, unsigned shift) {
    word *= multiplier;
    return word ^ (word >> shift);
}

/* BB_HASH_STIRRED, a bijection. */
BB_INLINE bb_lanes bb_stirred(bb_lanes key, uint64_t salt) {
    key = bb_stir(key ^ salt, UINT64_C(0xbf58476d1ce4e5b9), 43);
    return bb_stir(key, UINT64_C(0x94d049bb133111eb), 29);
}

/* More position bits, for keys that need more than one word of them. */
BB_INLINE bb_lanes bb_next_word(bb_lanes word) {
    return bb_stir(word, UINT64_C(0x9fb21c651e98df25), 32);
}

__extension__ typedef unsigned __int128 bb_wide;

/* On Arm, gcc would spend four instructions on rebuilding the constant for every key. */
BB_INLINE uint64_t bb_in_register(uint64_t constant) {
#if defined(__aarch64__) && !defined(__clang__)
    __asm__("" : "+r"(constant));
#endif
    return constant;
}

/* BB_HASH_FOLDED. Both factors vary with the key: with a constant one, evenly spaced keys would
 * share too few bits, and so overfill a small filter. */
BB_INLINE uint64_t bb_folded(uint64_t key, uint64_t salt) {
#if defined(__BMI2__) && !defined(__clang__)
    /* gcc would copy the key instead of using lea. */
    uint64_t low, high = key;
    __asm__("lea {(%0,%2), %1|%1, [%0+%2]}\n\txor {%3, %0|%0, %3}\n\tmulx {%1, %1, %0|%0, %1, %1}"
            : "+&d"(high), "=&r"(low)
            : "r"(salt), "r"(BB_FOLD_FLIPS)
            : "cc");
#else
    bb_wide product = (bb_wide)(key ^ bb_in_register(BB_FOLD_FLIPS)) * (key + salt);
    uint64_t low = (uint64_t)product, high = (uint64_t)(product >> 64);
#endif
    return high ^ low;
}

/* The mixed key of a key's next line or window. Each half takes in the other half of the address,
 * so no bit of it follows from the block or from the bits chosen so far. */
BB_INLINE uint64_t bb_next_round(uint64_t mixed, uint64_t address) {
    return mixed ^ (address << 32 | address >> 32);
}

/* Where an address's block starts: a multiple of `stride` below `span`. */
BB_INLINE uint64_t bb_block_offset(uint64_t address, uint64_t span, uint64_t stride) {
#if defined(__BMI2__) && !defined(__clang__)
    /* For the plain form, gcc spends three moves on a register pair. Named twice, a register gets
     * only the high half. */
    uint64_t high;
    __asm__("mulx {%2, %0, %0|%0, %0, %2}" : "=r"(high) : "d"(address), "r"(span));
    return high & -stride;
#else
    return (uint64_t)((bb_wide)address * span >> 64) & -stride;
#endif
}

#endif
