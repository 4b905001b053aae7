/* The primitives that layouts are written in. Addresses may have any alignment.
 *
 * A key's bits in a block are described eight at a time, in one of three ways:
 *   pattern       a word whose byte i is a bit number in the block's word i. A line has 64-bit
 *                 words, and a window 32-bit ones.
 *   bytes, bits   two words: byte i of the first is a byte number in the line, and byte i of the
 *                 second a bit number in that byte.
 *   products      Parquet's: the top five bits of hash * salts[i] are a bit number in 32-bit word i
 *                 of a half line.
 * NO_BIT in a byte of a line's pattern, or of `bits`, leaves that position out.
 *
 * A backend's header must define line_has_bits, half_has_products and half_set_products, and the
 * four bb_..._pattern functions, which blockbloom/patterns.h has for the vector CPUs.
 *
 * Every other primitive has a plain version in defaults.h. To replace one, the backend defines the
 * function and also a macro of the same name, which defaults.h tests with #ifndef.
 *
 * A group_ function does the work of GROUP keys, whose blocks are at `offsets` from `base`, and
 * gives key i's answer in bit i. */
#ifndef BB_SIMD_H
#define BB_SIMD_H

#include "kernel/backend.h"

enum { GROUP = BB_GROUP, NO_BIT = 0x80 };

/* Byte i is 1 << i. */
#define BIT_OF_EACH_BYTE UINT64_C(0x8040201008040201)

/* With a base of 0, the offsets are whole addresses. */
BB_INLINE uint8_t *block_at(uintptr_t base, uint64_t offset) {
    return (uint8_t *)(base + offset);
}

BB_INLINE uint8_t byte_of(const uint64_t *word, size_t i) {
    return ((const uint8_t *)word)[i];
}

/* Not memcpy, which gcc may do in halves: a whole vector's load would then wait for both. */
typedef bb_lanes lanes_anywhere __attribute__((aligned(1), may_alias));

BB_INLINE bb_lanes load_lanes(const uint64_t *from) {
    return *(const lanes_anywhere *)from;
}

BB_INLINE bb_lanes in_each_lane(uint64_t value) {
    return (bb_lanes){0} + value;
}

#include BB_BACKEND_HEADER

#include "defaults.h"
#include "ribbon.h"

#endif
